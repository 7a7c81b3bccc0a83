import { firstLine, lastLine, type SyntaxNode } from '../../syntax/grammar';
import { assignmentOf, type Definition, type Step } from '../definitions';

const layout = new Set(['comment', 'line_continuation', ',', '(', ')', ';', 'block', 'type', '->', ':']);
const sameAs: Record<string, string> = {
  expression_list: 'tuple',
  pattern_list: 'tuple_pattern',
  typed_default_parameter: 'default_parameter',
};
/** Python's own decorators do nothing with annotations. */
const ofTheLanguage =
  /^@(\w+\.)?((static|class|abstract)method|(cached_)?property|[sg]etter|deleter|(lru_)?cache|wraps|(async)?contextmanager|override|final)\b/;
const isClause = (node: SyntaxNode) => /^(elif|else|except|except_group|finally|case)_clause$/.test(node.type);
const opensBlock = (node: SyntaxNode) => node.children.some(({ type }) => type === 'block');
const unwrapped = (node: SyntaxNode) => (node.type === 'expression_statement' ? (node.firstNamedChild ?? node) : node);
const isInert = (node: SyntaxNode) =>
  ['comment', 'string', 'line_continuation'].includes(unwrapped(node).type) &&
  !unwrapped(node).children.some(({ type }) => type === 'interpolation');

export function definitionsOf(block: SyntaxNode, prefix = '', conditions = ''): Definition[] {
  return block.namedChildren.flatMap((outer): Definition[] => {
    const node = outer.childForFieldName('definition') ?? outer;
    if (isInert(node) || node.type === 'pass_statement') return [];
    const decorators = node === outer ? [] : outer.namedChildren.filter(({ type }) => type === 'decorator');
    // Such a signature is for type checkers, and the function that follows replaces it.
    if (decorators.some(({ text }) => /^@(\w+\.)?overload\b/.test(text))) return [];
    const place = { startLine: firstLine(outer), endLine: lastLine(outer), decorators: decorators.map(formOf).join() };
    const name = prefix + (node.childForFieldName('name')?.text ?? '');
    if (node.type === 'function_definition') {
      return [{ kind: 'function', name, ...place, steps: stepsOf(node, ''), ...aroundFunction(node, decorators) }];
    }
    const step = stepOf(node, conditions);
    if (node.type === 'class_definition') {
      const body = node.childForFieldName('body');
      const header: Definition = { kind: 'class', name, ...place, endLine: step.line, steps: [step] };
      if (decorators.length > 0 || node.childForFieldName('superclasses')) header.around = namesIn(decorators);
      return [header, ...(body ? definitionsOf(body, `${name}.`) : [])];
    }
    if (opensBlock(node)) {
      const inner = conditions + step.form;
      return node.namedChildren.flatMap((child) => {
        if (child.type === 'block') return definitionsOf(child, prefix, inner);
        const body = isClause(child) && child.children.find(({ type }) => type === 'block');
        return body ? definitionsOf(body, prefix, inner + formOf(child)) : [];
      });
    }
    if (/import/.test(node.type)) {
      const from = node.childForFieldName('module_name')?.text ?? '';
      return node.childrenForFieldName('name').map((each) => {
        const bound = each.childForFieldName('alias')?.text ?? each.text.split('.')[0];
        const steps = [{ ...step, form: `${from} ${formOf(each)}`, mentions: [] }];
        return { kind: 'import', name: prefix + bound, ...place, steps };
      });
    }
    const target = unwrapped(node).type === 'assignment' ? unwrapped(node).childForFieldName('left') : null;
    // Dataclasses and their like act on a field's annotation.
    if (prefix) step.form += unwrapped(node).childForFieldName('type')?.text.replace(/\s/g, '') ?? '';
    const around = prefix ? namesIn(node.descendantsOfType('type')) : undefined;
    if (target?.type === 'identifier')
      return [{ kind: 'value', name: prefix + target.text, ...place, steps: [step], around }];
    const names = target && /pattern/.test(target.type) ? target.namedChildren.map(({ text }) => text) : [];
    if (names.length > 0) return names.map((each) => ({ kind: 'value', name: prefix + each, ...place, steps: [step] }));
    return [{ kind: 'code', name: prefix + (step.mentions[0] ?? ''), ...place, steps: [step] }];
  });
}

