import type { LineEdit } from '../../../reports/common';
import type { RecordedCall } from '../../../reports/explain';
import type { FailingTest } from '../case-file';
import type { Unit } from '../evidence/function-index';
import type { TestProject } from '../evidence/test-project';

/** Guards against zero, one and the empty string are what true fixes are made of, and so are separators. */
const everydayValue = /^([01](\.0)?|[^\p{L}\d]*)$/u;

/** Why an edit only fits the test, if it does: it looks for the test, or for the values that the test uses. */
export function specialCaseIn(
  project: TestProject,
  test: FailingTest,
  unit: Unit,
  calls: RecordedCall[],
  { before, after }: LineEdit,
): string | undefined {
  if (project.testing.detectsTests(after) && !project.testing.detectsTests(before))
    return 'it checks whether a test is running';
  const valuesIn = (code: string) => project.syntax.literals(code.replace(/^[ \t]+/gm, ''));
  const known = new Set(valuesIn(unit.source));
  const inputs = calls.flatMap((call) => call.arguments.map(({ value }) => value));
  const fromTest = new Set([...valuesIn(test.source), ...valuesIn(inputs.join('\n'))]);
  const added = after.split('\n').filter((line) => !before.split('\n').includes(line));
  for (const line of added) {
    for (const value of valuesIn(line).filter((each) => !known.has(each) && !everydayValue.test(each))) {
      const quotesInput =
        /\p{L}{3}/u.test(value) && inputs.some((input) => valuesIn(input).some((part) => part.includes(value)));
      if (quotesInput || (fromTest.has(value) && singlesOut(line, value)))
        return `it singles out ${value}, a value of the test`;
    }
  }
  return undefined;
}

/** A new constant may be the fix. One that is compared for equality, used as a key or handed back as it is, is not. */
function singlesOut(line: string, value: string): boolean {
  const written = `(?<![\\w.])["']?${value.replace(/[^\w\s]/g, '\\$&')}["']?(?![\\w.])`;
  const uses = [
    `(==|!=|\\bin\\b)\\s*([[({][^\\])}]*?)?-?${written}`,
    `${written}\\s*([=!]=|\\.equals)`,
    `(\\bequals\\w*\\(|\\bcase )\\s*${written}`,
    `[{,]\\s*${written}\\s*:`,
    `\\breturn\\s+[[({-]?${written}\\s*([,;\\])}]|if\\b|$)`,
  ];
  return new RegExp(uses.join('|')).test(line);
}
