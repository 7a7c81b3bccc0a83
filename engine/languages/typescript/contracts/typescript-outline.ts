import { firstLine, lastLine, loadGrammar, type SyntaxNode } from '../../../syntax/grammar';
import { readBlockComment, type TypedDocPart } from '../../block-comments';
import { childrenOfType, fieldText, looksPure } from '../../contract-outlines';
import type { ContractOutline, DocExample, DocumentedFunction, Member, Parameter, TypeOutline } from '../../contracts';
import { bareComment, statedExamples } from '../../examples/stated-examples';
import { type ValueType, valueType } from '../../oracle-tree';
import { type AnnotationReader, annotationReader } from './annotations';
import { exampleBlocksIn } from './example-blocks';
import { opaque, runtimeType, untyped } from './typescript-types';

export const isTyped = (path: string): boolean => /\.[cm]?tsx?$/i.test(path);

const functionValue = /^(arrow_function|function_expression)$/;
const functionDeclaration = /^(function_(declaration|signature)|(abstract_)?method_(definition|signature))$/;
const typeDeclaration = /^((abstract_)?class|interface)_declaration$/;
const annotations = ['type_annotation', 'type_predicate_annotation', 'asserts_annotation'];

/** The outline so far, and the reader of its file's types. */
interface Reading {
  outline: ContractOutline;
  typeOf: AnnotationReader;
}

/** A declaration, with the statement that holds it and the comment before that. */
interface Site {
  node: SyntaxNode;
  whole: SyntaxNode;
  doc: TypedDocPart[];
  comment?: SyntaxNode;
  owner?: TypeOutline;
}

export async function outlineScript(path: string, text: string): Promise<ContractOutline> {
  const grammar = await loadGrammar(!isTyped(path) ? 'javascript' : /x$/i.test(path) ? 'tsx' : 'typescript');
  return grammar.read(text, (root) => {
    const outline: ContractOutline = { path, imports: [], types: [], functions: [] };
    const typeOf = annotationReader(isTyped(path), () => writtenTypesIn(root, path));
    readBlock(root, undefined, { outline, typeOf });
    const exports = text.match(/^(export\s*(\{[^}]*\}|default \w+)|(module\.)?exports\b.*(\{[^}]*\})?)/gm) ?? [];
    const exported = new Set(exports.join(' ').split(/[^\w$]+/));
    for (const each of outline.functions) if (!each.owner && exported.has(each.name)) each.visibility = 'public';
    return outline;
  });
}

function writtenTypesIn(root: SyntaxNode, path: string): string[] {
  if (isTyped(path)) return root.descendantsOfType(annotations).flatMap((each) => (each.hasError ? [] : textOf(each)));
  const parts = root.descendantsOfType('comment').flatMap(({ text }) => readBlockComment(text, 1, true));
  return parts.flatMap(({ type }) => type ?? []);
}

/** Without its colon. */
const textOf = (annotation: SyntaxNode | null): string => annotation?.lastNamedChild?.text ?? '';

function readBlock(block: SyntaxNode, owner: TypeOutline | undefined, reading: Reading): void {
  let comment: SyntaxNode | undefined;
  for (const whole of block.namedChildren) {
    if (whole.type === 'comment') {
      if (whole.text.startsWith('/*')) comment = whole;
    } else if (whole.type !== 'decorator') {
      const inner = whole.childForFieldName('declaration') ?? whole.childForFieldName('value');
      const doc = comment ? readBlockComment(comment.text, firstLine(comment), true) : [];
      const node = (whole.type === 'export_statement' && inner) || whole;
      readDeclaration({ node, whole, doc, comment, owner }, reading);
      comment = undefined;
    }
  }
}