const namesIn = (nodes: SyntaxNode[]) =>
  nodes.flatMap((node) => node.descendantsOfType('identifier').map(({ text }) => text));

function aroundFunction(node: SyntaxNode, decorators: SyntaxNode[]): Pick<Definition, 'annotations' | 'around'> {
  if (decorators.every(({ text }) => ofTheLanguage.test(text))) return { around: namesIn(decorators) };
  const parameters = node.childForFieldName('parameters')?.namedChildren ?? [];
  const types = [...parameters.map((each) => each.childForFieldName('type')), node.childForFieldName('return_type')];
  return {
    annotations: types.map((each) => each?.text.replace(/\s/g, '')).join(),
    around: namesIn([...decorators, ...types.filter((each) => each !== null)]),
  };
}

/** A clause such as `except` is no statement, so what it says goes with the first statement in it. */
function stepsOf(node: SyntaxNode, nesting: string, clause?: Step): Step[] {
  if (node.type === 'decorated_definition') {
    return stepsOf(node.childForFieldName('definition') ?? node.lastChild ?? node, nesting, stepOf(node, nesting));
  }
  const own = stepOf(node, nesting);
  const isStatement = !isClause(node) || node.type === 'elif_clause';
  const step = clause ? { ...own, form: clause.form + own.form, mentions: [...clause.mentions, ...own.mentions] } : own;
  const says = isStatement || /^(else|finally)/.test(node.type) ? undefined : step;
  const inside = node.namedChildren.flatMap((child) => {
    if (isClause(child)) return stepsOf(child, nesting);
    const statements = child.type === 'block' ? child.namedChildren.filter((each) => !isInert(each)) : [];
    // A `pass` matters only as all that a branch does.
    const isBranch = statements.length === 1 && node.type !== 'function_definition';
    return statements
      .filter(({ type }) => isBranch || type !== 'pass_statement')
      .flatMap((each, at) => stepsOf(each, `${nesting}/${node.type}`, at === 0 ? says : undefined));
  });
  return isStatement ? [step, ...inside] : inside;
}

function stepOf(node: SyntaxNode, nesting: string): Step {
  const mentions = new Set<string>();
  const isHeader = node.type === 'function_definition' && nesting === '';
  const skipped = isHeader ? node.childForFieldName('name') : node.childForFieldName('definition');
  const form = spell(node, mentions, skipped?.id);
  const own = unwrapped(node);
  const [target, value] = own.type.endsWith('assignment')
    ? ['left', 'right'].map((each) => own.childForFieldName(each))
    : [];
  const assigns = assignmentOf(target, value, own.type === 'augmented_assignment');
  return { line: firstLine(node), form, nesting, mentions: [...mentions], assigns };
}

const formOf = (node: SyntaxNode): string => spell(node, new Set());

function spell(node: SyntaxNode, mentions: Set<string>, skipped?: number): string {
  const { type } = node;
  if (type === 'identifier') mentions.add(node.text);
  if (type === 'string_start' || type === 'string_end') return node.text.replace(/['"u]/gi, '').toLowerCase();
  if (type === 'string_content' || type === 'format_specifier' || node.childCount === 0) {
    return JSON.stringify(node.text);
  }
  const parts = node.children
    // `a[1,]` is not `a[1]`, and `a[1:]` is not `a[:1]`.
    .filter((child) => !layout.has(child.type) || (child.type !== 'comment' && /^(subscript|slice)$/.test(type)))
    .filter((child) => !isClause(child) && child.id !== skipped)
    .map((child) => spell(child, mentions));
  if (type === 'parenthesized_expression' || type === 'typed_parameter') return parts.join(' ');
  // `f'{a = }'` prints its own layout.
  const printed = type === 'interpolation' && parts.includes('"="') ? node.text : '';
  return `${sameAs[type] ?? type}(${parts.join(' ')}${printed})`;
}
