import { existsSync } from 'node:fs';
import { rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type * as z from 'zod';
import { describeIssues, parseJson, type Refuse, readDataFile } from './json-file';
import { ProblemError } from './problem-error';
import type { Workspace } from './workspace';
import { lockForWriting } from './write-lock';

const storeFolderName = '.inquest';

export interface StoreFormat<T extends object> {
  /** The file's name within the folder. */
  file: string;
  version: number;
  /**
   * All but `version`. Use strict objects, so that a field that is not understood is reported and not dropped.
   * Lists at the top level are sets: they are written sorted, so put first the field that should order them.
   */
  schema: z.ZodType<T>;
  empty: T;
  /** Brings the data of an earlier version up to date, before the schema sees it. */
  upgrade?: (data: object, version: number) => unknown;
}

/** A file of decisions that a team keeps in git. What cannot be understood is reported, and never overwritten. */
export class ProjectStore<T extends object> {
  readonly path: string;
  /** The file's name in messages and reports. */
  readonly shownAs: string;

  constructor(
    workspace: Pick<Workspace, 'root' | 'relative'>,
    private readonly format: StoreFormat<T>,
  ) {
    this.path = join(workspace.root, storeFolderName, format.file);
    this.shownAs = workspace.relative(this.path);
  }

  /** A missing or blank file holds nothing. Throws a `ProblemError` with the code `bad-store`. */
  read(): T {
    return existsSync(this.path)
      ? readStoreFile(this.path, this.shownAs, this.format)
      : structuredClone(this.format.empty);
  }

  /** Changes what is in the file now, so that two writers lose nothing. Throws `bad-store` or `store-not-saved`. */
  async update(change: (current: T) => T): Promise<T> {
    const draft = await this.writing(() => lockForWriting(this.path));
    try {
      const current = this.read();
      const before = this.serialise(current);
      const next = this.format.schema.parse(change(current));
      const text = this.serialise(next);
      if (text === before) return next;
      await this.writing(async () => {
        // This flag fails if another writer has removed the draft, where the usual one would make it anew.
        await writeFile(draft, text, { flag: 'r+', flush: true });
        await rename(draft, this.path);
      });
      return next;
    } finally {
      await rm(draft, { force: true });
    }
  }

  /** One entry a line, so that git merges whole entries and a diff shows just those that changed. */
  private serialise(data: T): string {
    const fields = Object.entries({ version: this.format.version, ...data })
      .filter(([, value]) => value !== undefined)
      .map(([key, value]) => `  ${JSON.stringify(key)}: ${serialiseField(value)}`);
    return `{\n${fields.join(',\n')}\n}\n`;
  }

  private async writing<R>(step: () => Promise<R>): Promise<R> {
    try {
      return await step();
    } catch (error) {
      const cause = `${this.shownAs} could not be saved: ${(error as Error).message}.`;
      throw new ProblemError('store-not-saved', cause, `Make ${dirname(this.shownAs)} a folder that you can write to.`);
    }
  }
}

/** Reads a store wherever it lies, such as one that a colleague sent. */
export function readStoreFile<T extends object>(path: string, shownAs: string, format: StoreFormat<T>): T {
  const refuse: Refuse = (fault, cure = 'Correct it, or restore it from version control.') => {
    throw new ProblemError('bad-store', `${shownAs} ${fault}`, `${cure} Inquest has left it as it is.`);
  };
  const value = parseJson(readDataFile(path, refuse), refuse);
  if (value === undefined) return structuredClone(format.empty);
  if (typeof value !== 'object' || value === null || !('version' in value)) return refuse('has no "version".');
  const { version, ...data } = value;
  if (typeof version !== 'number' || !Number.isInteger(version) || version < 1) {
    return refuse(`has the version ${JSON.stringify(version)}, where a whole number such as 1 is needed.`);
  }
  if (version > format.version) {
    return refuse(`has version ${version}, and this Inquest reads up to ${format.version}.`, 'Update Inquest.');
  }
  const parsed = format.schema.safeParse(version < format.version ? (format.upgrade?.(data, version) ?? data) : data);
  return parsed.success ? parsed.data : refuse(`has a mistake. ${describeIssues(parsed.error)}`);
}

function serialiseField(value: unknown): string {
  if (!Array.isArray(value) || value.length === 0) return JSON.stringify(value);
  const lines = new Set(value.map((entry) => `    ${JSON.stringify(entry)}`));
  return `[\n${[...lines].sort().join(',\n')}\n  ]`;
}
