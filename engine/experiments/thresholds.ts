// Budgets are counts, so that a busy machine gives the same answer. A clock only ends what hangs.

/** What the search with recorded inputs may spend. */
export const recordedBudget = {
  /** Test files that are looked through for tests that reach a change. */
  testFiles: 8,
  testsLookedAt: 300,
  /** Tests that are then run for each edited function, and in all. */
  testsOfFunction: 6,
  tests: 16,
  /** More of them, which are looked through for one that now fails, or tries what those left untried. */
  testsInReserve: 60,
  /** Each round runs every test once more, with one variation each. */
  rounds: 24,
  variations: 120,
  /** Test files that are tried for one that reaches a selection, and the tests of each. */
  filesTraced: 4,
  testsTraced: 60,
  /** Differences that are run again to see whether they hold. */
  confirmations: 8,
};

/** These only end what hangs. */
export const patience = {
  /** Test processes are kept this long for the next save. */
  idleSeconds: 600,
  testSeconds: 10,
  discoverySeconds: 60,
  /** No round of variations starts after this, as each test of an application may take seconds. */
  variationSeconds: 45,
  /** For a test that has hung before. */
  secondsAfterHang: 2,
  /** For one search, whose runs may each be slow without hanging. */
  searchSeconds: 120,
  /** For one run of a search, and for one that is to show whether a loop is long or endless. */
  run: {
    steps: 10_000,
    seconds: 2,
  },
  comparedRun: { steps: 10_000, seconds: 0.5 },
  longRun: { steps: 1_000_000, seconds: 2 },
  longSelectionSteps: 3_000_000,
  givenCall: { steps: 2_000_000, seconds: 2 },
  /** For the first calls that check an assertion, and for one that is made again, perhaps after importing its module. */
  call: { steps: 200_000, seconds: 1 },
  replayedCall: { steps: 2_000_000, seconds: 10 },
  /** For a call with a fault in the function. It has several times the steps that the sound call needed at most. */
  faultyCall: { steps: 50_000, seconds: 1 },
};

/** What checking one function's assertions may spend, in calls. */
export const assertionBudget = {
  /** Batches that look for a call which returns. */
  openingRuns: [1, 8, 24, 40],
  /** The values that are tried in one place while the others stay, with a condition that names it and without. */
  valuesOfNamedPlace: 40,
  valuesOfPlace: 8,
  batch: 20,
  /** Rounds of steering and varying. Later ones are only for conditions that have not come out both ways. */
  rounds: 2,
  runsOfRound: 120,
  /** Calls that hang, after which no more are made of a kind. */
  losses: 2,
  /** Calls that went against an assertion, which are shrunk and made again. */
  replays: 3,
  /** A reading that fails on this share of the calls, and on at least so many, is taken for a misreading. */
  misreading: { share: 0.9, leastCalls: 5 },
};

/** What observing one function may spend, and how much it shows. */
export const observingBudget = {
  /** The calls of the search, which grow with the number of faults. */
  leastRuns: 30,
  runsOfFault: 6,
  mostRuns: 300,
  /** Of those, the ones that meet the faults, and the runs that this may take. */
  callsOfFault: 2.5,
  calls: 60,
  triesOfFault: 28,
  faultyRuns: 800,
  faults: 48,
  helpers: 6,
  faultsOfHelpers: 24,
  faultsOfConstants: 24,
  /** Each fault takes a copy of its function. A long one gets as many as fit in so many characters, or the least. */
  faultyText: 30_000,
  leastFaults: 12,
  compilations: 5,
  /** The other times at which an example has to come out alike. */
  times: 4,
  timesIfUnsteady: 24,
  /** What it takes for a property to be borne out. */
  callsOfProperty: 6,
  distinctResults: 3,
  callsForProperties: 3,
  /** What is shown. */
  examples: 10,
  facts: 6,
  properties: 3,
  casesOfProperty: 3,
  /** The project's tests that are run with a fault, and the faults, where each takes a compilation and where none does. */
  tests: 40,
  slowTrials: 12,
  quickTrials: 72,
  /** The tests whose calls may become examples, and the variations of each. */
  recordedTests: 4,
  variations: 3,
};

/** What comparing two functions may spend, in runs of both. */
export const searchBudget = {
  runs: 300,
  /** Of those, for each way in that no present caller has. */
  runsOfDetour: 50,
  /** With real objects, once invented ones have reached every changed line and shown no difference. */
  runsOfSecondLook: 60,
  /** A private function with more public callers than this is judged by itself. */
  callersOfHelper: 4,
  /** After a difference on inputs that the old version fails on, this many more runs look for a better one. */
  runsForBetterWitness: 48,
  /** Differences that are examined, of each basis. */
  confirmations: 10,
  /** So many proposals in a row that repeat earlier inputs mean that there are no others. */
  repeats: 60,
  /** Rounds, and the runs of each, that bring inputs to where an undecided comparison tips over. */
  tippingRounds: 8,
  tippingRuns: 10,
  /** Following one comparison to where it tips: the times that it is taken up, the inputs tried, and the steps with each. */
  pursuitsOfGap: 2,
  numbersProbed: 4,
  secantSteps: 8,
  /** Runs of one side alone, which look for a way to a line. */
  scoutingRuns: 400,
  /** What a dear run counts for. */
  costOfLongLoop: 4,
  costOfHeavyRun: 3,
  costOfLostProcess: 15,
  choicesInUsualRun: 40,
};

/** What getting runs to every statement may spend. */
export const steeringBudget = {
  runs: 300,
  /** Plans aimed at one statement: in all, and without a run of a new kind. */
  attempts: 40,
  fruitlessAttempts: 14,
  /** Runs that hang or crash. */
  dearRuns: 4,
};

/** What trying edits may spend. A cost is the seconds that the run takes on an idle machine, for a quick test. */
export const patchBudget = {
  costOfTrial: 0.025,
  costOfProcess: 0.5,
  /** Slow tests are cut short when they have taken this many times their cost. */
  overrun: 2,
  /** Of the budget, what the unlikely edits may use up. */
  shareForUnlikely: 0.2,
  neighbours: 300,
  neighbourSeconds: 4,
  otherFailures: 30,
  /** With more failing tests than this, one new process is quicker than a trial of each. */
  screenedTests: 6,
  /** A patch that someone wrote gets this many times `budgets.neighbourSeconds` for the other tests. */
  patienceWithProposal: 10,
  /** The test files of the first process that runs them. Each later one gets four times as many. */
  filesAtFirst: 12,
  /** A test that times out with a patch is broken only if it is this many times slower than without. */
  slowdown: 5,
};

/** What the search for the change that broke a test may spend, beside `budgets.historySeconds`. */
export const historyBudget = {
  commits: 60,
  commitsToBase: 2000,
  /** Slow tests are cut short when they have taken this many times their cost. */
  overrun: 5,
  /** The changed functions and files that are each taken back alone, when the test fails without all of them too. */
  uncommittedAlone: 12,
  runsToNarrow: 40,
  /** The separate causes that are looked for among one report's failures. */
  regressions: 3,
};

/** The runs that may go into making something easier to read. */
export const shrinkBudget = {
  witness: 120,
  hangingWitness: 15,
  /** Calls are cheap, and are made many at a time. */
  violation: 240,
  violationBatch: 12,
  selection: 7,
  /** Each also runs the faults that the example is there for. */
  example: 8,
};

/** The things that happen to a mounted component in one run. */
export const scenarioSteps = 8;

/** The public calls that a constructed object gets in one run: before the call under test, and after it. */
export const constructionSteps = { objects: 3, before: 6, ofArgument: 2, after: 4, readers: 10 };
