/** What the search with recorded inputs may spend. They are counts, so that a busy machine gives the same answer. */
export const recordedBudget = {
  /** Test files that are looked through for tests that reach a change. */
  testFiles: 8,
  testsLookedAt: 300,
  /** Tests that are then run for each edited function, and in all. */
  testsOfFunction: 6,
  tests: 16,
  /** Each round runs every test once more, with one variation each. */
  rounds: 24,
  variations: 120,
  /** Differences that are run again to see whether they hold. */
  confirmations: 8,
};

/** These only end what hangs. */
export const patience = { testSeconds: 10, discoverySeconds: 60 };
