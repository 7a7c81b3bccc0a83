import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { type ParseError, parse, printParseErrorCode, visit } from 'jsonc-parser';
import type * as z from 'zod';
import { decodeText } from './decode';
import { ProblemError } from './problem-error';

/** Ends the reading of a file. `fault` completes a sentence that starts with the file's name. */
export type Refuse = (fault: string, cure?: string) => never;

export const refusal =
  (code: string, shownAs: string, usualCure: string): Refuse =>
  (fault, cure = usualCure) => {
    throw new ProblemError(code, `${shownAs} ${fault}`, cure);
  };

/** Unlike source, data has no limit on size and may be gzipped, and a file that cannot be read is an error. */
export function readDataFile(path: string, refuse: Refuse): string {
  try {
    const bytes = readFileSync(path);
    return decodeText(path.endsWith('.gz') ? gunzipSync(bytes) : bytes);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') return refuse('does not exist.', 'Check the path.');
    if (code === 'EISDIR') return refuse('is a folder.', 'A file is needed there.');
    return refuse(`cannot be read: ${message}.`, 'Make it a readable file.');
  }
}

/** Undefined for blank text. A trailing comma is forgiven, since merging by hand often leaves one. */
export function parseJson(text: string, refuse: Refuse, { firstLine = 1, allowComments = false } = {}): unknown {
  const lineAt = (offset: number): number => firstLine + text.slice(0, offset).split('\n').length - 1;
  const conflict = /^(<{7}|>{7})( |$)/m.exec(text);
  if (conflict) {
    const cure = 'Keep the lines of both sides, with commas between entries, and delete the conflict markers.';
    return refuse(`has an unresolved merge conflict on line ${lineAt(conflict.index)}.`, cure);
  }
  const errors: ParseError[] = [];
  const options = { allowTrailingComma: true, allowEmptyContent: true, disallowComments: !allowComments };
  const value: unknown = parse(text, errors, options);
  const [error] = errors;
  if (error) return refuse(`is not valid JSON: ${describeError(error, text)} on line ${lineAt(error.offset)}.`);
  const repeated = repeatedKey(text);
  if (!repeated) return value;
  const [first, second] = repeated.offsets.map(lineAt);
  const lines = first === second ? `line ${first}` : `lines ${first} and ${second}`;
  return refuse(`has the key ${JSON.stringify(repeated.name)} twice, on ${lines}.`, 'Merge the two, or delete one.');
}

/** As in `comma expected at "b"`. */
function describeError({ error, offset, length }: ParseError, text: string): string {
  const fault = printParseErrorCode(error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  return length === 0 ? fault : `${fault} at ${text.slice(offset, offset + Math.min(length, 20)).split('\n')[0]}`;
}

/** A parser keeps the last of two values without a word. */
function repeatedKey(text: string): { name: string; offsets: number[] } | undefined {
  const open: Map<string, number>[] = [];
  let found: ReturnType<typeof repeatedKey>;
  visit(text, {
    onObjectBegin: () => void open.push(new Map()),
    onObjectEnd: () => void open.pop(),
    onObjectProperty(key, offset, _length, _line, _column, path) {
      const earlier = open.at(-1)?.get(key);
      if (earlier !== undefined) found ??= { name: [...path(), key].join('.'), offsets: [earlier, offset] };
      open.at(-1)?.set(key, offset);
    },
  });
  return found;
}

export function describeIssues({ issues }: z.ZodError): string {
  const shown = issues.slice(0, 3).map(({ path, message }) => `${path.length ? `${path.join('.')}: ` : ''}${message}.`);
  return [...shown, ...(issues.length > 3 ? [`And ${issues.length - 3} more.`] : [])].join(' ');
}
