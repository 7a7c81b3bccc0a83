import { mkdtempSync, rmSync } from 'node:fs';
import { loadavg, tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { Random } from '../../engine/experiments/inputs/random';
import { BuiltInScorer, builtInScorer } from '../../engine/features/oracles/scorers/built-in/built-in-scorer';
import { suggestFiles } from '../../engine/features/oracles/suggest-files';
import { suggestOracles } from '../../engine/features/oracles/suggest-oracles';
import type { SuggestedFile } from '../../engine/features/oracles/suggestion';
import { writeJsonLines } from '../common/json-lines';
import { median } from '../common/statistics';
import { printTable } from '../common/table';
import { fetchLibrary, type Library, libraries } from '../oracle-checks/libraries';
import { compileJava } from './compiling/java';
import { compilePython } from './compiling/python';
import { compileTypeScript } from './compiling/typescript';

const compilers = { maven: compileJava, pypi: compilePython, npm: compileTypeScript };

const measured: Library[] = [
  { name: 'commons-io-2.15.1', release: 'commons-io:commons-io:2.15.1', registry: 'maven', source: 'src/main/java' },
  ...libraries,
  { name: 'rxjs', release: 'rxjs@7.8.1', registry: 'npm', source: 'src' },
];
const sampleSize = 50;
const lensLines = 2000;

/** Compiles every suggestion, draws a sample to read, and times the lens. */
export async function measureLibraries(sampleFile: string | undefined): Promise<void> {
  const byLanguage = new Map<string, SuggestedFile[]>();
  const rows: string[][] = [];
  for (const library of measured.toSorted((a, b) => a.registry.localeCompare(b.registry))) {
    const files = await suggestFiles({ cwd: await fetchLibrary(library), paths: [library.source] });
    const scratch = mkdtempSync(join(tmpdir(), 'inquest-'));
    const errors = await compilers[library.registry](files, scratch).finally(() =>
      rmSync(scratch, { recursive: true }),
    );
    for (const error of errors) console.error(error);
    const kinds = suggestionsIn(files).map(({ kind }) => kind);
    const counts = ['pre', 'post', 'throws'].map((kind) => kinds.filter((each) => each === kind).length);
    const documented = files.reduce((sum, file) => sum + file.documented, 0);
    rows.push([library.release, ...[documented, kinds.length, ...counts, errors.length].map(String)]);
    byLanguage.set(library.registry, [...(byLanguage.get(library.registry) ?? []), ...files]);
  }
  printTable(['Library', 'Documented functions', 'Suggestions', 'Pre', 'Post', 'Throws', 'Compile errors'], rows);
  if (sampleFile) writeJsonLines(sampleFile, [...byLanguage.values()].flatMap(sampleOf));
  const times: string[][] = [];
  for (const files of byLanguage.values()) times.push(await timeLens(files));
  printTable(['File', 'Lines', 'Documented functions', 'Suggestions', 'New file', 'After an edit'], times);
  console.log(`Wall ms (CPU ms), medians of 9 requests, at a load average of ${loadavg()[0]?.toFixed(1)}.`);
}

const suggestionsIn = (files: SuggestedFile[]) =>
  files.flatMap(({ functions }) =>
    functions.flatMap(({ target, suggestions }) =>
      suggestions.map(({ report: { kind, exception, expression, sentence } }) => ({
        function: `${target.qualifiedName}(${target.parameters.map(({ name }) => name).join(', ')})`,
        kind,
        exception,
        expression,
        sentence,
      })),
    ),
  );

/** Overloads repeat their wording, so each sentence is drawn at most once. */
function sampleOf(files: SuggestedFile[]) {
  const random = new Random(0);
  const distinct = new Map(suggestionsIn(files).map((each) => [each.sentence, { each, order: random.next() }]));
  const drawn = [...distinct.values()].sort((a, b) => a.order - b.order).slice(0, sampleSize);
  return drawn.map(({ each }) => ({ language: files[0]?.language.name, ...each }));
}

/** Times the documented file whose length is nearest to 2,000 lines, and no less. */
async function timeLens(files: SuggestedFile[]): Promise<string[]> {
  const linesOf = ({ path, workspace }: SuggestedFile) => workspace.read(path)?.split('\n').length ?? 0;
  const distance = (file: SuggestedFile) => Math.abs(linesOf(file) - lensLines) + (linesOf(file) < lensLines ? 1e5 : 0);
  const [file] = files.filter(({ functions }) => functions.length > 0).sort((a, b) => distance(a) - distance(b));
  if (!file) return [];
  const { path, workspace } = file;
  const edited = (edit: number) => {
    const unsaved = { [path]: `${workspace.read(path)}${'\n'.repeat(edit)}` };
    return { cwd: workspace.cwd, paths: [path], unsaved };
  };
  const times = [
    await medianTime((edit) => suggestFiles(edited(edit), { scorer: new BuiltInScorer(builtInScorer().network) })),
    await medianTime((edit) => suggestOracles(edited(edit))),
  ];
  return [basename(path), ...[linesOf(file), file.documented, suggestionsIn([file]).length].map(String), ...times];
}

async function medianTime(request: (edit: number) => Promise<unknown>): Promise<string> {
  const runs: { cpu: number; wall: number }[] = [];
  for (let edit = 1; edit <= 12; edit++) {
    const [cpu, wall] = [process.cpuUsage(), performance.now()];
    await request(edit);
    const { user, system } = process.cpuUsage(cpu);
    if (edit > 3) runs.push({ cpu: (user + system) / 1000, wall: performance.now() - wall });
  }
  return `${Math.round(median(runs.map(({ wall }) => wall)))} (${Math.round(median(runs.map(({ cpu }) => cpu)))})`;
}
