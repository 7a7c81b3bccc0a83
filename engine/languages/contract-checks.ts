/** Calling a documented function to check its assertions, and writing them as tests. */
export type ContractChecks = undefined;
