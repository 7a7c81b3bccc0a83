import { firstLine, lastLine, loadGrammar, type SyntaxNode } from '../../../syntax/grammar';
import { readBlockComment, type TypedDocPart } from '../../block-comments';
import { childrenOfType, fieldText, looksPure } from '../../contract-outlines';
import type { ContractOutline, DocumentedFunction, Parameter, TypeOutline } from '../../contracts';
import { type ValueType, valueType } from '../../oracle-tree';
import { opaque, parseScriptType, untyped } from './typescript-types';

export const isTyped = (path: string): boolean => /\.[cm]?tsx?$/i.test(path);

const functionValue = /^(arrow_function|function_expression)$/;
const functionDeclaration = /^(function_(declaration|signature)|(abstract_)?method_(definition|signature))$/;
const typeDeclaration = /^((abstract_)?class|interface)_declaration$/;

/** A declaration, with the statement that holds it and the comment before that. */
interface Site {
  node: SyntaxNode;
  whole: SyntaxNode;
  doc: TypedDocPart[];
  owner?: TypeOutline;
}

export async function outlineScript(path: string, text: string): Promise<ContractOutline> {
  const grammar = await loadGrammar(!isTyped(path) ? 'javascript' : /x$/i.test(path) ? 'tsx' : 'typescript');
  return grammar.read(text, (root) => {
    const outline: ContractOutline = { path, imports: [], types: [], functions: [] };
    readBlock(root, undefined, outline);
    const exports = text.match(/^(export\s*(\{[^}]*\}|default \w+)|(module\.)?exports\b.*(\{[^}]*\})?)/gm) ?? [];
    const exported = new Set(exports.join(' ').split(/[^\w$]+/));
    for (const each of outline.functions) if (!each.owner && exported.has(each.name)) each.visibility = 'public';
    return outline;
  });
}

function readBlock(block: SyntaxNode, owner: TypeOutline | undefined, outline: ContractOutline): void {
  let doc: TypedDocPart[] = [];
  for (const whole of block.namedChildren) {
    if (whole.type === 'comment') {
      if (whole.text.startsWith('/*')) doc = readBlockComment(whole.text, firstLine(whole), true);
    } else if (whole.type !== 'decorator') {
      const inner = whole.childForFieldName('declaration') ?? whole.childForFieldName('value');
      readDeclaration({ node: (whole.type === 'export_statement' && inner) || whole, whole, doc, owner }, outline);
      doc = [];
    }
  }
}

function readDeclaration(site: Site, outline: ContractOutline): void {
  const { node, owner } = site;
  const kind = node.type;
  const add = (name: string, definition: SyntaxNode) => {
    if (/^#?[\p{L}\p{N}_$]+$/u.test(name))
      outline.functions.push(...readFunction(name, definition, site, outline.path));
  };
  if (kind === 'ambient_declaration' && node.firstNamedChild)
    readDeclaration({ ...site, node: node.firstNamedChild }, outline);
  else if (typeDeclaration.test(kind)) readType(node, outline);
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
      const type = declaredType(holder, outline.path);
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

function readType(node: SyntaxNode, outline: ContractOutline): void {
  const name = fieldText(node, 'name');
  const heritage = childrenOfType(node, 'class_heritage', 'extends_type_clause')[0]?.text ?? '';
  let names = heritage;
  while (/<[^<>]*>/.test(names)) names = names.replace(/<[^<>]*>/g, '');
  const supertypes = names.split(/\bextends\b|\bimplements\b|,/).filter((each) => each.trim() !== '');
  const owner: TypeOutline = {
    name,
    type: valueType('object', name, { declaredIn: outline.path }),
    supertypes: supertypes.map(parseScriptType),
    isAbstract: node.type !== 'class_declaration',
    members: [],
  };
  outline.types.push(owner);
  const body = node.childForFieldName('body');
  if (body) readBlock(body, owner, outline);
}

const keywordsOf = (node: SyntaxNode): string[] =>
  node.children.filter((each) => !each.isNamed || each.type === 'accessibility_modifier').map(({ text }) => text);

/** In TypeScript a missing type is inferred, so only a plain initial value says what it is. */
function declaredType(node: SyntaxNode, path: string, documented = ''): ValueType {
  const initial = node.childForFieldName('value')?.type ?? '';
  const literal = { number: 'number', string: 'string', true: 'boolean', false: 'boolean' }[initial];
  if (!isTyped(path)) return looseType(documented || literal || '');
  const written = fieldText(node, 'type') || literal;
  const type = written ? parseScriptType(written) : opaque('');
  return keywordsOf(node).includes('?') ? { ...type, optional: true } : type;
}

/** Nothing checks JavaScript's types, so a union allows everything. */
function looseType(written: string): ValueType {
  const type = parseScriptType(written.replace(/\b(String|Number|Boolean)\b/g, (name) => name.toLowerCase()));
  return type.kind === 'object' && /^(object)?$/i.test(type.name) ? { ...type, kind: 'unknown' } : type;
}

function readFunction(name: string, node: SyntaxNode, site: Site, path: string): DocumentedFunction[] {
  const { doc, owner, whole } = site;
  const keywords = [...keywordsOf(node), ...keywordsOf(site.node)];
  if (keywords.includes('set') || keywords.includes('*')) return [];
  const isConstructor = owner !== undefined && name === 'constructor';
  const annotation = fieldText(node, 'return_type');
  const documented = looseType(doc.find(({ slot }) => slot === 'return')?.type ?? '');
  const given = isTyped(path) ? (annotation ? parseScriptType(annotation) : opaque('')) : documented;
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
    parameters: parametersOf(node, doc, path),
    result: isConstructor ? parseScriptType('void') : promised ? (given.element ?? untyped) : given,
    doc,
    startLine: firstLine(whole),
    endLine: lastLine(whole),
  };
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

function parametersOf(node: SyntaxNode, doc: TypedDocPart[], path: string): Parameter[] {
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
      const written =
        isRest && !isTyped(path) ? `Array<${part?.type?.replace(/^\.\.\.|\[\]$/, '') ?? '*'}>` : part?.type;
      const type = declaredType(each, path, written);
      const optional = type.optional || (part?.optional && !isTyped(path));
      const mayBeLeftOut = keywordsOf(each).includes('?') || (part?.optional && !isTyped(path)) || undefined;
      return { name, type: { ...type, optional }, defaultValue, mayBeLeftOut, passing: isRest ? 'rest' : undefined };
    });
}
