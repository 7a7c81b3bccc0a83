import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import { CloneIndex } from '../../engine/features/clones/clone-index';
import { type CloneGroup, cloneTypeSchema } from '../../engine/reports/clones';
import { shippedPath } from '../../engine/workspace/paths';
import { readJsonLines } from '../common/json-lines';
import { median } from '../common/statistics';
import { printTable } from '../common/table';
import { type Corpus, copyCorpus, installJscpd, run, type Usage, usageOf } from './scan-corpus';

export interface ScanOptions {
  corpus?: string;
  jscpd?: string;
  rounds: number;
}

const saves = 40;
const groupsRead = 50;

export async function measureScan(options: ScanOptions): Promise<void> {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'inquest-bench-')));
  try {
    await run(process.execPath, [shippedPath('scripts', 'build.mjs')]);
    const { whole, tenth } = await copyCorpus(options.corpus, scratch);
    const jscpd = options.jscpd ?? (await installJscpd());
    const cache = join(scratch, 'cache');
    process.env.INQUEST_CACHE_DIR = cache;
    const inquest = [process.execPath, shippedPath('dist', 'cli.js'), 'clones', '--json'];
    const used: Record<'peer' | 'tenth' | 'cold' | 'cached', Usage[]> = { peer: [], tenth: [], cold: [], cached: [] };
    for (let round = 0; round < options.rounds; round++) {
      rmSync(cache, { recursive: true, force: true });
      used.tenth.push(await usageOf(inquest, tenth.folder));
      used.peer.push(await usageOf([jscpd, '--similarity', '--silent', '.'], whole.folder));
      used.cold.push(await usageOf(inquest, whole.folder));
      used.cached.push(await usageOf(inquest, whole.folder));
    }
    const middle = (usages: Usage[], key: keyof Usage) => median(usages.map((usage) => usage[key]));
    const row = (title: string, { lines }: Corpus, usages: Usage[]) => [
      title,
      String(lines),
      middle(usages, 'wall').toFixed(1),
      middle(usages, 'cpu').toFixed(1),
      Math.max(...usages.map(({ megabytes }) => megabytes)).toFixed(0),
    ];
    printTable(
      [`Median of ${options.rounds}`, 'Lines', 'Wall, s', 'CPU, s', 'Peak, MB'],
      [
        row('jscpd --similarity', whole, used.peer),
        row('Inquest, cold', whole, used.cold),
        row('Inquest, cached', whole, used.cached),
        row('Inquest, cold, a tenth', tenth, used.tenth),
      ],
    );
    const times = (other: Usage[]) =>
      (['wall', 'cpu'] as const).map((key) => (middle(used.cold, key) / middle(other, key)).toFixed(2));
    printTable(
      ['The cold scan takes, as a multiple of', 'Wall', 'CPU'],
      [
        ['jscpd', ...times(used.peer)],
        ['a tenth of the code', ...times(used.tenth)],
      ],
    );
    const index = new CloneIndex();
    const { groups } = await index.scan({ cwd: whole.folder });
    await measureUpdates(index, whole);
    console.log(`${availableParallelism()} cores, with a load of ${loadavg()[1]?.toFixed(1)}.\n`);
    await printPrecision(groups);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Files of every size gain a blank first line, which moves all their functions and has them parsed again. */
async function measureUpdates(index: CloneIndex, { folder, files }: Corpus): Promise<void> {
  const bySize = files
    .map((file) => ({ file, bytes: readFileSync(join(folder, file)) }))
    .sort((a, b) => a.bytes.length - b.bytes.length);
  const chosen = new Set(Array.from({ length: saves }, (_, i) => Math.ceil(((i + 0.5) * files.length) / saves) - 1));
  const [walls, cpus]: [number[], number[]] = [[], []];
  for (const { file, bytes } of bySize.filter((_, position) => chosen.has(position))) {
    writeFileSync(join(folder, file), Buffer.concat([Buffer.from('\n'), bytes]));
    const [start, before] = [performance.now(), process.cpuUsage()];
    await index.update({ cwd: folder }, [file]);
    const { user, system } = process.cpuUsage(before);
    walls.push(performance.now() - start);
    cpus.push((user + system) / 1000);
  }
  const row = (title: string, values: number[]) => [
    title,
    median(values).toFixed(0),
    Math.max(...values).toFixed(0),
    String(values.filter((value) => value <= 100).length),
  ];
  printTable(
    [`Update after each of ${walls.length} saves`, 'Median', 'Slowest', 'Within 100 ms'],
    [row('Wall, ms', walls), row('CPU, ms', cpus)],
  );
}

const readingSchema = z.object({ id: z.string(), clone: z.boolean() });

/** An id is a hash, so the lowest ones are a fair sample, and the same one in each run. */
async function printPrecision(groups: readonly CloneGroup[]): Promise<void> {
  const labels = new Map<string, boolean>();
  for await (const { id, clone } of readJsonLines(join(import.meta.dirname, 'read-groups.jsonl'), readingSchema)) {
    labels.set(id, clone);
  }
  const sample = groups.toSorted((a, b) => (a.id < b.id ? -1 : 1)).slice(0, groupsRead);
  printTable(
    ['Groups', 'Reported', 'In the sample', 'Model-labelled', 'Clones', 'Precision'],
    [...cloneTypeSchema.options, 'all'].map((title) => {
      const isMeant = ({ type }: CloneGroup) => title === 'all' || type === title;
      const sampled = sample.filter(isMeant);
      const read = sampled.flatMap(({ id }) => labels.get(id) ?? []);
      const counts = [groups.filter(isMeant), sampled, read, read.filter(Boolean)].map(({ length }) => String(length));
      return [title, ...counts, read.length > 0 ? (read.filter(Boolean).length / read.length).toFixed(2) : 'no data'];
    }),
  );
}
