import { parse, tokenizers } from 'comment-parser';
import type { DocPart } from './contracts';

export interface TypedDocPart extends DocPart {
  /** The type that the comment gives. */
  type?: string;
  optional?: boolean;
}

const slots: Record<string, DocPart['slot']> = {
  param: 'param',
  arg: 'param',
  argument: 'param',
  return: 'return',
  returns: 'return',
  throws: 'throws',
  throw: 'throws',
  exception: 'throws',
  remarks: 'description',
};
const entities: Record<string, string> = {
  lt: '<',
  gt: '>',
  le: '<=',
  ge: '>=',
  ne: '!=',
  amp: '&',
  quot: '"',
  nbsp: ' ',
  minus: '-',
};
const htmlTag = /<\/?(?:a|b|i|em|strong|span|su[bp]|u|var|cite|font|small)(?:\s[^<>]*)?>/gi;
const breakTag = /<\/?(?:p|br|div|h\d|d[ltd]|blockquote)(?:\s[^<>]*)?\/?>/gi;
const listTag = /<\/?(?:[uo]l|li)(?:\s[^<>]*)?>/gi;

/** Ends a sentence without taking a line of its own, so that line numbers stay true. */
export const paragraphMark = '¶';

/** Reads a Javadoc or JSDoc comment. `typed` says that a tag's text may start with a type in braces. */
export function readBlockComment(comment: string, firstLine: number, typed: boolean): TypedDocPart[] {
  const [block] = parse(comment, { spacing: 'preserve', tokenizers: [tokenizers.tag()] });
  if (!block) return [];
  const textOf = (lines: typeof block.source) => lines.map(({ tokens }) => tokens.description).join('\n');
  const part = (slot: DocPart['slot'], text: string, start: number): DocPart => {
    const startLine = firstLine + start;
    return { slot, text: plainText(text), startLine, endLine: startLine + text.trimEnd().split('\n').length - 1 };
  };
  const description = textOf(block.source.slice(0, block.tags[0]?.source[0]?.number ?? block.source.length));
  const parts: TypedDocPart[] = [part('description', description, 0)];
  const inlineReturn = /^(\s*)\{@return\s((?:[^{}]|\{[^{}]*\})*)\}/.exec(description);
  if (inlineReturn) parts.push(part('return', `${inlineReturn[1]}${inlineReturn[2]}`, 0));
  for (const { tag, source } of block.tags) {
    const slot = Object.hasOwn(slots, tag) ? slots[tag] : undefined;
    if (!slot) continue;
    const { rest, ...heading } = readHeading(slot, textOf(source), typed);
    parts.push({ ...part(slot, rest, source[0]?.number ?? 0), ...heading });
  }
  return parts.filter(({ slot, text }) => slot !== 'description' || text.trim() !== '');
}

function readHeading(slot: DocPart['slot'], text: string, typed: boolean) {
  const braces = typed ? /^\{(?!@code)((?:[^{}]|\{[^{}]*\})*)\}[ \t]*/.exec(text) : null;
  const type = braces?.[1]?.replace(/^@link\s+/, '').trim();
  let rest = text.slice(braces?.[0].length ?? 0);
  let name: string | undefined;
  let optional = false;
  if (slot === 'param') {
    const [whole = '', bracketed, bare] = /^(?:\[([\w$.]+)(?:[^[\]]|\[[^\]]*\])*\]|([^\s:,]+)[:,]?)/.exec(rest) ?? [];
    [name, optional, rest] = [bracketed ?? bare, bracketed !== undefined, rest.slice(whole.length)];
  } else if (slot === 'throws') {
    const written = (typed ? /^`?([\w.]*(?:Error|Exception))\b`?:?/ : /^([\w.$]+)/).exec(type ? '' : rest);
    // JSDoc may leave the type out, and whatever is thrown is then taken to be some error.
    [name, rest] = [type ?? written?.[1] ?? (typed ? 'Error' : undefined), rest.slice(written?.[0].length ?? 0)];
  }
  return { name, type, optional, rest: rest.replace(/^[ \t]*-[ \t]+/, '') };
}

/** Keeps every line break. Examples and tables go, and code comes between backticks. */
export function plainText(markup: string): string {
  const blank = (text: string) => paragraphMark + text.replace(/[^\n]/g, '');
  return markup
    .replace(/<(pre|table)\b[\s\S]*?(<\/\1>|$)|```[\s\S]*?(```|$)/gi, blank)
    .replace(/\{@inheritDoc[^}]*\}/gi, '{@inheritDoc}')
    .replace(/<sup>/gi, '^')
    .replace(htmlTag, '')
    .replace(breakTag, paragraphMark)
    .replace(listTag, (tag) => (/^<li/i.test(tag) ? ' • ' : ' '))
    .replace(/<\/?(?:code|tt)>/gi, '`')
    .replace(/\{@(code|literal)\s((?:[^{}]|\{[^{}]*\})*)\}/g, (_, tag, code) => (tag === 'code' ? `\`${code}\`` : code))
    .replace(/\{@(?:link\w*|value)\s+([^\s(}|]*(?:\([^)]*\))?)([^}]*)\}/g, (_, target: string, label: string) =>
      /\w/.test(label) ? label.replace('|', '') : `\`${target.replace(/^#/, '').replace('#', '.')}\``,
    )
    .replace(/&(\w+);/g, (whole, name: string) => (Object.hasOwn(entities, name) ? (entities[name] ?? '') : whole))
    .replace(/&#(\d{2,4});/g, (_, code: string) => String.fromCharCode(Number(code)));
}
