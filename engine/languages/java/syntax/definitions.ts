import { firstLine, lastLine, type SyntaxNode } from '../../../syntax/grammar';
import { assignmentOf, type Definition, type Step } from '../../definitions';
import {
  dottedName,
  field,
  hasModifier,
  isMethod,
  type Member,
  membersOf,
  methodTypes,
  modifiersOf,
  nameOf,
  type Piece,
  pieceOf,
  typeDeclarations,
  wordsOf,
} from './pieces';
import { parametersOf, simpleType } from './variables';

const annotationTypes = ['annotation', 'marker_annotation'];
/** These speak to the compiler or the reader alone. */
const idle =
  /^@(Override|SuppressWarnings|Deprecated|SafeVarargs|FunctionalInterface|VisibleForTesting|Nullable|Serial)\b/;

const linesOf = (node: SyntaxNode) => ({ startLine: firstLine(node), endLine: lastLine(node) });

export function definitionsOf(root: SyntaxNode): Definition[] {
  const imports = root.namedChildren.filter(({ type, text }) => type === 'import_declaration' && !text.includes('*'));
  return [...imports.map(importOf), ...membersOf(root).flatMap(definitionsIn)];
}

function importOf(node: SyntaxNode): Definition {
  const form = node.text.replace(/\s/g, '');
  const steps = [{ line: firstLine(node), form, nesting: '', mentions: [] }];
  return { kind: 'import', name: form.replace(/^.*\.|;/g, ''), ...linesOf(node), steps, decorators: '' };
}

/** A method without its name, and without what only says who may call it. */
export function headerOf(node: SyntaxNode): Piece {
  const modifiers = modifiersOf(node)?.children.filter(({ type }) => !/^(static|synchronized)$/.test(type)) ?? [];
  const annotations = field(node, 'parameters')?.descendantsOfType(annotationTypes) ?? [];
  const thrown = node.namedChildren.find(({ type }) => type === 'throws');
  return pieceOf(node, [field(node, 'name'), thrown, ...modifiers, ...annotations]);
}

export const headerLine = (node: SyntaxNode): number => firstLine(field(node, 'name') ?? node);

function stepsOf(piece: Piece, nesting = ''): Step[] {
  const blocks = [...new Set(piece.inner.map(({ block }) => block))];
  const line = piece.parent ? firstLine(piece.node) : headerLine(piece.node);
  return [
    { line, form: piece.form, nesting, mentions: wordsOf(piece), assigns: assignedIn(piece) },
    ...piece.inner.flatMap((each) => stepsOf(each, `${nesting}/${piece.node.type} ${blocks.indexOf(each.block)}`)),
  ];
}

function assignedIn({ node }: Piece): Step['assigns'] {
  const own = node.type === 'expression_statement' ? node.firstNamedChild : field(node, 'declarator');
  const isAugmented = (field(own, 'operator')?.text ?? '=') !== '=';
  return assignmentOf(
    field(own, 'left') ?? field(own, 'name'),
    field(own, 'right') ?? field(own, 'value'),
    isAugmented,
  );
}

function annotationsOf(node: SyntaxNode): string {
  return [modifiersOf(node), field(node, 'parameters')]
    .flatMap((each) => each?.descendantsOfType(annotationTypes) ?? [])
    .filter(({ text }) => !idle.test(text))
    .map((each) => `@${pieceOf(each).form}`)
    .join();
}

function isImplicit({ node, owners }: Member): boolean {
  if (methodTypes.includes(node.type)) {
    const isOverride = modifiersOf(node)?.namedChildren.some(({ text }) => text === '@Override');
    return isOverride || /^(equals|hashCode|toString|compareTo)$/.test(nameOf(node));
  }
  // Lombok, JPA and their like go through all the fields of an annotated class.
  const isOwnField = node.type === 'field_declaration' && !hasModifier(node, 'static');
  return node.type === 'enum_constant' || (isOwnField && owners.slice(-1).some(annotationsOf));
}

function definitionsIn(member: Member): Definition[] {
  const { node, owners } = member;
  const prefix = owners.map(nameOf).join('.');
  const decorators = annotationsOf(node);
  const isSealed = [node, ...owners].some((each) => hasModifier(each, 'private')) || undefined;
  const common = { ...linesOf(node), decorators, isSealed, isImplicit: isImplicit(member) || undefined };
  const modifiers = modifiersOf(node)?.children.filter(({ type }) => type !== 'static') ?? [];
  if (isMethod(member)) {
    const types = parametersOf(member).map(({ type }) => simpleType(type));
    return [
      {
        ...common,
        kind: 'function',
        name: dottedName(member),
        steps: stepsOf(headerOf(node)),
        privateSignature: hasModifier(node, 'private') ? `(${types.join()})` : undefined,
        annotations: decorators ? '' : undefined,
      },
    ];
  }
  if (typeDeclarations.includes(node.type)) {
    const steps = stepsOf(pieceOf(node, [field(node, 'body'), ...modifiers]));
    return [
      { ...common, kind: 'class', name: dottedName(member), steps, endLine: firstLine(field(node, 'body') ?? node) },
    ];
  }
  const declarators = node.childrenForFieldName('declarator');
  if (declarators.length > 0) {
    return declarators.map((own) => {
      const steps = stepsOf(pieceOf(node, [...modifiers, ...declarators.filter((each) => each !== own)]));
      return { ...common, kind: 'value', name: `${prefix}.${nameOf(own)}`, steps };
    });
  }
  // A method with no body does nothing, unless an annotation gives it its meaning.
  if (methodTypes.includes(node.type) && !decorators) return [];
  const isNamed = node.type === 'enum_constant' || methodTypes.includes(node.type);
  return [
    {
      ...common,
      kind: isNamed ? 'value' : 'code',
      name: isNamed ? dottedName(member) : prefix,
      steps: stepsOf(pieceOf(node)),
    },
  ];
}
