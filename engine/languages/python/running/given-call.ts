import { loadGrammar, type SyntaxNode } from '../../../syntax/grammar';
import { callerName, type GivenCall, namingParts, type WriteCaller } from '../../given-calls';

export const readCall = async (code: string): Promise<GivenCall | undefined> =>
  (await loadGrammar('python')).read(code, (root) => {
    const statements = root.namedChildren.filter(({ type }) => type !== 'comment');
    const last = statements.pop();
    const value = last?.type === 'expression_statement' && (last.namedChildCount > 1 ? last : last.firstNamedChild);
    if (root.hasError || !value || /assignment$/.test(value.type)) return undefined;
    const made = (value.type === 'await' && value.firstNamedChild) || value;
    const list = made.type === 'call' ? made.childForFieldName('arguments') : undefined;
    const given = (list?.type === 'argument_list' ? list.namedChildren : [])
      .filter(({ type }) => !/_splat$|^comment$/.test(type))
      .map((each) => (each.type === 'keyword_argument' && each.childForFieldName('value')) || each);
    return {
      ...namingParts(made, list && made.childForFieldName('function')?.childForFieldName('object'), given),
      before: statements.flatMap(linesOf),
      awaits: made !== value,
    };
  });

/** A string of several lines stays in one piece, so that indenting the others does not change it. */
function linesOf(statement: SyntaxNode): string[] {
  const strings = statement.descendantsOfType('string');
  const isInString = (at: number) => strings.some(({ startIndex, endIndex }) => startIndex < at && at < endIndex);
  return statement.text
    .replace(/\n/g, (end, at: number) => (isInString(statement.startIndex + at) ? end : '\0'))
    .split('\0');
}

export const writeCaller: WriteCaller = async (code) => {
  const call = await readCall(code);
  if (!call) return undefined;
  const { before, parts, withNames, awaits } = call;
  return [
    `${/\bawait\b/.test(code) ? 'async ' : ''}def ${callerName}():`,
    ...parts.map(({ name }) => `global ${name}`),
    ...before,
    ...parts.map(({ name, source }) => `${name} = (${source})`),
    `return ${awaits ? 'await ' : ''}${withNames}`,
  ].join('\n    ');
};
