import type { TestResult } from '../../languages/testing';
import type { Problem } from '../../reports/common';

/** Which of a run's refused actions a test failed on. Such a failure says nothing of the code. */
export const refusalBehind = ({ failure }: TestResult, refused: string[]): string | undefined =>
  refused.find((action) => failure?.message.includes(action));

/** Every guard words its refusal of a write alike. */
export const cureForRefusal = (action = ''): string =>
  action.startsWith('write to')
    ? 'Have it write to a temporary folder. On Linux with bubblewrap 0.11 or later, it may write into the project too.'
    : 'If it needs the network or a database, set `experiments.allowNetwork` in inquest.json.';

export const refusalProblem = (action: string): Problem => ({
  code: 'contained',
  cause: `Contained code may write only to temporary folders and cannot reach other services, and the test tries to ${action}.`,
  cure: cureForRefusal(action),
});
