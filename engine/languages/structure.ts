/** A function's tokens and statements, as clone detection reads and removes them. */
export type Structure = undefined;
