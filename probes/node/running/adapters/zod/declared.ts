import { dottedName, isCall, isMember, keyOf, type Node, rootName, walk } from '../../source/ast';
import type { Source } from '../../source/parse';
import type { TypeNames } from '../../types/type-names';

/** A schema, by the file that names it. With `isList`, the type is a list of what it gives. */
export interface SchemaPlace {
  path: string;
  name: string;
  isList: boolean;
}

/** The slots of what some code hands to a schema. Only a stand-in there can be given the schema's own form. */
export function parsedSlots(root: Node): string[] {
  const names: string[] = [];
  walk(root, (node) => {
    if (!isCall(node) || !isMember(node.callee) || !node.arguments[0]) return;
    const [method = '', owner = '', given] = [keyOf(node.callee), rootName(node.callee), dottedName(node.arguments[0])];
    const isOfSchema = method.startsWith('safeParse') || (method.startsWith('parse') && /^z$|schema/i.test(owner));
    if (isOfSchema && given) names.push(given.replace(/^.*(?=\.)/, ''));
  });
  return names;
}

const mostSteps = 15;

/** Follows the annotation of a parameter or a variable to a `z.infer<typeof Schema>`. */
export function schemaBehind(node: Node, source: Source, names: TypeNames, depth = 0): SchemaPlace | undefined {
  const next = (inner: Node | null | undefined, within = source) =>
    inner && depth < mostSteps ? schemaBehind(inner, within, names, depth + 1) : undefined;
  if (node.type === 'AssignmentPattern') return next(node.left);
  if (node.type === 'TSArrayType') {
    const element = next(node.elementType);
    return element && !element.isList ? { ...element, isList: true } : undefined;
  }
  if (node.type !== 'TSTypeReference') return 'typeAnnotation' in node ? next(node.typeAnnotation) : undefined;
  const name = dottedName(node.typeName) ?? '';
  const [given] = node.typeParameters?.params ?? [];
  if (/(^|\.)(infer|output|TypeOf)$/.test(name) && given?.type === 'TSTypeQuery')
    return { path: source.path, name: dottedName(given.exprName) ?? '', isList: false };
  const [alias] = names.find(source, name);
  return alias?.node.type === 'TSTypeAliasDeclaration' ? next(alias.node, alias.source) : undefined;
}
