import { firstLine, lastLine, type SyntaxNode } from '../../syntax/grammar';
import type { Definition } from '../definitions';
import { readNames } from './contract-checks/module-names';
import { functionTypes, namingOf } from './outline';
import { formOf, isErased, stepsOf, stepsOfFunction } from './steps';

const classTypes = /^(abstract_)?class(_declaration)?$/;
const isFunction = (node: SyntaxNode | null | undefined) => node?.isNamed && functionTypes.includes(node.type);
const linesOf = (node: SyntaxNode) => ({ startLine: firstLine(node), endLine: lastLine(node) });
const dotted = (...names: string[]) => names.filter(Boolean).join('.');

export function definitionsOf(root: SyntaxNode): Definition[] {
  const { exports } = readNames(root);
  // A script that exports nothing shares all its names, and an object that is exported may hold any of them.
  const held = root.namedChildren.filter(({ text }) =>
    /^(export default|module\.exports|exports\.[\w$]+)\W+(\{|\w+\(|\w+;?$)/.test(text),
  );
  const words = new Set([...exports.keys(), ...held.flatMap(({ text }) => text.split(/[^\w$]+/))]);
  const isPublic = ({ name }: Definition) => !name.includes('.') && (exports.size === 0 || words.has(name));
  return blockOf(root).map((each) => (isPublic(each) ? { ...each, privateSignature: undefined } : each));
}

function blockOf(block: SyntaxNode, prefix = ''): Definition[] {
  return block.namedChildren.flatMap((outer): Definition[] => {
    const isExport = outer.type === 'export_statement';
    const node = (isExport && (outer.childForFieldName('declaration') ?? outer.childForFieldName('value'))) || outer;
    if (isErased(node) || (isExport && node.type === 'identifier')) return [];
    if (node.type === 'import_statement' || node.type === 'export_statement') return importsOf(node);
    const inner = node.type === 'expression_statement' ? (node.firstNamedChild ?? node) : node;
    const body = inner.type === 'internal_module' && inner.childForFieldName('body');
    if (body) return blockOf(body, dotted(prefix, inner.childForFieldName('name')?.text ?? ''));
    const declarators = inner.namedChildren.filter(({ type }) => type === 'variable_declarator');
    if (declarators.length > 1) return declarators.flatMap((each) => partsOf(each, each, prefix));
    const exported = inner.childForFieldName('left')?.text === 'module.exports' && inner.childForFieldName('right');
    // Exporting one more name changes none of the others.
    if (exported && exported.type === 'object') return exported.namedChildren.flatMap((each) => exportOf(each, prefix));
    return partsOf(declarators[0] ?? inner, outer, prefix);
  });
}

function importsOf(node: SyntaxNode): Definition[] {
  const from = (node.childForFieldName('source') ?? node.descendantsOfType('string')[0])?.text.slice(1, -1);
  if (from === undefined || /^(import|export)\s+type\s+[^,f]/.test(node.text)) return [];
  const names = node.descendantsOfType('identifier').filter((each) => each.nextSibling?.type !== 'as');
  const define = (kind: Definition['kind'], name: string, form: string): Definition => ({
    kind,
    name,
    ...linesOf(node),
    decorators: '',
    steps: [{ line: firstLine(node), form: `${from} ${form}`, nesting: '', mentions: [] }],
  });
  if (node.type === 'export_statement') return [];
  if (!node.namedChildren.some(({ type }) => type.endsWith('clause'))) return [define('code', from, '')];
  return names
    .filter((each) => each.parent?.firstChild?.type !== 'type')
    .map((each) =>
      define('import', each.text, each.parent?.type === 'import_specifier' ? each.parent.text : `${each.parent?.type}`),
    );
}

const exportOf = (member: SyntaxNode, prefix: string): Definition[] =>
  /^(comment|shorthand_property_identifier)$/.test(member.type) ? [] : partsOf(member, member, prefix);

/** The named functions and classes in a statement, and what remains of it without them. */
function partsOf(node: SyntaxNode, whole: SyntaxNode, prefix: string): Definition[] {
  const found: Definition[] = [];
  const taken = new Set<number>();
  const search = (each: SyntaxNode, scope: string): void => {
    const isClass = each.isNamed && classTypes.test(each.type);
    const naming = isClass || isFunction(each) || each.type === 'object' ? namingOf(each) : undefined;
    const name = naming?.titled ? naming.name : naming && !naming.anonymous ? dotted(scope, naming.name) : scope;
    const body = each.childForFieldName('body');
    const isWhole = each.id === node.id || naming?.whole.id === node.id;
    if (isClass) found.push(...classOf(each, name, isWhole ? whole : each));
    else if (!isFunction(each)) for (const child of each.namedChildren) search(child, name);
    else if (isModuleWrapper(each) && body) found.push(...blockOf(body, prefix));
    else if (naming?.anonymous && !naming.titled) return;
    else found.push(functionOf(each, name, isWhole ? whole : (naming?.whole ?? each)));
    if (isClass || isFunction(each)) taken.add(each.id);
  };
  search(node, prefix);
  const value = node.childForFieldName('value') ?? node.childForFieldName('right') ?? node;
  if (taken.has(value.id)) return found;
  const steps = stepsOf(node, '', taken);
  const target = /^(variable_declarator|enum_declaration|pair|(public_)?field_definition|assignment_expression)$/.test(
    node.type,
  )
    ? (['name', 'key', 'property', 'left'].map((field) => node.childForFieldName(field)).find(Boolean) ?? undefined)
    : undefined;
  const names = target?.type.endsWith('pattern')
    ? target.descendantsOfType(['identifier', 'shorthand_property_identifier_pattern']).map(({ text }) => text)
    : [target?.text ?? steps[0]?.mentions[0] ?? ''];
  const kind = !target ? 'code' : /^require\(/.test(value.text) ? 'import' : 'value';
  // Each name of a destructured import stands by itself, so that importing one more changes no other.
  const own = kind === 'import' ? steps.map((step) => ({ ...step, form: formOf(value), mentions: [] })) : steps;
  return [
    ...names.map(
      (name): Definition => ({ kind, name: dotted(prefix, name), ...linesOf(whole), steps: own, decorators: '' }),
    ),
    ...found,
  ];
}

/** A function that is called where it is written, or that is handed to such a one, holds a module of its own. */
export function isModuleWrapper(node: SyntaxNode): boolean {
  const passes = /^(parenthesized_expression|member_expression|arguments)$/;
  let call = node.parent;
  while (call && passes.test(call.type)) call = call.parent;
  const callee = call?.type === 'call_expression' ? call.childForFieldName('function') : undefined;
  const isInvoked =
    callee && (callee.text === 'define' || /^\(*\s*(async\s*)?(function\b|\(\w*\)\s*=>)/.test(callee.text));
  return Boolean(isInvoked) && node.childForFieldName('body')?.type === 'statement_block';
}

function classOf(node: SyntaxNode, name: string, whole: SyntaxNode): Definition[] {
  const body = node.childForFieldName('body');
  const decorators = [...new Set([whole, node])].flatMap(decoratorsIn).join();
  const steps = stepsOf(node, '', new Set([body?.id ?? -1]));
  const header: Definition = {
    kind: 'class',
    name,
    startLine: firstLine(whole),
    endLine: firstLine(body ?? node),
    steps,
    decorators,
  };
  const members = body?.namedChildren.filter((each) => !isErased(each) && each.type !== 'decorator') ?? [];
  // A field with no value says something to the compiler alone.
  const isBare = (each: SyntaxNode) => each.type.endsWith('field_definition') && !each.childForFieldName('value');
  return [header, ...members.filter((each) => !isBare(each)).flatMap((each) => partsOf(each, each, name))];
}

const decoratorsIn = (node: SyntaxNode) => node.namedChildren.filter(({ type }) => type === 'decorator').map(formOf);

function functionOf(node: SyntaxNode, name: string, whole: SyntaxNode): Definition {
  const before: SyntaxNode[] = [];
  for (let at = whole.previousNamedSibling; at?.type === 'decorator'; at = at.previousNamedSibling) before.unshift(at);
  const decorators = [...before, ...whole.namedChildren.filter(({ type }) => type === 'decorator')];
  return {
    kind: 'function',
    name,
    startLine: firstLine(before[0] ?? whole),
    endLine: lastLine(whole),
    privateSignature: /^[\w$]+$|\.#/.test(name) || /^private\b/.test(node.text) ? signatureOf(node) : undefined,
    steps: stepsOfFunction(node),
    decorators: decorators.map(formOf).join(),
    annotations: decorators.length > 0 ? node.childForFieldName('parameters')?.text.replace(/\s/g, '') : undefined,
    around: decorators.flatMap((each) => each.descendantsOfType('identifier').map(({ text }) => text)),
  };
}

function signatureOf(node: SyntaxNode): string {
  const parameters = node.childForFieldName('parameters')?.namedChildren.filter(({ type }) => type !== 'comment');
  return `(${parameters?.map(({ text }) => /^[{[.]?/.exec(text)?.[0] || '_').join() ?? '_'})`;
}
