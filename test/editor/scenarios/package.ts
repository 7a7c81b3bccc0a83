import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { languages } from '../../../engine/languages/languages';
import { portablePath } from '../../../engine/workspace/paths';
import { activationEvents } from '../../../package.json';
import { checkout, vsix } from '../harness/session';

const neededAtRunTime = ['dist', 'probes', 'grammars', 'engine/learned/weights'];
/** The build bundles the probes that are written in TypeScript. */
const notNeeded = /\.(map|md|ts)$|(^|\/)(\.|__pycache__|tsconfig\.json)|^dist\/cli\.js$/;

export function packageScenarios(): void {
  test('holds every bundle, probe, grammar and weight file, in under 15 MB', () => {
    const shipped = new Set(Object.keys(unzipSync(readFileSync(vsix))));
    const needed = neededAtRunTime
      .flatMap((folder) => readdirSync(join(checkout, folder), { recursive: true, withFileTypes: true }))
      .filter((entry) => entry.isFile())
      .map((entry) => portablePath(checkout, join(entry.parentPath, entry.name)))
      .filter((file) => !notNeeded.test(file));
    expect(needed).toContain('dist/worker.js');
    expect(needed.filter((file) => !shipped.has(`extension/${file}`))).toEqual([]);
    expect(statSync(vsix).size).toBeLessThan(15_000_000);
  });

  test('starts for each of the engine’s languages, and for nothing else', () => {
    const ids = languages.flatMap(({ editorIds }) => Object.keys(editorIds));
    expect(activationEvents.toSorted()).toEqual(ids.map((id) => `onLanguage:${id}`).sort());
  });
}
