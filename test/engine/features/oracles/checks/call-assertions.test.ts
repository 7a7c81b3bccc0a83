import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { candidatesForCalls } from '../../../../../engine/features/oracles/insert/call-assertions';
import { assertionsForCalls } from '../../../../../engine/features/oracles/insert/try-call-assertions';
import { applyEdit } from '../../../../../engine/workspace/line-edits';
import { readText } from '../../../../../engine/workspace/workspace';
import { copyNodeExample } from '../../../../support/node-projects';
import { copyExample, makeProject, pythons } from '../../../../support/project';

const overrides = { python: { interpreter: pythons.usual } };

const statementsIn = async (cwd: string, file: string) =>
  (await candidatesForCalls({ cwd, file })).flatMap(({ location, assertions }) =>
    assertions.map(({ statement }) => `${location.startLine}: ${statement}`),
  );

describe('postconditions on a call in a test', () => {
  it.each([
    ['python', 'tests/test_loans.py', '    fee = late_fee(3, 20)\n    assert fee >= 0\n'],
    ['java', 'src/test/java/library/ShelfTest.java', 'shelf.first();\n        assertTrue(title != null);\n'],
    ['typescript', 'test/pages.test.ts', '  const pages = pageCount(25, 10);\n  expect(pages > 0).toBe(true);\n'],
  ])('offers them once, in the variables and the style of a %s test', async (language, file, expected) => {
    const cwd = (language === 'typescript' ? copyNodeExample : copyExample)(`assertions/${language}`);
    const [offer] = await assertionsForCalls({ cwd, file, overrides });
    const edit = offer?.assertions[0]?.edit;
    const text = (edit && applyEdit(readText(join(cwd, file)) ?? '', edit)) ?? '';
    expect(text).toContain(expected);
    expect(text.includes('import static org.junit.jupiter.api.Assertions.assertTrue;')).toBe(language === 'java');
    expect(await candidatesForCalls({ cwd, file, unsaved: { [join(cwd, file)]: text } })).toEqual([]);
  });

  it('offers only what passes in the test, whatever the call does to its arguments', async () => {
    const cwd = makeProject({
      'pyproject.toml': '',
      'tags.py': `
        def remember(seen: set[str], tag: str) -> bool:
            """Returns True if tag is in seen."""
            known = tag in seen
            seen |= {tag}
            return known
      `,
      'test_tags.py': `
        from tags import remember


        def test_new():
            seen = set()
            known = remember(seen, "a")


        def test_old_and_unfinished():
            seen = {"a"}
            known = remember(seen, "a")
            raise NotImplementedError
      `,
    });
    const [fresh, old] = await assertionsForCalls({ cwd, file: 'test_tags.py', overrides });
    const statement = 'assert known if "a" in seen else not known';
    expect(fresh).toMatchObject({ assertions: [], leftOut: [{ statement, reason: expect.stringContaining('fails') }] });
    expect(old).toMatchObject({ assertions: [{ statement }], leftOut: [] });
  });

  it('follows imports, settles guards on constants, and leaves out what cannot be read again', async () => {
    const cwd = makeProject({
      'pyproject.toml': '',
      'shop/__init__.py': 'from .rules import is_owed\n',
      'shop/rules.py': `
        def is_owed(amount: int) -> bool:
            """Tell whether money is owed.

            Returns:
                True if amount is positive, False otherwise.
            """
            return amount > 0
      `,
      'test_rules.py': `
        import unittest
        import shop as store


        class RulesTest(unittest.TestCase):
            def test_owed(self):
                owed = store.is_owed(amount=-5)
                balance = 7
                due = store.is_owed(balance)
                balance = store.is_owed(balance)
                later = store.is_owed(next(amounts))
      `,
    });
    expect(await statementsIn(cwd, 'test_rules.py')).toEqual([
      '7: self.assertTrue(not owed)',
      '9: self.assertTrue(due if balance > 0 else not due)',
    ]);
    expect(await statementsIn(cwd, 'shop/rules.py')).toEqual([]);
  });
});
