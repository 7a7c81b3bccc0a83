import { hiddenMark, type LineEdit } from '../../../reports/common';

/** A function, or a whole file. */
interface Editable {
  name: string;
  source: string;
  location: { file: string; startLine: number };
}

export type EditPlan = { kind: 'planned'; edit: LineEdit } | { kind: 'rejected'; reason: string };

/**
 * Turns "replace this text with that" into an edit of whole lines. Models copy code loosely, so spacing, code fences
 * and the line numbers that they were shown are forgiven.
 */
export function planEdit(candidate: Editable, oldText: string, newText: string): EditPlan {
  const source = candidate.source.replaceAll('\r\n', '\n');
  const reject = (reason: string): EditPlan => ({ kind: 'rejected', reason });
  if (oldText.trim() === '') return reject('old_text is empty. Copy the line to change into it.');
  if (newText.includes(hiddenMark) && !source.includes(hiddenMark))
    return reject(`${hiddenMark} stands for a value that is hidden from you. Change only the code beside it.`);
  for (const read of readings) {
    const old = read(unfence(oldText));
    const places = findLoosely(old.trim(), source);
    const [place] = places;
    if (!place) continue;
    const lineAt = (offset: number) => candidate.location.startLine + source.slice(0, offset).split('\n').length - 1;
    if (places.length > 1) {
      const lines = places.map(({ start }) => lineAt(start)).join(', ');
      return reject(`old_text occurs on lines ${lines}. Add a neighbouring line to single one out.`);
    }
    const from = source.slice(0, place.start).lastIndexOf('\n') + 1;
    const to = `${source}\n`.indexOf('\n', place.end);
    const before = source.slice(from, to);
    const replacement = reindent(read(unfence(newText)), old, before);
    const after = source.slice(from, place.start) + replacement + source.slice(place.end, to);
    if (after === before) return reject('new_text is the same as old_text, so nothing would change.');
    const location = { file: candidate.location.file, startLine: lineAt(from), endLine: lineAt(to) };
    return { kind: 'planned', edit: { location, before, after: after.trim() === '' ? '' : after } };
  }
  return reject(`old_text does not occur in ${candidate.name}. Copy it from the source that you were shown.`);
}

const readings: ((text: string) => string)[] = [
  (text) => text,
  (text) => text.replace(/^\d+[* :] ?/gm, ''),
  (text) => text.replaceAll('\\n', '\n'),
];

const unfence = (text: string) =>
  text
    .replaceAll('\r\n', '\n')
    .replace(/^\s*```\w*\n|\n```\s*$/g, '')
    .replace(/^\s*\n/, '')
    .trimEnd();

const indentOf = (line: string) => /^[ \t]*/.exec(line)?.[0] ?? '';

/** Finds the same words and signs in any spacing. Where some places are whole lines, only those count. */
function findLoosely(text: string, source: string): { start: number; end: number }[] {
  const tokens = text.match(/\w+|\S/g) ?? [];
  if (tokens.length === 0) return [];
  const pattern = tokens
    .map((token) => (/\w/.test(token) ? `\\b${token}\\b` : /['"]/.test(token) ? `['"]` : `\\${token}`))
    .join('\\s*');
  const find = (expression: string) =>
    [...source.matchAll(new RegExp(expression, 'gm'))].map(({ index, 0: found }) => ({
      start: index,
      end: index + found.length,
    }));
  const wholeLines = find(`(?<=^[ \\t]*)${pattern}(?=[ \\t]*$)`);
  return wholeLines.length > 0 ? wholeLines : find(pattern);
}

/** Shifts the later lines of `text` to where the first one will stand. The first loses its own indentation. */
function reindent(text: string, old: string, before: string): string {
  const [first = '', ...rest] = text.split('\n');
  const target = indentOf(before);
  // A model often starts at the first word and then goes on with the file's own indentation.
  const base = indentOf(first) === '' && keepsFileIndentation(text, old, before) ? target : indentOf(first);
  const shifted = rest.map((line) => {
    if (line.trim() === '') return '';
    const depth = indentOf(line).length - base.length;
    const indent = depth >= 0 ? target + indentOf(line).slice(base.length) : target.slice(0, depth);
    return indent + line.trimStart();
  });
  return [first.trimStart(), ...shifted].join('\n');
}

function keepsFileIndentation(text: string, old: string, before: string): boolean {
  const secondIndent = (lines: string) => {
    const second = lines.split('\n').filter((line) => line.trim() !== '')[1];
    return second === undefined ? undefined : indentOf(second).length;
  };
  if (indentOf(old) === '' && secondIndent(old) !== undefined) return secondIndent(old) === secondIndent(before);
  const opensBlock = /^.*[:{([]\s*\n/.test(text);
  return (secondIndent(text) ?? 0) >= indentOf(before).length + Number(opensBlock);
}
