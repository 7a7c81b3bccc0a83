import * as z from 'zod';
import type { FoundFunction, Token } from '../../../languages/structure';
import { LimitError } from '../../../workspace/limits';
import { emptyOutline, outlineSchema, recordOutline } from '../blocks/outline';
import { identityOf } from '../comparing/identity';
import { profileOf, profileSchema } from '../comparing/profile';
import { readerFor } from '../readers';
import { bandsOf } from './bands';

const functionRecordSchema = profileSchema.extend({
  name: z.string(),
  startLine: z.int(),
  endLine: z.int(),
  start: z.int(),
  end: z.int(),
  fingerprint: z.string(),
  form: z.string(),
  shape: z.string(),
  usesState: z.boolean(),
  /** The primitive types that it names. Code for one cannot serve another, so such copies have to stay. */
  primitives: z.string(),
  bands: profileSchema.shape.sequence,
});
export type FunctionRecord = z.infer<typeof functionRecordSchema>;

/** All that the index keeps of a file. It depends on the text and the language alone. */
export const fileRecordSchema = z.object({
  passedOver: z.enum(['generated', 'minified', 'binary', 'huge', 'unparsable', 'unreadable']).optional(),
  lines: z.int(),
  trivial: z.int(),
  damaged: z.int(),
  functions: z.array(functionRecordSchema),
  outline: outlineSchema,
});
export type FileRecord = z.infer<typeof fileRecordSchema>;

export const passedOverRecord = (passedOver: FileRecord['passedOver']): FileRecord => ({
  passedOver,
  lines: 0,
  trivial: 0,
  damaged: 0,
  functions: [],
  outline: emptyOutline,
});

export async function recordFile(path: string, text: string): Promise<FileRecord> {
  const reader = await readerFor(path);
  try {
    const { functions, damaged, hasError, outline } = reader.functions(text);
    if (hasError && functions.length === 0) return passedOverRecord('unparsable');
    const kept = functions.filter((each) => !isTrivial(each)).map(recordFunction);
    return {
      lines: countLines(text),
      trivial: functions.length - kept.length,
      damaged,
      functions: kept,
      outline: kept.length > 0 ? recordOutline(outline(), text) : emptyOutline,
    };
  } catch (error) {
    if (error instanceof LimitError) return passedOverRecord('unparsable');
    throw error;
  }
}

function countLines(text: string): number {
  let count = 1;
  for (let at = text.indexOf('\n'); at >= 0 && at < text.length - 1; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

export function recordFunction(found: FoundFunction): FunctionRecord {
  const { name, startLine, endLine, start, end } = found;
  const profile = profileOf(found);
  const identity = identityOf(found);
  const bands = bandsOf(profile);
  return {
    name,
    startLine,
    endLine,
    start,
    end,
    ...identity,
    ...profile,
    usesState: usesState(found),
    primitives: primitivesIn(found),
    bands,
  };
}

const primitives = new Set(['byte', 'char', 'short', 'int', 'long', 'float', 'double']);

function primitivesIn({ tokens }: FoundFunction): string {
  const named = tokens.filter(({ kind, text }) => kind === 'keyword' && primitives.has(text));
  return [...new Set(named.map(({ text }) => text))].sort().join();
}

/** Whether it reads its object, or what looks like a variable of the scope around it. */
const usesState = ({ tokens, bodyStart }: FoundFunction): boolean =>
  tokens.some(
    ({ kind, text }, index) =>
      index >= bodyStart &&
      (/^(self|this|cls)$/.test(text) || (kind === 'name' && /^[a-z_]/.test(text) && tokens[index + 1]?.text !== '(')),
  );

/** Code so short, or so plain, that it is alike by chance and not worth sharing. */
function isTrivial({ tokens, bodyStart, countStatements }: FoundFunction): boolean {
  const body = tokens.slice(bodyStart);
  const words = body.filter(({ kind }) => kind !== 'punctuation');
  if (words.length < 14) return true;
  if (words.length < 32 && countStatements() < (words.length < 20 ? 4 : 3)) return true;
  const isCopying = ({ kind, text }: Token) =>
    text === '=' || (kind !== 'operator' && (kind !== 'keyword' || /^(this|super|null|None|true|false)$/i.test(text)));
  const opensCall = ({ text }: Token, index: number) => text === '(' && body[index - 1]?.text !== 'super';
  return words.every(isCopying) && body.filter(opensCall).length <= 1;
}
