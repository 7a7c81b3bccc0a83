import type { DocExample } from '../../contracts';
import { afterClosing, depthOf, leadingLiteral, onOneLine } from '../../examples/literals';

const block = /@example\b(?:[ \t]*<caption>.*?<\/caption>)?([\s\S]*?)(?=\n\s*@\w|$)|```\w*([\s\S]*?)```/g;
const codeAndNote = /^((?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`|[^/]|\/(?!\/))*)(?:\/\/(.*))?$/;
const marker = /^\s*(?:=+>?|-+>|[→⇒]|>|(?:\w+ )?(?:returns?|results?|outputs?|logs|prints|gives|will be)\b:?)\s*/i;
const throwing = /^\s*(?:=>\s*)?throws?:? (?:an? )?(\w*Error)\b/i;
const importing = /^import\b|\brequire\(/;
const declaring = /^(?:const|let|var) ([\w$]+)\s*(?::[^=]+)?=/;
const opensSentence = /^\p{Lu}\p{Ll}+ [\p{L} ,]+[.:]?$/u;

interface Step {
  code: string;
  /** The comment at its end, and those on the lines below. */
  beside: string;
  below: string[];
  line: number;
}

/** The statements of `@example` tags and fenced code whose comments give their values. */
export function exampleBlocksIn(comment: string, firstLine: number, freeName = '\0'): DocExample[] {
  // An example is written from outside, where a function is often a member of its package.
  const qualifier = new RegExp(`(?<![\\w$.)\\]])([\\w$]+)\\.(?=${freeName.replaceAll('$', '\\$')}\\()`, 'g');
  return [...comment.matchAll(block)].flatMap(({ 1: tagged, 2: fenced, index }) => {
    const steps = stepsOf(tagged ?? fenced ?? '', firstLine + comment.slice(0, index).split('\n').length - 1);
    const setup: string[] = [];
    const examples: DocExample[] = [];
    for (const step of steps.filter(({ code }) => !importing.test(code))) {
      const declared = setup.map((each) => declaring.exec(each)?.[1]);
      const code = step.code.replace(qualifier, (whole, owner: string) => (declared.includes(owner) ? whole : ''));
      const variable = declaring.exec(code)?.[1];
      const claim = claimOf(step);
      if (variable && declared.includes(variable)) break;
      if (claim) {
        const call = onOneLine(withoutLogging(code.replace(declaring, '').trim()));
        const text = `${onOneLine(step.code)} → ${claim.expected ?? claim.exception}`;
        examples.push({ setup: [...setup], call, ...claim, text, startLine: step.line, endLine: step.line });
      }
      if (!/\bthrow/i.test(step.beside + step.below[0])) setup.push(`${withoutLogging(code)};`);
    }
    return examples;
  });
}

function stepsOf(source: string, firstLine: number): Step[] {
  const steps: Step[] = [];
  for (const [offset, line] of source.split('\n').entries()) {
    const [, written = '', note] = codeAndNote.exec(line.replace(/^\s*```.*/, '')) ?? [];
    const [code, last] = [written.trim(), steps.at(-1)];
    if (code === '' || opensSentence.test(code)) last?.below.push(note ?? '');
    else if (last && (depthOf(last.code) > 0 || code.startsWith('.')))
      Object.assign(last, { code: `${last.code}\n${code}`, beside: note ?? '', below: [] });
    else steps.push({ code, beside: note ?? '', below: [], line: firstLine + offset });
  }
  return steps.map((step) => ({ ...step, code: step.code.replace(/;$/, '') }));
}

function claimOf({ beside, below }: Step): Pick<DocExample, 'expected' | 'exception'> | undefined {
  const note = [...(beside ? [beside] : []), ...below].join('\n');
  const exception = throwing.exec(note)?.[1];
  if (exception) return { exception };
  const rest = note.replace(marker, '').trimStart();
  const value = leadingLiteral(rest);
  // Words after a value, as in "4 or 5" and "3 items", make it no claim.
  return value && /^[ \t]*[;.]?[ \t]*($|\n)/.test(rest.slice(value.length))
    ? { expected: onOneLine(value) }
    : undefined;
}

function withoutLogging(code: string): string {
  const open = 'console.log'.length;
  return code.startsWith('console.log(') && afterClosing(code, open) === code.length ? code.slice(open + 1, -1) : code;
}
