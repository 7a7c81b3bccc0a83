import type { ContractOutline, DocumentedFunction } from '../../../languages/contracts';
import { type ValueType, valueType } from '../../../languages/oracle-tree';
import { type Scope, termsOf } from '../grammar/scope';
import { withInheritedDocs } from './inherit-docs';
import type { TypeIndex } from './type-index';
import { nameWords } from './words';

/** Gathers a function's documentation and the types that it may speak of. Undefined if it has no documentation. */
export async function openScope(
  declared: DocumentedFunction,
  file: ContractOutline,
  types: TypeIndex,
): Promise<Scope | undefined> {
  const { contracts } = types;
  const owner = declared.owner && (await types.resolve(declared.owner, file));
  const doc = withInheritedDocs({ ...declared, owner }, types);
  if (doc.length === 0 && !declared.examples?.length) return undefined;
  const resolve = (type: ValueType) => (declared.typeVariables?.[type.name] ? type : types.resolve(type, file));
  const written: DocumentedFunction = {
    ...declared,
    owner,
    doc,
    parameters: [],
    result: await resolve(declared.result),
  };
  for (const each of declared.parameters) written.parameters.push({ ...each, type: await resolve(each.type) });
  const target = await types.withInferred(written, file);

  const text = doc.map((part) => part.text).join(' ');
  const lower = text.toLowerCase();
  for (const type of [owner, ...target.parameters.map((each) => each.type)]) {
    if (type)
      await types.resolveMembers(type, (member) => member.type.kind === 'object' && isMentioned(member.name, lower));
  }
  const namedTypes = new Map<string, ValueType>();
  // Looking a name up costs file reads, so only those that follow an article or lead to a constant are tried.
  for (const [, tested, holder] of text.matchAll(
    /\b(?:an?|of|type|instanceof)\s+`?(\p{Lu}\w+)|(\p{Lu}\w+)\.\p{Lu}/gu,
  )) {
    const name = tested ?? holder ?? '';
    const found = await types.find(name, file);
    if (!found || !(found.file || holder)) continue;
    const spelt = found.file === file ? found.outline.name : name;
    namedTypes.set(name, await types.resolve(valueType('object', name, { text: spelt }), file));
  }
  const exceptions = new Set<string>();
  const tagged = doc.flatMap(({ slot, name }) => (slot === 'throws' && name ? [name] : []));
  for (const name of new Set([...tagged, ...(text.match(/\b(?:\p{Lu}\w*)?(?:Error|Exception)\b/gu) ?? [])])) {
    if (contracts.knowsException(name, file) || (await types.find(name, file))?.file) exceptions.add(name);
  }
  return {
    target,
    contracts,
    notation: contracts.notation(file.path),
    types,
    ...termsOf(target),
    namedTypes,
    exceptions,
  };
}

const isMentioned = (name: string, text: string): boolean => text.includes(nameWords(name).at(-1) ?? name);
