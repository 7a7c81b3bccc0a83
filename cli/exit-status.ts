export const exitStatus = { nothingToActOn: 0, finding: 1, couldNotDoIt: 2 } as const;
