import { dirname, join } from 'node:path';
import { firstLine, lastLine, loadGrammar, type SyntaxNode } from '../../../syntax/grammar';
import { foldersUpFrom } from '../../../workspace/paths';
import type { CallInTest, TestFile } from '../../contract-checks';
import { repeatable, standsAlone, withStatementAfter } from '../../test-homes';
import { importsOf, packageOf } from '../syntax/header';
import { addImports, junitOf, lackingImports } from '../test-writer/test-file';

const acting = [
  'method_invocation',
  'object_creation_expression',
  'lambda_expression',
  'method_reference',
  'assignment_expression',
  'update_expression',
];
const literalTypes: [RegExp, string][] = [
  [/^"/, 'String'],
  [/^'/, 'char'],
  [/^(true|false)$/, 'boolean'],
  [/^-?[\d_]+$/, 'int'],
  [/^-?[\d_]+L$/i, 'long'],
  [/^-?[\d_.]+f$/i, 'float'],
  [/^-?[\d_.]+d?$/i, 'double'],
];

export async function javaCallsIn(test: TestFile): Promise<CallInTest[]> {
  return (await loadGrammar('java')).read(test.text, (root) => {
    const declarators = root.descendantsOfType('variable_declarator');
    return declarators.flatMap((node): CallInTest[] => {
      const [call, statement] = [node.childForFieldName('value'), node.parent];
      if (call?.type !== 'method_invocation' || statement?.type !== 'local_variable_declaration') return [];
      if (statement.hasError || !standsAlone(statement, test.text)) return [];
      const [receiver, name] = ['object', 'name'].map((field) => call.childForFieldName(field)?.text);
      const typeOf = (text = '') =>
        literalTypes.find(([pattern]) => pattern.test(text))?.[1] ?? declaredType(text, node, declarators);
      const type = typeOf(receiver);
      const given = call.childForFieldName('arguments')?.namedChildren.filter((each) => !/comment/.test(each.type));
      return [
        {
          startLine: firstLine(statement),
          endLine: lastLine(statement),
          isAwaited: false,
          origins: originsOf([type ?? receiver, name].filter(Boolean).join('.'), test),
          arguments: (given ?? []).map((each) => ({ text: repeatable(each, acting), typeName: typeOf(each.text) })),
          bindings: { result: node.childForFieldName('name')?.text, ...(type && { receiver }) },
        },
      ];
    });
  });
}

export async function assertInJava(test: TestFile, call: CallInTest, condition: string) {
  const { assertions } = junitOf({ ...test, testFiles: [] }, test.text);
  const statement = `assertTrue(${condition});`;
  const lines = withStatementAfter(test.text, call, statement).split('\n');
  const imports = lackingImports(test.text, [`static ${assertions}.assertTrue`]);
  (await loadGrammar('java')).read(test.text, (root) => addImports(root, lines, imports));
  return { statement, text: lines.join('\n') };
}

/** Without type arguments. */
function declaredType(variable: string, place: SyntaxNode, declarators: SyntaxNode[]): string | undefined {
  const isInScope = ({ parent }: SyntaxNode) => {
    const block = parent?.parent;
    return block && block.startIndex <= place.startIndex && place.endIndex <= block.endIndex;
  };
  const found = declarators.findLast((each) => each.childForFieldName('name')?.text === variable && isInScope(each));
  const written = found?.parent?.childForFieldName('type')?.text;
  const type = written === 'var' ? found?.childForFieldName('value')?.childForFieldName('type')?.text : written;
  return type?.replace(/<.*>/s, '');
}

function originsOf(dotted: string, { workspace, path, text }: TestFile): CallInTest['origins'] {
  const [first = ''] = dotted.split('.');
  const imports = importsOf(text).map((each) => each.replace(/^static\s+/, ''));
  const packageName = packageOf(text);
  const fullNames = [
    ...imports.filter((each) => each.endsWith(`.${first}`)).map((each) => each + dotted.slice(first.length)),
    `${packageName}.${dotted}`,
    ...imports.filter((each) => each.endsWith('*')).map((each) => each.replace('*', dotted)),
    dotted,
  ];
  const ownRoot = foldersUpFrom(dirname(path))[packageName.split('.').filter(Boolean).length] ?? dirname(path);
  const roots = [...['src/main/java', 'src'].map((folder) => join(workspace.project, folder)), ownRoot];
  return fullNames.flatMap((fullName) => {
    const names = fullName.split('.');
    const outermost = names.findIndex((each) => /^\p{Lu}/u.test(each));
    const name = names.slice(outermost).join('.');
    return outermost < 0
      ? []
      : roots.map((root) => ({ path: `${join(root, ...names.slice(0, outermost + 1))}.java`, name }));
  });
}
