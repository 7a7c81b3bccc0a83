import type { LineEdit } from '../../../reports/common';
import type { FailingTest } from '../case-file';
import type { Lab } from '../evidence/lab';
import type { Lead } from '../evidence/leads';

/** Guards against zero, one and the empty string are what true fixes are made of. */
const everydayValues = /^([01](\.0)?)?$/;

/** Why an edit only fits the test, if it does: it looks for the test, or brings in the test's own values. */
export function specialCaseIn(
  lab: Lab,
  test: FailingTest,
  lead: Lead,
  { before, after }: LineEdit,
): string | undefined {
  if (lab.testing.detectsTests(after) && !lab.testing.detectsTests(before))
    return 'it checks whether a test is running';
  const valuesIn = (code: string) => lab.syntax.literals(dedent(code));
  const known = new Set(valuesIn(lead.unit.source));
  const argumentsSeen = `${test.source}\n${test.name}`;
  const fromTest = new Set([...valuesIn(test.source), ...(test.name.match(/[\w.]+/g) ?? [])]);
  const added = after.split('\n').filter((line) => !before.split('\n').includes(line));
  for (const line of added) {
    for (const value of valuesIn(line).filter((each) => !known.has(each))) {
      // A new constant may be the fix. One that is compared for equality, or handed back as it is, is not.
      const quoted = `["']?${value.replace(/[^\w\s]/g, '\\$&')}["']?`;
      const singledOut = new RegExp(
        `(==|!=|\\bin\\b)\\s*[[({]?[^:]*?(?<![\\w.])${quoted}(?![\\w.])|(?<![\\w.])${quoted}\\s*===?|\\breturn\\s+[[({-]?${quoted}\\s*([,;\\])}]|$)`,
      );
      const isTests = fromTest.has(value) || (value.length > 3 && argumentsSeen.includes(value));
      if (isTests && !everydayValues.test(value) && singledOut.test(line))
        return `it singles out ${value}, a value of the test`;
    }
  }
  return undefined;
}

function dedent(code: string): string {
  const indent = /^[ \t]*/.exec(code)?.[0] ?? '';
  return code.replace(new RegExp(`^${indent}`, 'gm'), '');
}
