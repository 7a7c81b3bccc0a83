import type { SyntaxNode } from '../../syntax/grammar';
import {
  always,
  anyMethod,
  leastOpened,
  type Outermost,
  type TopLevel,
  type TopStatement,
  wordsIn,
} from '../top-level';
import { isModuleWrapper } from './definitions';
import { functionTypes } from './outline';
import type { ReadTree } from './parse';

/** `this`, other than before a plain member. */
const looseReceiver = /\bthis\b(?![?!]?\.(?!constructor\b|__proto__)[#\w$])/;
/** Methods that the runtime calls by itself. */
const protocols = /^(constructor|toString|toJSON|valueOf|then|next|return|throw)$/;
const namedExport = /\b(?:module\.)?exports\.(?=[\w$])/g;
/** A comment that declares something for the whole file. */
const declaringComment = /@(typedef|callback|import|jsx)|\/\*\s*globals?\s|\/\/\/\s*<reference/;

export const typescriptTopLevel = (read: ReadTree): TopLevel => ({
  read: (text) => read(text, (root) => statementsOf(root, text, 0)),
  // `exports.a` reads one export, where `exports` alone may read any.
  mentions: (code) => [...wordsIn(code.replace(namedExport, '')), ...(looseReceiver.test(code) ? [anyMethod] : [])],
  filler: ';',
});

function statementsOf(block: SyntaxNode, text: string, from: number): Outermost[] {
  const isBroken = block.isError;
  let start = from;
  return block.namedChildren
    .filter(({ type }) => type !== 'comment')
    .map((node) => {
      const hasError = isBroken || node.hasError;
      const parts = partsOf(node, text, start, hasError);
      start = node.endIndex;
      return { parts, hasError };
    });
}

function partsOf(node: SyntaxNode, text: string, start: number, hasError: boolean): TopStatement[] {
  const { type, endIndex: end } = node;
  const inner = (type === 'export_statement' && node.childForFieldName('declaration')) || node;
  const value = inner.type === 'expression_statement' ? (inner.firstNamedChild ?? inner) : inner;
  const sort = `${type} ${value.type} ${/^(module\.)?exports\b/.test(text.slice(node.startIndex, end))}`;
  const body = end - start > leastOpened ? wrappedModule(node) : undefined;
  if (!body) {
    const isNeeded =
      hasError ||
      /^(import_statement|hash_bang_line|ambient_declaration|string)$/.test(value.type) ||
      declaringComment.test(text.slice(start, end));
    const whole = { start, end, names: namesOf(value), sort, isNeeded };
    return (!isNeeded && (membersOf(node, value, whole) ?? entriesOf(value, whole))) || [whole];
  }
  // Whoever reads what the wrapper gives needs all that is in it.
  const names = givenBy(value);
  const inside = statementsOf(body, text, body.startIndex + 1).flatMap(({ parts }) => parts);
  return [
    { start, end: body.startIndex + 1, names, sort, isNeeded: true },
    ...inside.map((each) => ({ ...each, names: [...each.names, ...names] })),
    { start: inside.at(-1)?.end ?? body.startIndex + 1, end, names, sort, isNeeded: true },
  ];
}

/** A base class or a decorator could call any method, so only a class with neither is cut up. */
function membersOf(outer: SyntaxNode, node: SyntaxNode, whole: TopStatement): TopStatement[] | undefined {
  const body =
    node.type === 'class_declaration' && whole.end - whole.start > leastOpened && node.childForFieldName('body');
  if (!body || /@|\bextends\b/.test(outer.text.slice(0, body.startIndex - outer.startIndex))) return undefined;
  const members = body.namedChildren.filter(({ type }) => type !== 'comment');
  if (members.some(({ text }) => text.startsWith('@'))) return undefined;
  let start = body.startIndex + 1;
  const head = { ...whole, end: start, isNeeded: true };
  const parts = members.map(({ type, endIndex: end, text }): TopStatement => {
    const name = /^(?:(?:public|private|protected|static|async)\s+)*\*?\s*#?([\w$]+)\s*[(<]/.exec(text)?.[1];
    const isPlain = type === 'method_definition' && name && !protocols.test(name);
    const names = isPlain ? [name, anyMethod, ...whole.names] : [always];
    const part = { start, end, names, sort: `member ${type}`, isNeeded: false };
    start = end;
    return part;
  });
  return [head, ...parts, { ...head, start, end: whole.end }];
}

/** The entries of a large object that a statement declares or exports, as a table of handlers is. */
function entriesOf(node: SyntaxNode, whole: TopStatement): TopStatement[] | undefined {
  const holder =
    /^(lexical|variable)_declaration$/.test(node.type) && node.namedChildCount === 1 ? node.firstNamedChild : node;
  const object = holder?.childForFieldName('value') ?? holder?.childForFieldName('right');
  if (object?.type !== 'object' || whole.end - whole.start <= leastOpened) return undefined;
  let start = object.startIndex + 1;
  const head = { ...whole, end: start, isNeeded: true };
  const children = object.children.filter(({ type }) => type !== 'comment');
  const parts = children.flatMap((entry, at): TopStatement[] => {
    if (!entry.isNamed) return [];
    const next = children[at + 1];
    const end = next?.type === ',' ? next.endIndex : entry.endIndex;
    const key = entry.childForFieldName('name') ?? entry.childForFieldName('key');
    const isPlain = key?.type === 'property_identifier' && !protocols.test(key.text);
    const names = isPlain ? [key.text, anyMethod, ...whole.names] : [always];
    const part = { start, end, names, sort: `entry ${entry.type}`, isNeeded: false, isEntry: true };
    start = end;
    return [part];
  });
  return [head, ...parts, { ...head, start, end: whole.end }];
}

/** The body of the wrapper that makes up the bulk of a statement. */
function wrappedModule(statement: SyntaxNode): SyntaxNode | undefined {
  const middle = (statement.startIndex + statement.endIndex) / 2;
  const holdsMiddle = (node: SyntaxNode) => node.startIndex <= middle && middle < node.endIndex;
  let node: SyntaxNode | undefined = statement;
  while (node && !functionTypes.includes(node.type) && !/class|object|block/.test(node.type)) {
    node = node.namedChildren.find(holdsMiddle);
  }
  const isWrapper = node && functionTypes.includes(node.type) && isModuleWrapper(node);
  return (isWrapper && node?.childForFieldName('body')) || undefined;
}

/** The names that are declared or assigned outside any function. */
function givenBy(node: SyntaxNode): string[] {
  if (functionTypes.includes(node.type)) return [];
  const target = node.childForFieldName(node.type === 'variable_declarator' ? 'name' : 'left');
  const words = wordsIn(target?.text ?? '');
  const isMember = /^(member|subscript)_expression$/.test(target?.type ?? '') && !words.includes('exports');
  return [...(isMember ? words.slice(0, 1) : words), ...node.namedChildren.flatMap(givenBy)];
}

function namesOf(node: SyntaxNode): string[] {
  if (/^(lexical|variable)_declaration$/.test(node.type)) {
    return node.namedChildren.flatMap((each) => wordsIn(each.childForFieldName('name')?.text ?? ''));
  }
  const declared = /(_declaration|_signature|module)$/.test(node.type) && node.childForFieldName('name');
  if (declared) return wordsIn(declared.text);
  if (node.type === 'assignment_expression') return givenBy(node);
  if (node.type === 'export_statement')
    return wordsIn(node.childForFieldName('value')?.childForFieldName('name')?.text ?? '');
  return node.type === 'return_statement' ? [] : wordsIn(node.text);
}
