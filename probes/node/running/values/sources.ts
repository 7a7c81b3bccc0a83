import { types } from 'node:util';
import { standInOf } from './invented';
import { isName, quote } from './keys';
import { show, snapshot } from './snapshots';

/** An expression that gives a value. A stand-in is its key between `<` and `>`, and `made` has those of instances. */
export function sourceOf(value: unknown, made: (value: unknown) => string | undefined, depth = 0): string {
  const known = made(value);
  if (known) return known;
  const leaf =
    standInOf(value) || typeof value !== 'object' || types.isDate(value) || !value ? snapshot(value) : undefined;
  if (typeof leaf === 'string') return leaf;
  const inner = (part: unknown) => (depth > 8 ? '…' : sourceOf(part, made, depth + 1));
  if (Array.isArray(value)) return `[${value.map(inner).join(', ')}]`;
  if (types.isMap(value) || types.isSet(value)) return `new ${value.constructor.name}(${inner([...value])})`;
  if (Object.getPrototypeOf(value) !== Object.prototype) return show(value);
  const fields = Object.entries(Object(value)).map(
    ([name, part]) => `${isName(name) ? name : quote(name)}: ${inner(part)}`,
  );
  return fields.length > 0 ? `{ ${fields.join(', ')} }` : '{}';
}
