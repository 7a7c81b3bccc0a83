import type { Shape } from '../../../../engine/languages/typescript/types/shapes';
import type { Slots } from '../slots/slots';

const text: Shape = () => [{ kind: 'str' }];
const fields = (entries: Record<string, Shape>): Shape => {
  const variants: ReturnType<Shape> = [
    {
      kind: 'object',
      fields: new Map(Object.entries(entries).map(([name, shape]) => [name, { shape, isOptional: false }])),
    },
  ];
  return () => variants;
};
const texts: ReturnType<Shape> = [{ kind: 'list', of: text }];
export const resultShapes: Record<string, Shape> = {
  readFile: text,
  readlink: text,
  realpath: text,
  mkdtemp: text,
  exists: () => [{ kind: 'bool' }],
  readdir: () => texts,
};
export const processOutput = fields({ stdout: text, stderr: text });

/** Says what the standard functions give, where the code calls them. */
export function declareResults(slots: Slots, words: Set<string>): void {
  const shapes = Object.entries({ ...resultShapes, execSync: text, execFileSync: text });
  for (const [name, shape] of shapes.filter(([name]) => name !== 'readdir' || !words.has('withFileTypes'))) {
    for (const slot of [`${name}()`, `${name}Sync()`].flatMap((each) => slots.all.get(each) ?? [])) {
      if (slot.name.endsWith('Sync()') || (words.has('fs') && name !== 'exists')) {
        if (slot.traits.has('promised')) slot.shape ??= () => [{ kind: 'promise', of: shape }];
        else slot.shape ??= shape;
      }
    }
  }
}
