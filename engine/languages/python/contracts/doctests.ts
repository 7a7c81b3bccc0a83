import type { DocExample } from '../../contracts';
import { afterClosing, leadingLiteral, onOneLine } from '../../examples/literals';

const statement =
  /^(?:(?:import|from|def|class|for|while|if|with|try|del|assert|async|raise)\b|@|[\w\s,.*[\]'"]+(?::[^=]+)?[-+*/|&]?=(?!=)|\([\w\s,]+\)\s*=(?!=))/;
/** Output that is cut short, or that no two runs share. */
const inexact = /\.\.\.|\b0x[\da-f]+|<BLANKLINE>/i;
const textOrComment = /("(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')|[ \t]*#.*/g;
const interaction = /^([ \t]*)>>> (.*(?:\n[ \t]*\.\.\.(?: .*)?$)*)((?:\n(?![ \t]*(?:>>>|```|$)).*)*)/gm;

/** Each `>>>` that shows one value or an exception, with those before it as its set-up. */
export function doctestsIn(docstring: string, firstLine: number): DocExample[] {
  const examples: DocExample[] = [];
  const setup: string[] = [];
  for (const { 0: whole, 2: written = '', 3: printed = '', index } of docstring.matchAll(interaction)) {
    const source = written.replace(/\n[ \t]*\.\.\. ?/g, '\n').trim();
    const code = source.replace(textOrComment, (_, text = '') => text);
    const output = onOneLine(printed);
    const exception = /^Traceback/.test(output) ? /^\s*(?:\w+\.)*(\w+)(?::|$)/m.exec(printed)?.[1] : undefined;
    const startLine = firstLine + docstring.slice(0, index).split('\n').length - 1;
    const span = { startLine, endLine: startLine + whole.split('\n').length - 1 };
    // A comment may say that the output varies, and a directive how to compare it.
    const isPlain = code === source && output !== '' && !statement.test(code);
    const claim = isPlain && (exception ? { call: onOneLine(code), exception } : claimOf(onOneLine(code), printed));
    const text = `>>> ${onOneLine(code)} → ${exception ?? output}`;
    if (claim) examples.push({ setup: [...setup], ...claim, text, ...span });
    if (!exception && code !== '' && !/\bimport \*/.test(code)) setup.push(code);
  }
  return examples;
}

function claimOf(code: string, printed: string): Pick<DocExample, 'call' | 'expected'> | undefined {
  const output = onOneLine(printed);
  const isPrinted = code.startsWith('print(') && afterClosing(code, 'print'.length) === code.length;
  if (inexact.test(output)) return undefined;
  if (!isPrinted && leadingLiteral(output) === output) return { call: code, expected: output };
  if (printed.trim().includes('\n')) return undefined;
  return { call: isPrinted ? code.replace('print', 'str') : `repr(${code})`, expected: JSON.stringify(output) };
}
