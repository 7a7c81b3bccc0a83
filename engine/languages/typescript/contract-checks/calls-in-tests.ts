import { firstLine, lastLine, type SyntaxNode } from '../../../syntax/grammar';
import type { CallInTest, TestFile } from '../../contract-checks';
import { repeatable, standsAlone, withStatementAfter } from '../../test-homes';
import { frameworkImports, inStyle } from '../test-writer/add-test';
import { assertion } from '../test-writer/assertions';
import { importLines, lineForImports } from '../test-writer/imports';
import { testStyleOf } from '../test-writer/test-style';
import { Modules } from './module-names';

const acting = [
  'call_expression',
  'new_expression',
  'await_expression',
  'arrow_function',
  'function_expression',
  'assignment_expression',
  'update_expression',
  'object',
];

export async function scriptCallsIn(test: TestFile): Promise<CallInTest[]> {
  const modules = await Modules.of(test.workspace);
  const originsOf = (dotted: string): CallInTest['origins'] => {
    const names = dotted.split('.');
    // The first name is the function or its class, or else the module that holds it.
    return [1, 2].flatMap((count) => {
      const found = modules.declarationOf(names.slice(0, count).join('.'), test.path);
      return found && count <= names.length ? [{ ...found, name: [found.name, ...names.slice(count)].join('.') }] : [];
    });
  };
  return modules.read(test.text, (root) => {
    const givings = root.descendantsOfType(['variable_declarator', 'assignment_expression']);
    return givings.flatMap((node): CallInTest[] => {
      const [[variable, value], statement] = [sidesOf(node), node.parent];
      const isAwaited = value?.type === 'await_expression';
      const call = isAwaited ? value.firstNamedChild : value;
      const callee = call?.type === 'call_expression' ? (call.childForFieldName('function')?.text ?? '') : '';
      const given = call?.childForFieldName('arguments')?.namedChildren.filter(({ type }) => type !== 'comment') ?? [];
      if (variable?.type !== 'identifier' || !statement || statement.hasError || !/^[\w$.]+$/.test(callee)) return [];
      if (!standsAlone(statement, test.text) || given.some(({ type }) => type === 'spread_element')) return [];
      const receiver = callee.split('.').slice(0, -1).join('.');
      const latest = givings.findLast(
        (each) => each.startIndex < node.startIndex && sidesOf(each)[0]?.text === receiver,
      );
      const type = latest && sidesOf(latest)[1]?.childForFieldName('constructor')?.text;
      return [
        {
          startLine: firstLine(statement),
          endLine: lastLine(statement),
          isAwaited,
          origins: originsOf(type ? type + callee.slice(receiver.length) : callee),
          arguments: given.map((each) => ({ text: repeatable(each, acting) })),
          bindings: { result: variable.text, ...(type && { receiver }) },
        },
      ];
    });
  });
}

export async function assertInScript(test: TestFile, call: CallInTest, condition: string) {
  const style = testStyleOf({ ...test, testFiles: [] }, test.path);
  const statement = inStyle(assertion(style, condition), style);
  const lines = withStatementAfter(test.text, call, statement).split('\n');
  (await Modules.of(test.workspace)).read(test.text, (root) => {
    lines.splice(lineForImports(root), 0, ...importLines(root, test.path, frameworkImports(style, [statement]), style));
  });
  return { statement, text: lines.join('\n') };
}

const sidesOf = (node: SyntaxNode) =>
  (node.type === 'variable_declarator' ? ['name', 'value'] : ['left', 'right']).map((field) =>
    node.childForFieldName(field),
  );
