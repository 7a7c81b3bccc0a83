import { firstLine, lastLine, type SyntaxNode } from '../../../syntax/grammar';
import type { Span } from '../../observations';
import type { CompileError } from '../build/compiler';
import { field, isCode, isMethod, membersOf, nameOf, typeDeclarations } from '../syntax/pieces';
import { Guesses } from './guesses';
import { Insertions } from './insertions';
import { closing, invented, opening } from './selection';

const everydayPackages = [
  'util',
  'util.function',
  'util.stream',
  'util.regex',
  'util.concurrent',
  'math',
  'time',
  'io',
  'nio.file',
];
const isHeading = ({ type }: SyntaxNode) => /^(package|import)_declaration$/.test(type);

/** It has statements or methods outside any class. */
export const isPasted = (root: SyntaxNode): boolean =>
  !root.namedChildren.some(({ type }) => type === 'package_declaration') &&
  root.namedChildren.some(
    (each) =>
      isCode(each) &&
      !isHeading(each) &&
      !typeDeclarations.includes(each.type) &&
      !/^(ERROR|annotation_type_declaration)$/.test(each.type),
  );

/** Makes a class of it. The statements after its last method become a method of their own. The span is marked as selected. */
export function inClass(root: SyntaxNode, text: string, span: Span | undefined): string {
  const parts = root.namedChildren.filter((each) => isCode(each) && !isHeading(each));
  const statements = parts.slice(
    parts.findLastIndex(({ type }) => type === 'method_declaration' || typeDeclarations.includes(type)) + 1,
  );
  const edits = new Insertions(text);
  const imports = everydayPackages.map((each) => `import java.${each}.*; `).join('');
  edits.insert(parts[0]?.startIndex ?? 0, `${imports}class Fragment { `);
  const chosen = (statements.length > 0 ? statements : parts).filter(
    (each) => !span || (lastLine(each) >= span.startLine && firstLine(each) <= span.endLine),
  );
  if (chosen[0])
    edits.wrap({ startIndex: chosen[0].startIndex, endIndex: chosen.at(-1)?.endIndex ?? 0 }, opening, closing);
  const givesValue = statements.some((each) =>
    each.descendantsOfType('return_statement').some((found) => found.namedChildCount > 0 && !isInner(found)),
  );
  const header = `${givesValue ? 'Object' : 'void'} run() throws Throwable { for (int once$ = 0; once$ < 1; once$++) { `;
  if (statements[0]) edits.insert(statements[0].startIndex, header);
  const end = statements[0] ? `\n} ${givesValue ? 'return null; ' : ''}}` : '';
  return `${edits.toString()}${end}\n}`;
}

function isInner(node: SyntaxNode): boolean {
  return (
    node.parent !== null && (/^(lambda_expression|method_declaration)$/.test(node.parent.type) || isInner(node.parent))
  );
}

/** Declares what the compiler could not find, with the types that its uses point to. Undefined if that is not what it lacks. */
export function withMissing(
  root: SyntaxNode,
  text: string,
  errors: CompileError[],
  importOf: (name: string) => string | undefined,
): string | undefined {
  const missing = errors.flatMap(({ message }) => {
    const [, kind = 'variable', name] =
      /symbol:\s+(variable|class|method) ([\p{L}\d_$]+)/u.exec(message) ??
      /package ()(\p{Ll}[\p{L}\d_$]*) does not/u.exec(message) ??
      [];
    return name && !/method reference|location: (variable|interface|class (?!Fragment))/.test(message)
      ? [[name, kind || 'variable'] as const]
      : [];
  });
  const body = field(
    root.namedChildren.find(({ type }) => type === 'class_declaration'),
    'body',
  );
  if (missing.length === 0 || !body) return undefined;
  const guesses = new Guesses(root);
  const edits = new Insertions(text);
  for (const [name, kind] of new Map(missing)) {
    const isClass = kind === 'class' || (kind === 'variable' && /^\p{Lu}.*\p{Ll}/u.test(name));
    const imported = isClass && !text.includes(`.${name}; `) && importOf(name);
    if (kind === 'method') guesses.addFunction(name);
    else if (imported) edits.insert(0, imported);
    else if (isClass) guesses.addClass(name);
    else {
      const type = guesses.typeOfVariable(name);
      const declaration = guesses.isGuessed(type) ? `${type} ${name} = new ${type}(); ` : invented({ name, type });
      for (const { node } of membersOf(root).filter(isMethod)) {
        const isUser = node.descendantsOfType('identifier').some((each) => each.text === name);
        const isOwn = node
          .descendantsOfType(['variable_declarator', 'formal_parameter'])
          .some((each) => nameOf(each) === name);
        if (isUser && !isOwn) edits.insert((field(node, 'body')?.startIndex ?? 0) + 1, declaration);
      }
    }
  }
  edits.insert(body.endIndex - 1, guesses.declarations.join(' '));
  return edits.toString();
}
