import { mkdirSync, readFileSync } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import * as z from 'zod';

/** A workspace at one moment. A file with no text here read as the commit of its folder has it, or did not exist. */
export const checkpointSchema = z.object({
  commits: z.record(z.string(), z.string()),
  texts: z.record(z.string(), z.string()),
});
export type Checkpoint = z.infer<typeof checkpointSchema>;

const choiceSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('ref'), ref: z.string() }),
  z.object({ kind: z.literal('last-save') }),
  z.object({ kind: z.literal('checkpoint'), checkpoint: checkpointSchema }),
]);
export type BaselineChoice = z.infer<typeof choiceSchema>;

/** By path: a baseline's text with accepted changes in it. It counts only while that baseline is `base`. */
const acceptedSchema = z.record(
  z.string(),
  z.object({ base: z.string(), text: z.string(), functions: z.array(z.string()).optional() }),
);
export type Accepted = z.infer<typeof acceptedSchema>;

const storedSchema = z.object({
  version: z.literal(1),
  choice: choiceSchema,
  /** While it is there, it stands in for the choice. */
  refactoring: checkpointSchema.optional(),
  accepted: acceptedSchema,
  /** During a refactoring: what had been accepted before it. */
  setAside: acceptedSchema.optional(),
  /** The latest refactoring, which can be reviewed and resumed. */
  finished: z.object({ refactoring: checkpointSchema, accepted: acceptedSchema }).optional(),
});
export type StoredBaselines = z.infer<typeof storedSchema>;

/** What a workspace compares with. A file that cannot be read or written only loses that across restarts. */
export class BaselineStore {
  state: StoredBaselines = { version: 1, choice: { kind: 'ref', ref: 'HEAD' }, accepted: {} };
  private writing = Promise.resolve();

  constructor(
    private readonly file: string | undefined,
    private readonly log: (line: string) => void,
  ) {
    try {
      if (file) this.state = storedSchema.parse(JSON.parse(readFileSync(file, 'utf8')));
    } catch (error) {
      const isAbsent = error instanceof Error && 'code' in error && error.code === 'ENOENT';
      if (!isAbsent) log(`The stored baseline could not be read, so HEAD is used: ${error}`);
    }
  }

  update(change: Partial<Omit<StoredBaselines, 'version'>>): Promise<void> {
    this.state = { ...this.state, ...change };
    this.writing = this.writing.then(() => this.write());
    return this.writing;
  }

  private async write(): Promise<void> {
    if (!this.file) return;
    try {
      mkdirSync(dirname(this.file), { recursive: true });
      await writeFile(`${this.file}.new`, JSON.stringify(this.state));
      await rename(`${this.file}.new`, this.file);
    } catch (error) {
      this.log(`The baseline could not be stored, so it lasts until this window closes: ${error}`);
    }
  }
}
