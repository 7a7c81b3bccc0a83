import type { FunctionOutline, Syntax } from '../../../engine/languages/language';
import type { LineSpan } from '../../../engine/languages/line-span';

/** A longer function is a module in all but name, and anything inside it would count as a hit. */
const maxLines = 150;

const onlyOneNamed = (outlines: FunctionOutline[], name: string) => {
  const found = outlines.filter((outline) => outline.name === name);
  return found.length === 1 ? found[0] : undefined;
};

/** A function's code, less comments, layout and the functions inside it. */
function ownCode(lines: string[], outlines: FunctionOutline[], own: FunctionOutline): string {
  const inner = outlines.filter(({ startLine, endLine }) => own.startLine < startLine && endLine <= own.endLine);
  return lines
    .slice(own.startLine - 1, own.endLine)
    .filter((_, i) => !inner.some((each) => each.startLine < own.startLine + i && own.startLine + i < each.endLine))
    .join('\n')
    .replace(/\/\*[\s\S]*?\*\/|(^|\s)\/\/.*|[\s;,]/gm, '');
}

export function changedFunctions(syntax: Syntax, earlier: string, later: string): string[] {
  const [before, after] = [syntax.functions(earlier), syntax.functions(later)];
  return after
    .filter((now) => {
      const then = onlyOneNamed(after, now.name) && onlyOneNamed(before, now.name);
      if (!then || then.endLine - then.startLine >= maxLines) return false;
      return ownCode(earlier.split('\n'), before, then) !== ownCode(later.split('\n'), after, now);
    })
    .map(({ name }) => name);
}

/** The later text with one function as the earlier text had it, and where that function now lies. */
export function revert(syntax: Syntax, earlier: string, later: string, name: string): LineSpan & { text: string } {
  const [then, now] = [earlier, later].map((text) => onlyOneNamed(syntax.functions(text), name));
  if (!then || !now) throw new Error(`${name} is not in both releases. Mine the manifest again.`);
  const lines = earlier.split('\n').slice(then.startLine - 1, then.endLine);
  const text = later
    .split('\n')
    .toSpliced(now.startLine - 1, now.endLine - now.startLine + 1, ...lines)
    .join('\n');
  return { text, startLine: now.startLine, endLine: now.startLine + lines.length - 1 };
}
