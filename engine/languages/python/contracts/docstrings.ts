import { paragraphMark, type TypedDocPart } from '../../block-comments';
import type { DocPart } from '../../contracts';

interface Line {
  text: string;
  indent: number;
  number: number;
}

type Slot = DocPart['slot'];

const headings: [RegExp, Slot][] = [
  [/^((keyword|other) )?(args|arguments|param(eter)?s)$/i, 'param'],
  [/^returns?$/i, 'return'],
  [/^(raises?|throws|exceptions)$/i, 'throws'],
];
const otherHeading = /^(yields?|examples?|notes?|see also|attributes|references|todo|warn(ing)?s?|usage):$/i;
const fields: [RegExp, Slot][] = [
  [/^(param(eter)?|arg(ument)?|key(word)?)$/, 'param'],
  [/^returns?$/, 'return'],
  [/^(raises?|except(ion)?)$/, 'throws'],
];
const slotOf = (table: [RegExp, Slot][], word: string) => table.find(([pattern]) => pattern.test(word))?.[1];

/** Reads Google, NumPy and Sphinx sections, in any mixture. All else is description, less its examples. */
export function readDocstring(content: string, firstLine: number): TypedDocPart[] {
  const lines = linesOf(content, firstLine);
  const parts: TypedDocPart[] = [];
  const types = new Map<string, string>();
  const isUnderlined = (at: number) => lines[at]?.text !== '' && /^(-{3,}|={3,})$/.test(lines[at + 1]?.text ?? '');
  const until = (from: number, ends: (line: Line, at: number) => boolean) => {
    const end = lines.findIndex((line, at) => at >= from && ends(line, at));
    return lines.slice(from, end < 0 ? undefined : end);
  };
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] as Line;
    const indented = () => until(at + 1, ({ text, indent }) => text !== '' && indent <= line.indent);
    const field = /^[:@](\w+)(?:\s+((?:[^:`]|:\w+:`[^`]*`|`[^`]*`)*))?:(?!`)\s*(.*)$/.exec(line.text);
    const heading = line.text.endsWith(':') ? slotOf(headings, line.text.slice(0, -1)) : undefined;
    const inline = /^(Returns|Raises): +(.+)$/.exec(line.text);
    let body: Line[] = [];
    if (isUnderlined(at)) {
      body = until(at + 1, (_, index) => index > at + 1 && isUnderlined(index));
      const slot = slotOf(headings, line.text);
      if (slot) parts.push(...entriesOf(body.slice(1)).flatMap((entry) => numpyEntry(slot, entry)));
    } else if (heading || inline) {
      body = indented();
      const slot = heading ?? (inline?.[1] === 'Returns' ? 'return' : 'throws');
      const section = inline ? [{ ...line, text: inline[2] ?? '' }, ...body] : body;
      const entries = slot === 'return' ? [section.slice(section.findIndex(({ text }) => text))] : entriesOf(section);
      parts.push(...entries.flatMap((entry) => googleEntry(slot, entry)));
    } else if (field) {
      body = indented();
      const [, tag = '', argument = '', text = ''] = field;
      const slot = slotOf(fields, tag);
      if (tag === 'type' || tag === 'rtype') types.set(argument, text);
      if (slot) parts.push(...sphinxField(slot, argument, [{ ...line, text }, ...body]));
    } else if (line.text.startsWith('>>>')) body = until(at + 1, ({ text }) => text === '');
    else if (line.text.startsWith('```'))
      body = until(at + 1, (_, i) => i > at + 1 && !!lines[i - 1]?.text.startsWith('```'));
    else if (line.text.startsWith('.. ') || otherHeading.test(line.text)) body = indented();
    else if (line.text !== '') {
      const last = parts.at(-1);
      if (last?.slot === 'description' && last.endLine === line.number - 1) {
        [last.text, last.endLine] = [`${last.text}\n${line.text}`, line.number];
      } else parts.push(partOf('description', [line]));
      if (line.text.endsWith('::')) body = indented();
    }
    at += body.length;
  }
  return parts.map((part) => ({
    ...part,
    text: plainText(part.text),
    type: part.type ?? (part.slot === 'description' ? undefined : types.get(part.name ?? '')),
  }));
}

function linesOf(content: string, firstLine: number): Line[] {
  const lines = content.split('\n').map((text, index) => ({
    text: text.trim(),
    indent: text.replaceAll('\t', '    ').search(/\S|$/),
    number: firstLine + index,
  }));
  const [first, ...rest] = lines;
  const margin = Math.min(...rest.filter(({ text }) => text).map(({ indent }) => indent));
  // The first line starts at the quotes, so its own indent says nothing.
  if (first) first.indent = first.text.endsWith(':') ? margin - 1 : margin;
  return lines;
}

/** Each entry starts at the section's own indent. */
function entriesOf(section: Line[]): Line[][] {
  const entries: Line[][] = [];
  for (const line of section) {
    const last = entries.at(-1);
    if (last && (line.text === '' || line.indent > (last[0]?.indent ?? 0))) last.push(line);
    else if (line.text !== '') entries.push([line]);
  }
  return entries;
}

function partOf(slot: Slot, lines: Line[], name?: string, type?: string): TypedDocPart {
  const text = lines.map((line) => line.text || paragraphMark).join('\n');
  const startLine = lines[0]?.number ?? 1;
  const endLine = lines.findLast((line) => line.text !== '')?.number ?? startLine;
  return {
    slot,
    name:
      name &&
      plainText(name)
        .replace(/[`*\\]/g, '')
        .trim(),
    type,
    text,
    startLine,
    endLine,
  };
}

function googleEntry(slot: Slot, [first, ...rest]: Line[]): TypedDocPart[] {
  if (!first) return [];
  const pattern =
    slot === 'return'
      ? /^()([\w.]+(?:\[.*\])?(?: (?:or|\|) \w+)*):(?:\s+|$)(.*)$/
      : /^(?:[-*] )?((?::\w+:)?[\w.*`~]+)\s*(?:\((.*?)\))?\s*(?::| --?)\s*(.*)$/;
  const [, name, type, text] = pattern.exec(first.text) ?? [];
  if (text === undefined) return slot === 'return' ? [partOf(slot, [first, ...rest])] : [];
  return [partOf(slot, [{ ...first, text }, ...rest], name || undefined, type)];
}

function numpyEntry(slot: Slot, [first, ...rest]: Line[]): TypedDocPart[] {
  if (!first) return [];
  const [, names = '', type] = /^(.*?)(?:\s*:(?:\s+(.*))?)?$/.exec(first.text) ?? [];
  const lines = rest.length > 0 ? rest : [{ ...first, text: '' }];
  if (slot === 'return') return [partOf(slot, lines, undefined, type ?? names)];
  if (slot === 'throws') return [partOf(slot, type ? [{ ...first, text: type }, ...rest] : lines, names)];
  return names.split(',').map((name) => partOf(slot, lines, name, type));
}

function sphinxField(slot: Slot, argument: string, lines: Line[]): TypedDocPart[] {
  if (slot !== 'param') {
    const inText = slot === 'throws' && !argument ? /[A-Z][\w.]*(Error|Exception)/.exec(lines[0]?.text ?? '') : null;
    return [partOf(slot, lines, inText?.[0] ?? (argument || undefined))];
  }
  const words = argument.trim().split(/\s+/);
  return [partOf(slot, lines, words.pop(), words.join(' ') || undefined)];
}

const plainText = (markup: string): string =>
  markup
    .replace(/:[\w:]+:`[~!.]*([^`]*)`/g, '`$1`')
    .replace(/``/g, '`')
    .replace(/(?<![\w*])\*{1,2}(\w+)\*{1,2}(?![\w*])/g, '`$1`')
    .replace(/^[-*] /gm, ' • ');
