import { basename, extname } from 'node:path';
import type { Assertion, Observed } from '../../../experiments/observed/observed';
import { titleOf } from '../insert/titles';

const comparisons: [written: string, holds: string, fails: string][] = [
  ['===', 'is', 'is not'],
  ['!==', 'is not', 'is'],
  ['==', 'is', 'is not'],
  ['!=', 'is not', 'is'],
  ['<=', 'is at most', 'is more than'],
  ['>=', 'is at least', 'is less than'],
  ['<', 'is less than', 'is at least'],
  ['>', 'is more than', 'is at most'],
  ['is not', 'is not', 'is'],
  ['is', 'is', 'is not'],
  ['not in', 'is not in', 'is in'],
  ['in', 'is in', 'is not in'],
];
const plainOperand = /^-?[\w.]+(\(\w*\))?$|^(['"])\w+\2$/;
const plainResult = /^(-?\d{1,6}|true|false|null|none|undefined)$/i;

/** As a test file knows the function. Where the file is named after the class, that goes without saying. */
function nameOf({ target: { name, owner, role }, subject }: Observed): string {
  if (role === 'constructor') return `new ${owner?.name}`;
  const own = name.replace(/^__(.+)__$/, '$1');
  return !owner || owner.name === basename(subject.path, extname(subject.path)) ? own : `${owner.name} ${own}`;
}

/** What an assertion shows, in plain words. With `isShared`, it has to fit the others of its test too. */
export function wordsFor({ property, cases, decided, source }: Assertion, isShared = false): string {
  const check = cases[0]?.check;
  if (property || check?.kind !== 'example') return property?.words ?? '';
  const when = isShared ? '' : source === 'recorded' ? '' : whenOf(decided);
  if (check.error) return titleOf('raises', check.error.type.split('.').at(-1) ?? '', when);
  const { expression = '', literal = '' } = check.facts[0] ?? {};
  if (!expression.includes('$result'))
    return titleOf(expression === '$printed' ? 'prints the expected text' : 'leaves the expected state', when);
  if (isShared) return 'gives the expected results';
  const isPlain = expression === '$result' && plainResult.test(literal);
  return titleOf('gives', isPlain ? literal.replace('-', 'minus ') : 'the expected result', when);
}

export const titleFor = (observed: Observed, assertion: Assertion, isShared: boolean): string =>
  titleOf(nameOf(observed), wordsFor(assertion, isShared));

/** Only a condition that reads well gets into a name. */
function whenOf(decided: Assertion['decided']): string {
  if (!decided) return '';
  const { condition, value } = decided;
  const inWords = (operand: string) =>
    operand
      .replace(/\b(self|this)\._*|\(\)|['"]/g, '')
      .replace(/^len\((.*)\)$/, 'length of $1')
      .replace(/^-/, 'minus ')
      .replace(/[.()]/g, ' ');
  if (/^[\w.]+$/.test(condition)) return `${value ? 'with' : 'without'} ${inWords(condition)}`;
  for (const [written, holds, fails] of comparisons) {
    const sides = condition.split(` ${written} `);
    if (sides.length !== 2 || !sides.every((each) => plainOperand.test(each))) continue;
    return `when ${sides.map(inWords).join(` ${value ? holds : fails} `)}`;
  }
  return '';
}
