import { expect, test } from 'vitest';
import { parseStack } from '../../../bench/faults/parse-stack';

const frames = (language: string, lines: string[]) =>
  parseStack(lines.join('\n'), language).map(({ file, line, name }) => `${file}:${line} ${name}`);

test('a Java cause lies inside what wraps it', () => {
  const printed = [
    '\tat org.shop.TillTest.adds(TillTest.java:9)',
    '\tat sun.reflect.Accessor.invoke0(Native Method)',
    'Caused by: java.lang.Error',
    '\tat org.shop.Till$Drawer.<init>(Till.java:4)',
  ];
  expect(frames('java', printed)).toEqual(['org/shop/Till.java:4 <init>', 'org/shop/TillTest.java:9 adds']);
});

test('a traceback is turned round', () => {
  const printed = [
    '  File "/a/test_cart.py", line 3, in test_it',
    '    total()',
    '  File "/a/cart.py", line 8, in total',
  ];
  expect(frames('python', printed)).toEqual(['/a/cart.py:8 total', '/a/test_cart.py:3 test_it']);
});

test("pytest's long and short entries are both read", () => {
  const printed = [
    '    def test_it():',
    '>       total()',
    'test_cart.py:3: ',
    'cart.py:8: in total',
    '    def tax():',
  ];
  expect(frames('python', [...printed, 'E   KeyError', 'cart.py:2: KeyError'])).toEqual([
    'cart.py:2 tax',
    'cart.py:8 total',
    'test_cart.py:3 test_it',
  ]);
});
