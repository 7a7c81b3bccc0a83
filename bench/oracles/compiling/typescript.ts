import ts from 'typescript';
import type { SuggestedFile, SuggestedFunction } from '../../../engine/features/oracles/suggestion';
import { conditionsOf } from '../../../engine/languages/oracle-tree';
import { scriptNotation } from '../../../engine/languages/typescript/contracts/typescript-notation';

const options: ts.CompilerOptions = {
  strict: true,
  noEmit: true,
  allowJs: true,
  skipLibCheck: true,
  types: [],

  target: ts.ScriptTarget.ES2022,
  module: ts.ModuleKind.ESNext,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
};

/** Appends a function for each suggestion to its file, and gives what the compiler objects to in those, in strict mode. */
export async function compileTypeScript(files: SuggestedFile[]): Promise<string[]> {
  const texts = new Map<string, { own: string; checks: string }>();
  for (const { path, workspace, functions } of files.filter(({ functions }) => functions.length > 0)) {
    const own = workspace.read(path) ?? '';
    const source = ts.createSourceFile(path, own, options.target ?? ts.ScriptTarget.Latest, true);
    texts.set(path, { own, checks: functions.flatMap((each) => checksOf(each, source)).join('\n') });
  }
  const host = ts.createCompilerHost(options);
  host.readFile = (path) =>
    texts.has(path) ? `${texts.get(path)?.own}\n${texts.get(path)?.checks}` : ts.sys.readFile(path);
  const program = ts.createProgram([...texts.keys()], options, host);
  return [...texts].flatMap(([path, { own }]) => {
    const file = program.getSourceFile(path);
    const all = [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];
    return all
      .filter(({ start = 0 }) => start > own.length)
      .map(
        ({ messageText, start = 0 }) =>
          `${path}: ${ts.flattenDiagnosticMessageText(messageText, ' ')} ${file?.text.slice(start, start + 60)}`,
      );
  });
}

function checksOf({ target, suggestions }: SuggestedFunction, source: ts.SourceFile): string[] {
  const isTyped = /\.[cm]?tsx?$/.test(source.fileName);
  const find = (node: ts.Node): ts.SignatureDeclaration | undefined => {
    const isHere =
      ts.isFunctionLike(node) && source.getLineAndCharacterOfPosition(node.getStart()).line >= target.startLine - 1;
    return isHere ? node : ts.forEachChild(node, find);
  };
  const node = find(source);
  const owner = node && ts.findAncestor(node, (each) => ts.isClassLike(each) || ts.isInterfaceDeclaration(each));
  const ownVariables = node?.typeParameters ?? [];
  const outer = (owner?.typeParameters ?? []).filter(({ name }) =>
    ownVariables.every((each) => each.name.text !== name.text),
  );
  const variables = [...outer, ...ownVariables].map(
    ({ name, constraint }) => name.text + (constraint ? ` extends ${constraint.getText()}` : ''),
  );
  const angled = (list: string[]) => (isTyped && list.length > 0 ? `<${list.join(', ')}>` : '');
  const typed = (name: string, text: string, optional = false) =>
    isTyped ? `${name}: (${text || 'any'})${optional ? ' | undefined' : ''}` : name;
  const receiver = `${target.owner?.name}${angled(owner?.typeParameters?.map(({ name }) => name.text) ?? [])}`;
  return suggestions.map(({ oracle, report }) => {
    const parameters = [
      ...(isTyped && !target.isStatic ? [`this: ${receiver}`] : []),
      ...target.parameters.map(({ name, type }) => typed(name, type.text, type.optional)),
      ...(report.kind === 'post' ? [typed('result', target.result.text)] : []),
    ];
    const kept = scriptNotation(isTyped).kept(conditionsOf(oracle));
    const body = `${kept.map(({ statement }) => statement).join(' ')} if (${report.expression}) return ${report.exception ?? 'true'};`;
    return `function check${report.key}$${target.startLine}${angled(variables)}(${parameters.join(', ')}) { ${body} }`;
  });
}
