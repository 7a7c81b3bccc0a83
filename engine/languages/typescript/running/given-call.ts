import type { SyntaxNode } from '../../../syntax/grammar';
import { callerName, keepingParts, type WriteCaller } from '../../given-calls';
import { loadReader } from '../parse';

export const writeCaller: WriteCaller = async (code) =>
  (await loadReader())(code, (root) => {
    const last = root.namedChildren.findLast(({ type }) => type !== 'comment');
    const value = last?.type === 'expression_statement' ? last.firstNamedChild : undefined;
    if (root.hasError || !last || !value) return undefined;
    const call = value.type === 'await_expression' ? value.firstNamedChild : value;
    const isCall = call?.type === 'call_expression' || call?.type === 'new_expression';
    const { text, names } = isCall ? keepingParts(call, partsOf(call), '=') : { text: value.text, names: [] };
    const head = `${root.descendantsOfType('await_expression').length > 0 ? 'async ' : ''}function ${callerName}() {`;
    const variables = names.map((name) => `let ${name};`);
    return [';', ...variables, head, `${code.slice(0, last.startIndex)};`, `return (${text});`, '}'].join('\n');
  });

function partsOf(call: SyntaxNode) {
  const list = call.childForFieldName('arguments');
  const given = list?.type === 'arguments' ? list.namedChildren : [];
  return {
    receiver: call.childForFieldName('function')?.childForFieldName('object'),
    given: given.filter(({ type }) => type !== 'spread_element' && type !== 'comment'),
  };
}
