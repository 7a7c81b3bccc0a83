import { loadGrammar } from '../../../syntax/grammar';
import { readText } from '../../../workspace/workspace';
import { readFlow } from '../../flow/read-flow';
import type { Syntax } from '../../language';
import { aroundStatements } from './add-member';
import { definitionsOf } from './definitions';
import { reportingAt } from './evaluating';
import { javaFlow } from './flow-rules';
import { packageOf } from './header';
import { javaLinking } from './linking';
import { mutationsOf } from './mutations';
import { constantCallsOf, functionsOf, literalsOf, statementAt } from './outline';

export async function loadJavaSyntax(): Promise<Syntax> {
  const grammar = await loadGrammar('java');
  return {
    moduleName: (path) => packageOf(readText(path) ?? ''),
    functions: (text) => grammar.read(text, functionsOf),
    definitions: (text) => grammar.read(text, definitionsOf),
    linking: javaLinking(grammar),
    statementAt: (text, line) => grammar.read(text, (root) => statementAt(root, line)),
    aroundStatements: (text) => aroundStatements(grammar, text),
    reportingAt: (text, line, expression) => reportingAt(grammar, text, line, expression),
    mutations: (text, span) => grammar.read(text, (root) => mutationsOf(grammar, root, span)),
    flow: (text) => grammar.read(text, (root) => readFlow(root, javaFlow)),
    literals: (text) => grammar.read(text, literalsOf),
    constantCalls: (text) => grammar.read(text, constantCallsOf),
  };
}
