import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { digest } from '../../../engine/features/clones/comparing/identity';
import type { Halves, ReadPair } from './left-out';

const paths = { Java: 'Solution.java', Python: 'solution.py', JavaScript: 'solution.js' };
/** In every language, so that a job that is fitted in one is not measured in another. */
const measuringFamilies = new Set('folders letters maps sql threads crypto images patterns page csv'.split(' '));
/** Each solution meets one in this many of the solutions of other families. */
const strangerStep = 25;

/**
 * Pairs of model-written answers to everyday questions. A line `=== family/job` stands before each. Two solutions of
 * one job are clones. Those of two jobs are not, and most such pairs are of one family.
 */
export function solutionHalves(): Halves {
  const halves: Halves = { choosing: [], measuring: [] };
  for (const [language, path] of Object.entries(paths)) {
    const text = readFileSync(join(import.meta.dirname, 'solutions', `${language.toLowerCase()}.txt`), 'utf8');
    const solutions = text.split(/^=== /m).flatMap((entry) => {
      const [, family = '', job, source] = /^(\S+)\/(\S+)\s+(.*\S)/s.exec(entry) ?? [];
      const half: keyof Halves = measuringFamilies.has(family) ? 'measuring' : 'choosing';
      return source ? [{ family, job, half, code: { path, source, language } }] : [];
    });
    for (const [i, a] of solutions.entries()) {
      for (const [j, b] of solutions.entries()) {
        const isKin = a.family === b.family;
        if (j <= i || a.half !== b.half || !(isKin || (i + j) % strangerStep === 0)) continue;
        const id = digest(`${a.code.source}\0${b.code.source}`);
        const pair: ReadPair = { id, a: a.code, b: b.code, clone: isKin && a.job === b.job };
        halves[a.half].push(pair);
      }
    }
  }
  return halves;
}
