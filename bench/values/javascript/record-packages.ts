import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { runProgram } from '../../../engine/process/run-program';
import { findSandbox } from '../../../engine/process/sandbox';
import { makeScratch, removeScratch } from '../../../engine/process/scratch';
import { shippedPath } from '../../../engine/workspace/paths';
import { digestOf } from '../../changes/cases';
import { writeJsonLines } from '../../common/json-lines';
import { packageSources } from '../../common/npm-packages';
import { type RecordedSite, readRecordedSites } from '../recorded-sites';
import type { Split } from '../split';

const cache = shippedPath('.cache', 'values', 'javascript');
const shares: Split[] = [
  'measured',
  'measured',
  'validation',
  'training',
  'training',
  'training',
  'training',
  'training',
];
const fileOf = (split: Split) => join(cache, `${split}.jsonl`);

/** Records the npm packages if need be, and returns the file of a split's uses. A package's name decides its split. */
export async function recordPackages(split: Split): Promise<string> {
  if (existsSync(fileOf(split))) return fileOf(split);
  const sandbox = await findSandbox();
  if (!sandbox) throw new Error('Recording runs code that nobody has read, so it needs an OS sandbox.');
  const { folder } = await packageSources();
  const scratch = makeScratch();
  try {
    const [outfile, out] = [join(scratch, 'recorder.cjs'), join(scratch, 'sites.jsonl')];
    const entryPoints = [shippedPath('bench', 'values', 'javascript', 'recorder.ts')];
    await build({ entryPoints, outfile, bundle: true, platform: 'node', logLevel: 'error' });
    const { status, stderr } = await runProgram({
      command: process.execPath,
      args: [outfile, folder, out],
      cwd: scratch,
      containment: { sandbox, allowNetwork: false },
      writable: scratch,
      seconds: 1800,
    });
    if (status !== 0) throw new Error(`The packages could not be recorded.\n${stderr}`);
    const sites: RecordedSite[] = [];
    for await (const site of readRecordedSites(out)) sites.push(site);
    mkdirSync(cache, { recursive: true });
    for (const each of new Set(shares))
      writeJsonLines(
        fileOf(each),
        sites.filter(({ project }) => shares[digestOf(project) % shares.length] === each),
      );
  } finally {
    await removeScratch(scratch);
  }
  return fileOf(split);
}
