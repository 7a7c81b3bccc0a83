import type { FailingTest } from '../case-file';
import { add, type Column, relative, zeros } from './columns';
import type { Identifier, SourceIndex } from './source-index';
import { type CandidateFrame, splitAtFailure } from './stack-features';
import { identifiersOf } from './words';

/** Who names whom, from the failure downwards. */
export function callFeatures(
  tests: readonly FailingTest[],
  stacks: CandidateFrame[][],
  files: readonly string[],
  index: SourceIndex,
): Record<string, Column> {
  const onStack = zeros(index.size);
  for (const frame of stacks.flat()) onStack[frame.candidate] = 1;
  const callers = zeros(index.size);
  for (const { users, bearers } of index.identifiers.values()) {
    for (const i of bearers) callers[i] = Math.max(0, users.length - bearers.length);
  }
  return {
    namedJustBefore: namedBy(
      tests.map((test) => splitAtFailure(test).justBefore),
      index,
    ),
    namedByStackLine: namedBy(
      stacks.map((stack) => stack.map(({ code }) => code).join('\n')),
      index,
    ),
    reachFromStack: reach(onStack, index.mentions, files),
    callers: callers.map(Math.log1p),
  };
}

/** How many of the texts hold each candidate's name. Candidates that bear the same name share each mention. */
export function namedBy(texts: readonly string[], index: SourceIndex): Column {
  const column = zeros(index.size);
  for (const text of texts) {
    for (const name of new Set(identifiersOf(text))) {
      const bearers = index.identifiers.get(name)?.bearers ?? [];
      for (const i of bearers) add(column, i, 1 / texts.length / Math.sqrt(bearers.length));
    }
  }
  return column;
}

const walkLength = 4;
const commonName = 30;

/** How much of a short random walk along the calls, from `start`, comes to each candidate. */
export function reach(start: Column, mentions: Identifier[][], files: readonly string[]): Column {
  const total = zeros(start.length);
  let current = relative(start);
  for (let step = 0; step < walkLength; step++) {
    const next = zeros(start.length);
    current.forEach((mass, caller) => {
      if (mass < 1e-4) return;
      const names = mentions[caller] ?? [];
      for (const { bearers } of names) {
        if (bearers.length > commonName) continue;
        const others = bearers.filter((i) => i !== caller);
        const near = others.filter((i) => files[i] === files[caller]);
        const callees = near.length > 0 ? near : others;
        for (const i of callees) add(next, i, (0.7 * mass) / names.length / callees.length);
      }
    });
    for (const [i, mass] of next.entries()) add(total, i, mass);
    current = next;
  }
  return total.map((mass) => Math.log1p(100 * mass));
}
