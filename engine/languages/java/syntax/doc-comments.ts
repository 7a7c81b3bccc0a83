import { firstLine, lastLine, type SyntaxNode } from '../../../syntax/grammar';
import { asBlockComment } from './markdown-comments';

interface DocComment {
  /** In the traditional form, whichever form it was written in. Its lines are those of the source. */
  text: string;
  firstLine: number;
}

/** The last doc comment before a declaration. As for the compiler, other comments may stand between. */
export function docCommentOf(declaration: SyntaxNode): DocComment | undefined {
  const comments: SyntaxNode[] = [];
  let before = declaration.previousSibling;
  for (; before?.type.endsWith('_comment'); before = before.previousSibling) comments.unshift(before);
  const block = comments.findLast(({ text }) => text.startsWith('/**') && text !== '/**/');
  const lines = lastRun(comments.filter((each) => each.text.startsWith('///') && !follows(each, before)));
  const [first] = lines;
  // Before Java 23 this was an ordinary comment, which hid no Javadoc above it: `///CLOVER:OFF`.
  const isTagged = lines.some(({ text }) => /^\/\/\/\s*@\w|\{@return\b/.test(text));
  if (first && (!block || (isTagged && first.startIndex > block.startIndex))) {
    return { text: asBlockComment(lines.map(({ text }) => text.slice(3))), firstLine: firstLine(first) };
  }
  return block && { text: block.text, firstLine: firstLine(block) };
}

const follows = (comment: SyntaxNode, code: SyntaxNode | null) => code && lastLine(code) === firstLine(comment);

/** Any other line, a blank one too, ends a Markdown comment. */
function lastRun(lines: SyntaxNode[]): SyntaxNode[] {
  const start = lines.findLastIndex((each, at) => firstLine(lines[at - 1] ?? each) !== firstLine(each) - 1);
  return lines.slice(start);
}
