import type { DocPart, DocumentedFunction } from '../../../languages/contracts';
import type { TypeIndex } from './type-index';

const inheritMark = '{@inheritDoc}';

/** The function's own documentation, with its gaps filled from the methods that it overrides. */
export function withInheritedDocs(target: DocumentedFunction, types: TypeIndex): DocPart[] {
  let doc = target.doc;
  const overrides = target.owner && target.role !== 'constructor' && !target.isStatic;
  for (const { outline, file } of overrides && target.owner ? types.ancestry(target.owner).slice(1) : []) {
    const namesakes = file?.functions.filter(({ owner, name }) => owner === outline.type && name === target.name);
    const overridden = namesakes?.find((each) => isOverriddenBy(each, target));
    if (!file || !overridden) continue;
    // One who writes a comment of their own may mean to take back an exception, or to say something else altogether.
    const wantsAll =
      doc.length === 0 || doc.some(({ slot, text }) => slot === 'description' && text.includes(inheritMark));
    const parameters = overridden.parameters.map(({ name }) => name);
    const inherited = overridden.doc
      .map((part) => ({
        ...part,
        name: part.slot === 'param' ? target.parameters[parameters.indexOf(part.name ?? '')]?.name : part.name,
        inherited: { path: file.path, owner: outline.name, parameters },
      }))
      .filter((part) => {
        const own = doc.filter(({ slot, name }) => slot === part.slot && name === part.name);
        return own.length === 0
          ? wantsAll || part.slot === 'param'
          : own.some(({ text }) => text.includes(inheritMark));
      });
    const isAnswered = (own: DocPart) => inherited.some(({ slot, name }) => slot === own.slot && name === own.name);
    doc = [...doc.map((own) => (isAnswered(own) ? withoutMark(own) : own)), ...inherited];
  }
  return doc.map(withoutMark);
}

const withoutMark = (part: DocPart): DocPart => ({ ...part, text: part.text.replaceAll(inheritMark, '') });

function isOverriddenBy(base: DocumentedFunction, target: DocumentedFunction): boolean {
  if (base.visibility === 'private' || base.parameters.length !== target.parameters.length) return false;
  // Only a language with type variables on record has overloads, which their parameters' types tell apart.
  const variables = base.typeVariables;
  return (
    !variables ||
    base.parameters.every(
      ({ type }, index) =>
        Object.hasOwn(variables, type.name.replaceAll('[]', '')) || type.name === target.parameters[index]?.type.name,
    )
  );
}
