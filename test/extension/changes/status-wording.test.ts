import { expect, test } from 'vitest';
import type { CheckReport, FileState, Verdict } from '../../../engine/reports/check';
import { statusOf } from '../../../extension/changes/status-wording';

function status(state: FileState, verdict: Verdict, refactoring = false, count = 1) {
  const location = { file: 'a.py', startLine: 1, endLine: 2 };
  const each = { name: 'f', location, verdict, runs: 9, reason: 'why', changedLines: [], reachedLines: [] };
  const report: CheckReport = {
    schemaVersion: 1,
    kind: 'check',
    outcome: 'checked',
    verdict,
    baseline: 'HEAD',
    seed: 0,
    notices: [],
    files: [{ file: 'a.py', state }],
    functions: Array(count).fill(each),
  };
  return statusOf({ kind: 'done', report }, refactoring);
}

test('only a change during a refactoring warns', () => {
  expect(status('checked', 'changed')?.warns).toBeFalsy();
  expect(status('checked', 'changed', true)).toMatchObject({ text: 'Refactoring: behaviour changed', warns: true });
  expect(status('checked', 'inconclusive', true)).toMatchObject({ text: 'Refactoring: inconclusive', warns: false });
});

test('a file that was not compared is never called preserved', () => {
  expect(status('new', 'preserved')?.text).toBe('Nothing to compare');
  expect(status('test-file', 'preserved')).toBeUndefined();
});

test('the tooltip lists a few of many functions', () => {
  expect(status('checked', 'changed', false, 200)?.detail).toBe(
    `${'f: why\n'.repeat(5)}and 195 more\nCompared with HEAD.`,
  );
});
