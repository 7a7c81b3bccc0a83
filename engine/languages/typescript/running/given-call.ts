import { callerName, type GivenCall, namingParts, type WriteCaller } from '../../given-calls';
import { loadReader } from '../parse';

export const readCall = async (code: string): Promise<GivenCall | undefined> =>
  (await loadReader())(code, (root) => {
    const statements = root.namedChildren.filter(({ type }) => type !== 'comment');
    const last = statements.pop();
    const value = last?.type === 'expression_statement' && last.firstNamedChild;
    if (root.hasError || !value) return undefined;
    const made = (value.type === 'await_expression' && value.firstNamedChild) || value;
    const list = /^(call|new)_expression$/.test(made.type) ? made.childForFieldName('arguments') : undefined;
    const given = (list?.type === 'arguments' ? list.namedChildren : []).filter(
      ({ type }) => type !== 'spread_element' && type !== 'comment',
    );
    return {
      ...namingParts(made, list && made.childForFieldName('function')?.childForFieldName('object'), given),
      before: statements.map(({ text }) => text.replace(/;?$/, ';')),
      awaits: made !== value,
    };
  });

export const writeCaller: WriteCaller = async (code) => {
  const call = await readCall(code);
  if (!call) return undefined;
  const { before, parts, withNames } = call;
  return [
    ';',
    ...parts.map(({ name }) => `let ${name};`),
    `${/\bawait\b/.test(code) ? 'async ' : ''}function ${callerName}() {`,
    ...before,
    ...parts.map(({ name, source }) => `${name} = ${source};`),
    `return (${withNames});`,
    '}',
  ].join('\n');
};