function readDeclaration(site: Site, reading: Reading): void {
  const { outline } = reading;
  const { node, owner } = site;
  const kind = node.type;
  const add = (name: string, definition: SyntaxNode) => {
    if (/^#?[\p{L}\p{N}_$]+$/u.test(name)) outline.functions.push(...readFunction(name, definition, site, reading));
  };
  if (kind === 'ambient_declaration' && node.firstNamedChild)
    readDeclaration({ ...site, node: node.firstNamedChild }, reading);
  else if (typeDeclaration.test(kind)) readType(node, reading);
  else if (node.hasError) return;
  else if (functionDeclaration.test(kind) || kind === 'function_expression') add(fieldText(node, 'name'), node);
  else if (kind === 'import_statement' || kind === 'export_statement') readImports(node, outline);
  else if (kind === 'expression_statement') {
    const value = node.firstNamedChild?.childForFieldName('right');
    const name = /^(?:module\.)?exports\.([\w$]+)\s*=/.exec(node.text)?.[1] ?? (value && fieldText(value, 'name'));
    if (name && value && functionValue.test(value.type)) add(name, value);
  } else if (/declaration$|field_definition$|^property_signature$/.test(kind)) {
    const holder = childrenOfType(node, 'variable_declarator')[0] ?? node;
    const name = fieldText(holder, 'name') || fieldText(holder, 'property');
    const value = holder.childForFieldName('value');
    if (value && functionValue.test(value.type)) add(name, value);
    else if (owner && /^[\w$]+$/.test(name) && !keywordsOf(node).some((word) => /^(private|protected)$/.test(word))) {
      const type = declaredType(holder, reading);
      const isStatic = keywordsOf(node).includes('static');
      owner.members.push({ name, type, isStatic, isPure: true, doc: site.doc[0]?.text ?? '' });
    }
  }
}

function readImports(node: SyntaxNode, { imports }: ContractOutline): void {
  const module = fieldText(node, 'source').slice(1, -1);
  if (!module) return;
  if (/^export\s*\*\s*from/.test(node.text)) imports.push({ local: '*', name: '*', module });
  const specifiers = node.descendantsOfType(['import_specifier', 'export_specifier']);
  for (const each of [...specifiers, ...childrenOfType(childrenOfType(node, 'import_clause')[0], 'identifier')]) {
    const name = fieldText(each, 'name') || each.text;
    imports.push({ local: fieldText(each, 'alias') || name, name, module });
  }
}

function readType(node: SyntaxNode, reading: Reading): void {
  const { outline } = reading;
  const name = fieldText(node, 'name');
  const supertypes = childrenOfType(node, 'class_heritage', 'extends_type_clause').flatMap(supertypesIn);
  const owner: TypeOutline = {
    name,
    type: valueType('object', name, { declaredIn: outline.path }),
    supertypes: supertypes.map(runtimeType),
    isAbstract: node.type !== 'class_declaration',
    members: [],
  };
  outline.types.push(owner);
  const body = node.childForFieldName('body');
  if (body) readBlock(body, owner, reading);
}

function supertypesIn(node: SyntaxNode): string[] {
  if (/^(type_)?identifier$/.test(node.type)) return [node.text];
  return /_heritage$|_clause$|^generic_type$/.test(node.type) ? node.namedChildren.flatMap(supertypesIn) : [];
}

const keywordsOf = (node: SyntaxNode): string[] =>
  node.children.filter((each) => !each.isNamed || each.type === 'accessibility_modifier').map(({ text }) => text);

/** In TypeScript a missing type is inferred, so only a plain initial value says what it is. */
function declaredType(node: SyntaxNode, reading: Reading, documented = ''): ValueType {
  const initial = node.childForFieldName('value')?.type ?? '';
  const literal = { number: 'number', string: 'string', true: 'boolean', false: 'boolean' }[initial];
  const ofValue = literal ? runtimeType(literal) : undefined;
  if (!isTyped(reading.outline.path)) return documented ? looseType(documented, reading) : (ofValue ?? untyped);
  const written = textOf(node.childForFieldName('type'));
  const type = written ? reading.typeOf(written) : (ofValue ?? opaque(''));
  return keywordsOf(node).includes('?') ? { ...type, optional: true } : type;
}

/** Nothing checks JavaScript's types, so a union allows everything. */
function looseType(written: string, { typeOf }: Reading): ValueType {
  const type = typeOf(written);
  return type.kind === 'object' && /^(object)?$/i.test(type.name) ? { ...type, kind: 'unknown' } : type;
}

function resultOf(node: SyntaxNode, doc: TypedDocPart[], reading: Reading): ValueType {
  if (!isTyped(reading.outline.path)) return looseType(doc.find(({ slot }) => slot === 'return')?.type ?? '', reading);
  const written = textOf(node.childForFieldName('return_type'));
  return written ? reading.typeOf(written) : opaque('');
}

function readFunction(name: string, node: SyntaxNode, site: Site, reading: Reading): DocumentedFunction[] {
  const { doc, owner, whole } = site;
  const keywords = [...keywordsOf(node), ...keywordsOf(site.node)];
  if (keywords.includes('set') || keywords.includes('*')) return [];
  const isConstructor = owner !== undefined && name === 'constructor';
  const given = resultOf(node, doc, reading);
  const promised = given.name === 'Promise';
  const hidden = name.startsWith('#')
    ? 'private'
    : (['private', 'protected'] as const).find((each) => keywords.includes(each));
  const target: DocumentedFunction = {
    name,
    qualifiedName: owner ? `${owner.name}.${name}` : name,
    owner: owner?.type,
    role: isConstructor ? 'constructor' : keywords.includes('get') ? 'getter' : 'function',
    isStatic: !owner || keywords.includes('static'),
    isAbstract: /method_signature$/.test(node.type) && owner?.isAbstract === true,
    isAsync: promised || keywords.includes('async'),
    visibility: hidden ?? (owner || whole.type === 'export_statement' ? 'public' : 'package'),
    parameters: parametersOf(node, doc, reading),
    result: isConstructor ? valueType('void', 'void') : promised ? (given.element ?? untyped) : given,
    doc,
    startLine: firstLine(whole),
    endLine: lastLine(whole),
  };
  if (site.comment) target.examples = examplesIn(site.comment, target);
  if (owner && !hidden && !target.isAsync && target.result.kind !== 'void' && !keywords.includes('?')) {
    owner.members.push({
      name,
      type: target.result,
      parameters: target.role === 'getter' ? undefined : target.parameters.map(({ type }) => type),
      isStatic: target.isStatic,
      isPure: target.role === 'getter' || looksPure(name, fieldText(node, 'body')),
      doc: (doc.find(({ slot }) => slot === 'return') ?? doc[0])?.text ?? '',
    });
  }
  return [target];
}

function examplesIn(
  comment: SyntaxNode,
  { name, qualifiedName, owner, isStatic, isAsync }: DocumentedFunction,
): DocExample[] {
  const [text, line] = [bareComment(comment.text), firstLine(comment)];
  const stated = isStatic ? statedExamples(text, line, qualifiedName) : [];
  const examples = [...exampleBlocksIn(text, line, owner ? undefined : name), ...stated];
  return examples.map((each) =>
    isAsync && each.call.startsWith(`${qualifiedName}(`) ? { ...each, call: `await ${each.call}` } : each,
  );
}

/** JSDoc gives the fields of an argument a tag each, as `options.step`. */
function documentedFields(owner: string, doc: TypedDocPart[], reading: Reading): Member[] {
  return doc.flatMap(({ slot, name = '', type = '', optional, text }) => {
    const [first, field, deeper] = name.split('.');
    if (slot !== 'param' || first !== owner || !field || deeper) return [];
    return { name: field, type: { ...looseType(type, reading), optional }, isStatic: false, isPure: true, doc: text };
  });
}

function parametersOf(node: SyntaxNode, doc: TypedDocPart[], reading: Reading): Parameter[] {
  const { path } = reading.outline;
  const single = node.childForFieldName('parameter');
  const all = single ? [single] : (node.childForFieldName('parameters')?.namedChildren ?? []);
  return all
    .filter((each) => each.type !== 'comment' && fieldText(each, 'pattern') !== 'this')
    .map((each, index) => {
      const pattern = fieldText(each, 'pattern') || fieldText(each, 'left') || each.text;
      const isPattern = /^(\.\.\.)?[[{]/.test(pattern);
      const name = isPattern ? `argument${index + 1}` : pattern.replace('...', '');
      const part = doc.find((tag) => tag.slot === 'param' && tag.name === name);
      const defaultValue = fieldText(each, 'value') || fieldText(each, 'right') || undefined;
      const isRest = pattern.startsWith('...');
      const written = declaredType(each, reading, part?.type);
      // JSDoc may give a rest parameter the type of one argument.
      const isOfOne = isRest && !isTyped(path) && written.kind !== 'array';
      const declared = isOfOne ? valueType('array', 'Array', { text: '', element: written }) : written;
      const fields = isTyped(path) ? [] : documentedFields(name, doc, reading);
      const type = fields.length > 0 ? { ...declared, fields } : declared;
      const optional = type.optional || (part?.optional && !isTyped(path));
      const mayBeLeftOut = keywordsOf(each).includes('?') || (part?.optional && !isTyped(path)) || undefined;
      return { name, type: { ...type, optional }, defaultValue, mayBeLeftOut, passing: isRest ? 'rest' : undefined };
    });
}
