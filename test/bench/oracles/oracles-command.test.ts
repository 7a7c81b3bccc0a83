import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { Judge } from '../../../bench/oracles/meaning';
import { oraclesCommand } from '../../../bench/oracles/oracles-command';
import type { Row } from '../../../bench/oracles/rows';
import { makeProject } from '../../support/project';

const rowOf = (...labels: string[]): Row => ({
  id: 'shop.Cart#add',
  project: 'shop',
  className: 'shop.Cart',
  name: 'add',
  returnType: 'boolean',
  parameters: [
    { name: 'n', type: 'int' },
    { name: 'x', type: 'double' },
  ],
  tags: [
    { kind: 'param', name: 'n', text: 'how many', expected: labels[0] },
    { kind: 'return', text: 'true if x is positive', expected: labels[1] },
    { kind: 'throws', name: 'shop.CartException', text: 'if n is negative', expected: labels[2] },
  ],
});

async function bench(row: Row) {
  const folder = makeProject({ 'rows.jsonl': JSON.stringify(row) });
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  await oraclesCommand.parseAsync(['--data', join(folder, 'rows.jsonl'), '--answers', join(folder, 'out')], {
    from: 'user',
  });
  return { printed: String(log.mock.lastCall), answers: JSON.parse(readFileSync(join(folder, 'out'), 'utf8')) };
}

test("it answers rows with blank labels, in the data's notation", async () => {
  const { printed, answers } = await bench(rowOf('', '', ''));
  expect(answers).toEqual({ id: 'shop.Cart#add', tags: ['', 'x > 0 ? result == true : result == false', 'n < 0'] });
  expect(printed).toContain('no labels');
});

test('it counts none, wrong, incomplete and correct', async () => {
  const { printed } = await bench(rowOf('n > 0', '0 < x ? result : !result', 'n < 0 || n > 9'));
  expect(printed).toMatch(/all +\| +3 \| +1 \| +0 \| +1 \| +1 \| +0 \| +50\.0% \| +33\.3%/);
});

test.each([
  ['a != null', '(a==null) == false', 'correct'],
  ['n <= 0', 'n<1', 'correct'],
  ['x <= 0', 'x<1', 'incomplete'],
  ['!(x >= 0 && x <= 1)', 'x<0 || x>1', 'correct'],
  ['a.length == 0', 'a!=null && a.length==0', 'correct'],
  ['a.isEmpty()', 'a==null || a.size()==0', 'incomplete'],
  ['a.stream().anyMatch(each -> each == null)', 'a.contains(null)', 'correct'],
  ['a.stream().allMatch(each -> each == null)', 'a.contains(null)', 'wrong'],
  ['a == null', 'b == null', 'wrong'],
  ['a == null', '', 'wrong'],
])('by meaning, %s for %s is %s', async (answer, expected, judgement) => {
  const judged = (await Judge.open()).judge(answer, { kind: 'throws', text: '', expected }, rowOf());
  expect(judged).toBe(judgement);
});
