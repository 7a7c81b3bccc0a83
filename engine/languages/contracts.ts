/** What a language's doc comments promise, and the types that an assertion may use. */
export type Contracts = undefined;
