import type { Candidate, FailingTest } from '../../../../../engine/features/faults/case-file';

/** A candidate whose id is its signature. `shop.cart.Cart.total(self)` stands in shop/cart.py. */
export function candidate(signature: string, changes: Partial<Candidate> = {}, startLine = 1): Candidate {
  const path = signature.split('(')[0]?.split('.') ?? [];
  const source = changes.source ?? `def ${path.at(-1)}(value):\n    return value`;
  return {
    id: signature,
    name: path.slice(2).join('.'),
    container: path.slice(0, -1).join('.'),
    signature,
    location: { file: `${path[0]}/${path[1]}.py`, startLine, endLine: startLine + source.split('\n').length - 1 },
    source,
    doc: '',
    ochiai: 1,
    ...changes,
  };
}

/** A test that fails on the last of its `lines`, below the frames of `inner`. */
export function failingTest(title: string, lines: string[], inner: FailingTest['stack'] = []): FailingTest {
  const file = 'tests/test_all.py';
  return {
    name: `${file}::${title}`,
    source: [`def ${title}():`, ...lines.map((line) => `    ${line}`)].join('\n'),
    location: { file, startLine: 1, endLine: 1 + lines.length },
    message: 'AssertionError',
    stack: [...inner, { file, line: 1 + lines.length, name: title }],
  };
}
