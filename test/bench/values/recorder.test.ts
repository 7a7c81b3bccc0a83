import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { type RecordedSite, readRecordedSites } from '../../../bench/values/recorded-sites';
import { checkout, makeProject, pythons } from '../../support/project';

/** Runs the tests, which must pass, under the recorder's plugin. */
async function record(code: string, tests: string): Promise<RecordedSite[]> {
  const root = makeProject({ 'shop.py': code, 'test_shop.py': tests, 'pytest.ini': '' });
  const uses = join(root, 'uses.jsonl.gz');
  const env = {
    PYTHONPATH: join(checkout, 'bench', 'values', 'recorder'),
    INQUEST_PROJECT: 'shop',
    INQUEST_CODE: join(root, 'shop.py'),
    INQUEST_USES: uses,
  };
  const output = execFileSync(pythons.usual, ['-m', 'pytest', '-q', '-p', 'use_plugin'], { cwd: root, env });
  expect(String(output)).toMatch(/^\d+ passed in/m);
  const sites: RecordedSite[] = [];
  for await (const site of readRecordedSites(uses)) sites.push(site);
  return sites;
}

const describeSite = ({ kind, name, classes }: RecordedSite) => `${kind} ${name} ${classes}`;

test("records names, attributes and results in the package's own code", async () => {
  const sites = await record(
    `
    class Cart(list):
        def __len__(self):
            raise AssertionError("The recorder must not call this.")

        def label(self, price: float) -> str:
            return "é€" + super().__repr__() + str(price.real)
    `,
    `
    import shop

    def test_label():
        assert shop.Cart().label(-1.5) == "é€[]-1.5"
    `,
  );
  expect(sites.map(describeSite).sort()).toEqual([
    'attribute __repr__ callable',
    'attribute real float-negative',
    'return __repr__ str-nonempty',
    'return str str-nonempty',
    'return super object',
    'variable list callable',
    'variable price float-negative',
    'variable str callable',
    'variable super callable',
  ]);
  const call = sites.find(({ kind, name }) => kind === 'return' && name === 'str');
  expect(call?.before).toMatch(/"é€" \+ super\(\).__repr__\(\) \+ $/);
  expect(call?.after).toBe('(price.real)\n');
});

test('counts a site once in a test, and five times at most', async () => {
  const tests = Array.from({ length: 7 }, (_, i) => `def test_${i}():\n    shop.common(())\n`).join('');
  const sites = await record(
    'def common(often):\n    return often\ndef loop(hot):\n    return hot\n',
    `import shop\n${tests}def test_loop():\n    for i in range(100):\n        shop.loop(i)\n`,
  );
  expect(sites.map(describeSite)).toEqual([`variable often ${Array(5).fill('tuple-empty')}`, 'variable hot int-zero']);
});
