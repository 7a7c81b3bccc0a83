import type { Grammar } from '../../../syntax/grammar';
import { aroundNewMember } from '../syntax/add-member';
import { isCode, nameOf } from '../syntax/pieces';
import { trace } from './insertions';

export const callerName = 'call$';

/** The file with a static method in its first class that runs the user's code: as one that gives a value, and as one that gives none. */
export function withCaller(grammar: Grammar, text: string, code: string): string[] {
  const { earlier, last, held } = grammar.read(`${code.replace(/;?\s*$/, '')};`, (root) => {
    const statements = root.namedChildren
      .filter(isCode)
      .map((node) => ({ node, text: node.text.replace(/\s*\n\s*/g, ' ') }));
    const names = statements.flatMap(({ node }) => node.childrenForFieldName('declarator').map(nameOf));
    return {
      earlier: statements.slice(0, -1).map((each) => each.text),
      last: statements.at(-1)?.text ?? code,
      held: names,
    };
  });
  const [before, after] = aroundNewMember(grammar, text);
  const setup = [...earlier, ...held.map((name) => `${trace}.hold("${name}", ${name});`)].join(' ');
  return [
    `Object ${callerName}() throws Throwable { ${setup} return ${last} }`,
    `void ${callerName}() throws Throwable { ${setup} ${last} }`,
  ].map((method) => `${before} static ${method} ${after}`);
}
