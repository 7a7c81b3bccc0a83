import type { Candidate, FailingTest } from '../case-file';
import { add, type Column, relative, zeros } from './columns';
import type { Identifier, SourceIndex } from './source-index';
import { type CandidateFrame, splitAtFailure } from './stack-features';
import { identifiersOf } from './words';

/** Who names whom, from the test downwards. Candidates that bear the same name share each mention of it. */
export function callFeatures(
  tests: readonly FailingTest[],
  stacks: CandidateFrame[][],
  candidates: readonly Candidate[],
  index: SourceIndex,
): Record<string, Column> {
  const named = (texts: string[]): Column => {
    const column = zeros(index.size);
    for (const text of texts) {
      for (const name of new Set(identifiersOf(text))) {
        const bearers = index.identifiers.get(name)?.bearers ?? [];
        for (const i of bearers) add(column, i, 1 / texts.length / Math.sqrt(bearers.length));
      }
    }
    return column;
  };
  const parts = tests.map(splitAtFailure);
  const namedByFailingLine = named(parts.map(({ statement }) => statement));
  const namedByTest = named(parts.map(({ statement, before }) => [...before, statement].join('\n')));
  const namedJustBefore = named(parts.map(({ before }) => before.slice(-3).join('\n')));
  const start = namedByTest.map((value, i) => value + 2 * (namedByFailingLine[i] ?? 0) + (namedJustBefore[i] ?? 0));
  const onStack = zeros(index.size);
  for (const frame of stacks.flat()) onStack[frame.candidate] = 1;
  const files = candidates.map(({ location }) => location.file);
  const callers = zeros(index.size);
  for (const { users, bearers } of index.identifiers.values()) {
    for (const i of bearers) callers[i] = Math.max(0, users.length - bearers.length);
  }
  return {
    namedByFailingLine,
    namedJustBefore,
    namedByTest,
    feedsFailingLine: named(parts.map(({ statement, before }) => sliceBack(statement, before))),
    namedByStackLine: named(stacks.map((stack) => stack.map(({ code }) => code).join('\n'))),
    namedByMessage: named(tests.map(({ message }) => message)),
    reachFromTest: reach(start, index.mentions, files),
    reachFromStack: reach(onStack, index.mentions, files),
    callers: callers.map(Math.log1p),
    callees: index.mentions.map((mentions) => Math.log1p(mentions.length)),
  };
}

/** The earlier lines that give the failing statement's variables their values, or call methods on them. */
function sliceBack(statement: string, before: readonly string[]): string {
  const wanted = new Set(identifiersOf(statement));
  const slice = [statement];
  for (const line of before.toReversed()) {
    const [, assigned, receiver] = /^([^=(]*)=(?!=)|^\s*(\w+)\./.exec(line) ?? [];
    const variables = identifiersOf(assigned ?? receiver ?? '').filter(
      (name) => wanted.has(name) && !/^(self|this)$/.test(name),
    );
    if (variables.length === 0) continue;
    if (assigned) for (const name of variables) wanted.delete(name);
    for (const name of identifiersOf(line.slice(assigned?.length ?? 0))) wanted.add(name);
    slice.push(line);
  }
  return slice.join('\n');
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
