import type { Grammar, SyntaxNode } from '../../syntax/grammar';
import {
  always,
  anyMethod,
  leastOpened,
  type Outermost,
  type TopLevel,
  type TopStatement,
  wordsIn,
} from '../top-level';

/** The receiver, other than as a first parameter or before a plain attribute. */
const looseReceiver = /(?<!\bdef\s+\w+\s*\(\s*)\b(self|cls)\b(?!\.(?!__\w+__)\w)|\b(__class__|super|locals)\b/;

export const pythonTopLevel = (grammar: Grammar): TopLevel => ({
  read: (text) => grammar.read(text, statementsOf),
  mentions: (code) => (looseReceiver.test(code) ? [...wordsIn(code), anyMethod] : wordsIn(code)),
  filler: '',
});

function statementsOf(root: SyntaxNode): Outermost[] {
  const nodes = root.children.filter(({ type }) => type !== 'comment');
  const isBroken = root.isError;
  let start = 0;
  return nodes.map((node, at) => {
    const { type, endIndex: end } = node;
    const hasError = isBroken || node.hasError;
    const sharesLine = [node, nodes[at - 1], nodes[at + 1]].some((each) => each?.type === ';');
    const isNeeded = hasError || sharesLine || type.includes('import');
    const part = { start, end, names: namesOf(node), sort: type, isNeeded };
    start = end;
    return { parts: (!hasError && membersOf(node, part)) || [part], hasError };
  });
}

/** A base class, a metaclass or a decorator could call any method, so only a class with none is cut up. */
function membersOf(node: SyntaxNode, whole: TopStatement): TopStatement[] | undefined {
  const body =
    node.type === 'class_definition' && whole.end - whole.start > leastOpened && node.childForFieldName('body');
  if (!body || !/^(\((object)?\))?$/.test(node.childForFieldName('superclasses')?.text ?? '')) return undefined;
  const members = body.children.filter(({ type }) => type !== 'comment');
  if (members.some(({ type }) => type === ';')) return undefined;
  let start = body.startIndex;
  const head = { ...whole, end: start, isNeeded: true };
  const parts = members.map((member, at): TopStatement => {
    const { type, endIndex: end, text } = member;
    const [, decorator, name, receiver] =
      /^(?:@(static|class)method\s+)?(?:async )?def (\w+)\(\s*(\w*)/.exec(text) ?? [];
    const isPlain = name && !/^__\w+__$/.test(name) && (decorator === 'static' || /^(self|cls)$/.test(receiver ?? ''));
    const names = isPlain ? [name, anyMethod, ...whole.names] : [always];
    const part = { start, end, names, sort: `member ${type}`, isNeeded: at === 0 };
    start = end;
    return part;
  });
  const hasOtherReceiver = members.some(({ text }) =>
    /^(?!@staticmethod)(@.*\s+)*(async )?def \w+\((?!\s*(self|cls)\b)/.test(text),
  );
  return hasOtherReceiver ? undefined : [head, ...parts, { ...head, start, end: whole.end }];
}

function namesOf(node: SyntaxNode): string[] {
  if (node.type.endsWith('_definition')) {
    return wordsIn((node.childForFieldName('definition') ?? node).childForFieldName('name')?.text ?? '');
  }
  const value = node.type === 'expression_statement' ? node.firstNamedChild : node;
  const right = value?.type === 'assignment' ? value.childForFieldName('right') : null;
  // What is only read on the right stays as it is, unless a method is called there or something more is bound.
  if (right && right.descendantsOfType(['assignment', 'named_expression', 'attribute']).length === 0) {
    return wordsIn(value?.childForFieldName('left')?.text ?? '');
  }
  const called = value?.type === 'call' ? value.childForFieldName('function') : null;
  return wordsIn((called?.type === 'identifier' ? value?.childForFieldName('arguments')?.text : node.text) ?? '');
}
