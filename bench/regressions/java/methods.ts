import type { FunctionOutline, Syntax } from '../../../engine/languages/language';

interface Method extends FunctionOutline {
  source: string;
}

/** A method as one release has it, and as the release before had it. */
export interface Change {
  signature: string;
  now: Method;
  old: Method;
}

/** The outermost methods by name and parameters. */
export function methodsOf(syntax: Syntax, text: string): Map<string, Method> {
  const lines = text.split('\n');
  const methods = new Map<string, Method>();
  let end = 0;
  for (const outline of syntax.functions(text)) {
    if (outline.startLine <= end) continue;
    end = outline.endLine;
    const source = lines.slice(outline.startLine - 1, end).join('\n');
    methods.set(outline.name + outline.parameters, { ...outline, source });
  }
  return methods;
}

const noise = /("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])+')|\/\/.*|\/\*[\s\S]*?\*\/|@\w+(\([^)]*\))?|\bfinal\b|\bthis\.|\s+/g;
const behaviourOf = ({ source }: Method) => source.replace(noise, '$1');

/** The methods of both texts that differ in more than comments, annotations and layout. */
export function changedMethods(syntax: Syntax, oldText: string, newText: string): Change[] {
  const earlier = methodsOf(syntax, oldText);
  return [...methodsOf(syntax, newText)].flatMap(([signature, now]) => {
    const old = earlier.get(signature);
    return old && behaviourOf(old) !== behaviourOf(now) ? [{ signature, now, old }] : [];
  });
}

export function revert(text: string, changes: Change[]): string {
  const lines = text.split('\n');
  for (const { now, old } of changes.toSorted((a, b) => b.now.startLine - a.now.startLine)) {
    lines.splice(now.startLine - 1, now.endLine - now.startLine + 1, old.source);
  }
  return lines.join('\n');
}
