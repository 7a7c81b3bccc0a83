import { dirname, join } from 'node:path';
import { firstLine, lastLine, loadGrammar, type SyntaxNode } from '../../../syntax/grammar';
import { foldersUpFrom } from '../../../workspace/paths';
import type { CallInTest, TestFile } from '../../contract-checks';
import { repeatable, standsAlone, withStatementAfter } from '../../test-homes';
import { assertion } from '../test-writer/style';

const dottedName = /^[\p{L}_][\p{L}\d_]*(\.[\p{L}_][\p{L}\d_]*)*$/u;
const acting = ['call', 'await', 'named_expression', 'generator_expression', 'lambda'];

export async function pythonCallsIn(test: TestFile): Promise<CallInTest[]> {
  return (await loadGrammar('python')).read(test.text, (root) => {
    const assignments = root.descendantsOfType('assignment');
    const imports = importsIn(root);
    return assignments.flatMap((node): CallInTest[] => {
      const [left, right, statement] = [node.childForFieldName('left'), node.childForFieldName('right'), node.parent];
      const call = right?.type === 'await' ? right.firstNamedChild : right;
      const callee = call?.type === 'call' ? (call.childForFieldName('function')?.text ?? '') : '';
      const given = call?.childForFieldName('arguments')?.namedChildren.filter(({ type }) => type !== 'comment') ?? [];
      if (!left || !statement || node.hasError || !dottedName.test(left.text) || !dottedName.test(callee)) return [];
      if (!standsAlone(statement, test.text) || given.some(({ type }) => /splat/.test(type))) return [];
      const receiver = callee.split('.').slice(0, -1).join('.');
      const type = typeOf(receiver, node, assignments);
      const [first = '', ...rest] = (type ? type + callee.slice(receiver.length) : callee).split('.');
      const imported = imports.get(first);
      return [
        {
          startLine: firstLine(statement),
          endLine: lastLine(statement),
          isAwaited: right?.type === 'await',
          origins: imported ? originsOf([imported, ...rest].join('.'), test) : [],
          arguments: given.map((each) => {
            const value = each.type === 'keyword_argument' ? each.childForFieldName('value') : each;
            const keyword = each.type === 'keyword_argument' ? each.childForFieldName('name')?.text : undefined;
            return { keyword, text: value ? repeatable(value, acting) : undefined };
          }),
          bindings: { result: left.text, ...(type && { receiver }) },
        },
      ];
    });
  });
}

export async function assertInPython({ text }: TestFile, call: CallInTest, condition: string) {
  const isInTestCase = (await loadGrammar('python')).read(text, (root) =>
    root
      .descendantsOfType('class_definition')
      .filter((node) => firstLine(node) < call.startLine && call.endLine <= lastLine(node))
      .some((node) => /TestCase\b/.test(node.childForFieldName('superclasses')?.text ?? '')),
  );
  const statement = assertion(isInTestCase ? 'unittest' : 'pytest', condition);
  return { statement, text: withStatementAfter(text, call, statement) };
}

/** The full dotted name that each imported name stands for. */
function importsIn(root: SyntaxNode): Map<string, string> {
  const entries = root.descendantsOfType(['import_statement', 'import_from_statement']).flatMap((node) => {
    const from = node.childForFieldName('module_name')?.text.replace(/[^.]$/, '$&.') ?? '';
    return node.childrenForFieldName('name').map((each): [string, string] => {
      const name = each.childForFieldName('name')?.text ?? each.text;
      const bound = name.split('.')[0] ?? name;
      const alias = each.childForFieldName('alias')?.text;
      return alias ? [alias, from + name] : [bound, from + bound];
    });
  });
  return new Map(entries);
}

/** Any leading part of the name may be the module. */
function originsOf(dotted: string, { workspace, path }: TestFile): CallInTest['origins'] {
  const dots = /^\.*/.exec(dotted)?.[0].length ?? 0;
  const names = dotted.slice(dots).split('.');
  const folders = foldersUpFrom(dirname(path), workspace.root);
  const roots = dots > 0 ? folders.slice(dots - 1, dots) : [...folders, join(workspace.project, 'src')];
  return names
    .map((_, at) => at)
    .reverse()
    .slice(0, -1)
    .flatMap((at) =>
      roots
        .map((root) => join(root, ...names.slice(0, at)))
        .flatMap((base) => [`${base}.py`, join(base, '__init__.py')])
        .map((file) => ({ path: file, name: names.slice(at).join('.') })),
    );
}

/** The class whose instance was last given to a variable before this place, in the same function or on `self`. */
function typeOf(variable: string, place: SyntaxNode, assignments: SyntaxNode[]): string | undefined {
  const scopeOf = (node: SyntaxNode | null): number | undefined =>
    !node || node.type === 'function_definition' ? node?.id : scopeOf(node.parent);
  const latest = assignments.findLast(
    (each) =>
      each.startIndex < place.startIndex &&
      each.childForFieldName('left')?.text === variable &&
      (variable.includes('.') || [undefined, scopeOf(place)].includes(scopeOf(each))),
  );
  const maker = latest?.childForFieldName('right')?.childForFieldName('function')?.text;
  return maker && /(^|\.)\p{Lu}\w*$/u.test(maker) ? maker : undefined;
}
