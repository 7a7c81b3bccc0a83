import { expect, test } from 'vitest';
import * as z from 'zod';
import { testTarget } from '../../../extension/explain/test-target';

const uri = '/p/test_a.py';
const range = { start: { line: 4 } };
const file = { id: uri, label: 'test_a.py', uri };
const item = { id: `${uri}::Suite::test_x`, label: 'test_x', uri, range, parent: file };

test.each([
  ['a file', uri, { uri }],
  ['a line number', { uri, lineNumber: 9 }, { uri, line: 9 }],
  ['a file’s item', file, { uri, label: 'test_a.py' }],
  ['a test', item, { uri, line: 5, label: 'test_x' }],
  ['a failure', { test: item, message: {} }, { uri, line: 5, label: 'test_x' }],
  ['a failure whose test is gone', { message: { location: { uri, range } } }, { uri, line: 5 }],
  ['an item with no file', { id: 'root', label: 'Tests' }, undefined],
  ['something else', 42, undefined],
])('reads %s', (_, argument, expected) => {
  expect(testTarget(argument, z.string())).toEqual(expected);
});

test.each([
  [{ id: `${item.id}[a::b.py-2]`, label: '[a::b.py-2]' }, 'Suite::test_x[a::b.py-2]'],
  [{ id: '17', label: 'test_x[1-2]' }, 'test_x[1-2]'],
  [{ id: '(i=1)', label: '(i=1)' }, 'test_x (i=1)'],
  [{ id: '18', label: '[empty] (i=1)' }, 'test_x [empty] (i=1)'],
])('names the case %j, and takes its place from its test', (child, name) => {
  expect(testTarget({ ...child, parent: item }, z.string())).toMatchObject({ uri, line: 5, test: name });
});

test('names a row of a table only where its line does not tell it from the others', () => {
  const row = (id: string, line: number) => ({ id, label: `adds ${id}`, uri, range: { start: { line } } });
  const rows = [row('1', 4), row('2', 4), row('3', 9)];
  const parent = { ...file, children: new Map(rows.map((each) => [each.id, each])) };
  const names = rows.map((each) => testTarget({ ...each, parent }, z.string())?.test);
  expect(names).toEqual(['adds 1', 'adds 2', undefined]);
});

test('reads an invocation of a JUnit test, without its icon', () => {
  const invocation = { id: 'invocation', label: '$(symbol-method) [2] 10, 18', parent: item };
  expect(testTarget(invocation, z.string())).toEqual({ uri, line: 5, test: '[2] 10, 18', label: '[2] 10, 18' });
});
