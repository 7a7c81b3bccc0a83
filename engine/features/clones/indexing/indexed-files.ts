import { setImmediate } from 'node:timers/promises';
import { languageOf } from '../../../languages/languages';
import type { Problem } from '../../../reports/common';
import { BlockIndex } from '../blocks/block-index';
import type { CloneOptions } from '../clone-requests';
import { CloneGraph, type Member } from './clone-graph';
import { type FileRecord, type FunctionRecord, passedOverRecord } from './file-record';
import { readSource, type Source, screen, stampOf } from './read-source';
import { contentKey } from './record-cache';
import { type Job, recordFiles } from './record-files';
import type { Scope } from './scope';
import { recordShared, type Sharing } from './shared-parsing';

export interface IndexedFile {
  /** Undefined for unsaved text. */
  stamp: string | undefined;
  /** Undefined for a file that was passed over unparsed. */
  key: string | undefined;
  record: FileRecord;
  members: Member[];
  wasCached: boolean;
}

/** What earlier scans, and the other shards of this one, have left on the disk. */
interface Stored extends Sharing {
  records: ReadonlyMap<string, FileRecord>;
}

const filesBetweenBreaks = 200;

/** The files of one scope, and the graph of their functions. */
export class IndexedFiles {
  readonly files = new Map<string, IndexedFile>();
  readonly graph = new CloneGraph();
  readonly blocks = new BlockIndex();
  readonly warnings: Problem[] = [];

  readonly membersOf = (path: string): readonly Member[] => this.files.get(path)?.members ?? [];

  /** Brings some files up to date, and gives the functions that they had before, if any has changed. */
  async refresh(
    scope: Scope,
    { present, absent }: Record<'present' | 'absent', readonly string[]>,
    stored: Stored | undefined,
    options: CloneOptions,
  ): Promise<Member[]> {
    const sources = new Map<string, Source>();
    const stamps = new Map<string, string | undefined>();
    for (const path of present) {
      const unsaved = scope.workspace.unsaved.get(path);
      const stamp = unsaved === undefined ? stampOf(path) : undefined;
      if (stamp !== undefined && stamp === this.files.get(path)?.stamp) continue;
      stamps.set(path, stamp);
      sources.set(path, unsaved === undefined ? readSource(path) : screen(path, unsaved));
    }
    const read = await this.read(scope, sources, stored, options);
    const earlier: Member[] = [];
    for (const [index, path] of [...absent, ...read.keys()].entries()) {
      // A break is no place to stop: the edits of a half-updated index would be lost.
      if (index % filesBetweenBreaks === filesBetweenBreaks - 1) await setImmediate();
      const [old, now] = [this.files.get(path), read.get(path)];
      if (old && now && old.record === now.record) {
        old.stamp = stamps.get(path);
        continue;
      }
      // Adding first keeps the families of unchanged functions, with all their ties.
      for (const member of now?.members ?? []) this.graph.add(member);
      for (const member of old?.members ?? []) this.graph.remove(member);
      earlier.push(...(old?.members ?? []));
      if (now) {
        this.files.set(path, { ...now, stamp: stamps.get(path) });
        this.blocks.add(path, now.record.outline, now.members);
      } else {
        this.files.delete(path);
        this.blocks.remove(path);
      }
    }
    return earlier;
  }

  /** Parses what neither the cache nor the index holds. It changes nothing in the index. */
  async read(
    scope: Scope,
    sources: ReadonlyMap<string, Source>,
    stored: Stored | undefined,
    { signal, onProgress }: CloneOptions,
  ): Promise<Map<string, Omit<IndexedFile, 'stamp'>>> {
    const jobs = new Map<string, Job>();
    const plans = [...sources].map(([path, source]) => {
      if ('passedOver' in source) return { path, text: '', key: undefined, known: passedOverRecord(source.passedOver) };
      const key = contentKey(path, source.text);
      const held = this.files.get(path);
      const known = held?.key === key ? held.record : stored?.records.get(key);
      if (!known && !jobs.has(key)) jobs.set(key, { path, text: source.text });
      return { path, text: source.text, key, known };
    });
    if (jobs.size > filesBetweenBreaks) onProgress?.(`Reading ${jobs.size} files`);
    const { records, taken, workerError } = stored
      ? await recordShared(jobs, stored, signal)
      : { ...(await recordFiles([...jobs.values()], signal)), taken: new Set<string>() };
    if (workerError && this.warnings.length === 0) {
      const cause = `A worker thread failed, which made the scan slower: ${workerError.message}`;
      this.warnings.push({ code: 'no-worker', cause, cure: 'If this goes on, install Inquest again.' });
    }
    return new Map(
      plans.map(({ path, text, key, known }) => {
        const job = jobs.get(key ?? '');
        const record = known ?? (job && records.get(job)) ?? passedOverRecord('unreadable');
        const members = membersFrom(scope, path, record.functions, { text, outline: record.outline });
        return [
          path,
          { key, record, members, wasCached: key !== undefined && (known !== undefined || taken.has(key)) },
        ];
      }),
    );
  }
}

export function membersFrom(
  scope: Scope,
  path: string,
  records: readonly FunctionRecord[],
  file: Member['file'],
): Member[] {
  const origin = { path, language: languageOf(path)?.name ?? '', isTest: scope.isTest(path) };
  return records.map((record) => ({ ...origin, record, file }));
}
