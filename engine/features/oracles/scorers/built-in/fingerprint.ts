import { createHash } from 'node:crypto';
import type { Member } from '../../../../languages/contracts';
import type { Question, Scope } from '../../grammar/scope';

const digests = new WeakMap<Scope | Member[], string>();

function digest(owner: Scope | Member[], content: () => unknown): string {
  const known = digests.get(owner) ?? createHash('sha256').update(JSON.stringify(content())).digest('base64url');
  digests.set(owner, known);
  return known;
}

/** Stands for all that a reading depends on. It stays the same while other functions are edited. */
export function fingerprintOf({ scope, sentence }: Question): string {
  const { slot, name, inherited } = sentence.part;
  return [digest(scope, () => contentOf(scope)), slot, name, inherited?.parameters, sentence.text].join('\n');
}

function contentOf({ target, types, namedTypes, exceptions, notation }: Scope): unknown {
  const { name, owner, role, isStatic, parameters, result, doc } = target;
  const near = [owner, result, ...parameters.map(({ type }) => type), ...namedTypes.values()].filter(
    (type) => type !== undefined,
  );
  const chained = near.flatMap((type) => types.membersOf(type)).filter(({ type }) => type.kind === 'object');
  const lists = new Set([...near, ...chained.map(({ type }) => type)].map((type) => types.membersOf(type)));
  const members = [...lists].filter((list) => list.length > 0).map((list) => digest(list, () => list));
  const related = near.map((type) => near.map((other) => Number(types.isSubtype(type, other))));
  const parts = doc.map((part) => [part.slot, part.name, part.text]);
  return [name, role, isStatic, parameters, near, members, related, parts, [...exceptions], notation.hasUndefined];
}
