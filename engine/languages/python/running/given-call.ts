import { loadGrammar, type SyntaxNode } from '../../../syntax/grammar';
import { callerName, keepingParts, type WriteCaller } from '../../given-calls';

export const writeCaller: WriteCaller = async (code) =>
  (await loadGrammar('python')).read(code, (root) => {
    const statements = root.namedChildren.filter(({ type }) => type !== 'comment');
    const last = statements.pop();
    const value = last?.type === 'expression_statement' ? last.firstNamedChild : undefined;
    if (root.hasError || !last || !value || /assignment$/.test(value.type)) return undefined;
    const call = value.type === 'await' ? value.firstNamedChild : value;
    const isCall = call?.type === 'call' && last.namedChildCount === 1;
    const { text, names } = isCall ? keepingParts(call, partsOf(call), ':=') : { text: last.text, names: [] };
    const body = [
      ...names.map((name) => `global ${name}`),
      ...statements.map(indented),
      `return ${isCall && value.type === 'await' ? 'await ' : ''}${text}`,
    ];
    const head = `${root.descendantsOfType('await').length > 0 ? 'async ' : ''}def ${callerName}():`;
    return [head, ...body].join('\n    ');
  });

/** The lines inside a string stay as they are. */
function indented(statement: SyntaxNode): string {
  const strings = statement.descendantsOfType('string');
  const isInString = (at: number) => strings.some(({ startIndex, endIndex }) => startIndex < at && at < endIndex);
  return statement.text.replace(/\n/g, (end, at: number) => (isInString(statement.startIndex + at) ? end : '\n    '));
}

function partsOf(call: SyntaxNode) {
  const list = call.childForFieldName('arguments');
  const given = (list?.type === 'argument_list' ? list.namedChildren : [])
    .filter(({ type }) => !/_splat$|^comment$/.test(type))
    .map((each) => (each.type === 'keyword_argument' && each.childForFieldName('value')) || each);
  return { receiver: call.childForFieldName('function')?.childForFieldName('object'), given };
}
