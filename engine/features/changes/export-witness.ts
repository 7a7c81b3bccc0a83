import { existsSync } from 'node:fs';
import { pinDown, type Stage } from '../../experiments/checks/pin-down';
import { RunnerPool } from '../../experiments/runner-pool';
import { heldAlready } from '../../languages/test-homes';
import { type Staging, type TestSubject, Unwritable } from '../../languages/test-writer';
import type { Testing } from '../../languages/testing';
import { type WitnessTest, witnessTestSchema } from '../../reports/check';
import { withoutSecrets } from '../../secrets/without-secrets';
import { editBetween } from '../../workspace/line-edits';
import { canonicalPath } from '../../workspace/paths';
import { ProblemError } from '../../workspace/problem-error';
import { checkFile } from './check-file';
import type { CheckOptions, WitnessTestRequest } from './check-request';
import type { FileOptions } from './judge-functions';
import type { Entry } from './list-verdicts';
import { readVersions, type Versions } from './versions';

type Ways = (subject: TestSubject) => Promise<Staging[]>;

const declined = (reason: string): WitnessTest => ({ outcome: 'declined', reason });

/** Turns a function's witness into a regression test, and offers it once it has passed on the old code and failed on the new. */
export function exportWitness(request: WitnessTestRequest, options: CheckOptions = {}): Promise<WitnessTest> {
  const subject = { request, paths: [request.file], schema: witnessTestSchema };
  return withoutSecrets(subject, options, (guarded) => findAndWrite(request, guarded));
}

async function findAndWrite(request: WitnessTestRequest, options: CheckOptions): Promise<WitnessTest> {
  const pool = options.pool ?? new RunnerPool();
  try {
    const check = { ...request, paths: [request.file], includeTests: true };
    const [versions] = await readVersions(check, options.signal);
    const testing = versions?.language.testing;
    if (!versions || !testing) return declined(`Inquest cannot run tests for ${request.file}.`);
    const find = async (more: Partial<FileOptions>) => {
      const { listing } = await checkFile(versions, check, { ...options, pool, only: request.function, ...more });
      return listing?.entries.find(({ verdict }) => verdict.witness);
    };
    const entry = await find({});
    if (!entry) return declined(`No input shows a difference in ${request.function} any more. Check it again.`);
    const test = await write(versions, testing, entry, options);
    if (test.outcome === 'offered' || entry.found?.use) return test;
    // The project's own tests, or the function's callers, may know how to get at what this witness could not.
    for (const more of [...(entry.found?.recorded ? [] : [{ wantsRecorded: true }]), { wantsCallers: true }]) {
      const other = await find(more);
      const found = 'wantsRecorded' in more ? { recorded: other?.found?.recorded } : other?.found;
      const written = other && (await write(versions, testing, { ...other, found }, options));
      if (written?.outcome === 'offered') return written;
    }
    return test;
  } catch (error) {
    if (error instanceof ProblemError) return declined(error.message);
    throw error;
  } finally {
    if (!options.pool) await pool.close();
  }
}

async function write(versions: Versions, testing: Testing, entry: Entry, options: CheckOptions): Promise<WitnessTest> {
  const { workspace } = versions;
  options.onProgress?.('Running the test on both versions');
  const reasons: string[] = [];
  for (const { ways, called } of waysFor(versions, entry)) {
    const sides = sidesOf(versions, testing, entry, called);
    try {
      const [before = [], after = []] = await Promise.all(sides.map(({ subject }) => ways(subject)));
      for (const [at, staging] of before.entries()) {
        const stage = (side: 0 | 1, own = staging): Stage => ({
          ...sides[side],
          workspace,
          testing,
          signal: options.signal,
          staging: own,
        });
        const pinned = await pinDown(
          [stage(0), stage(1, after[at])],
          entry.verdict.witness?.old.outcome !== 'returned',
        );
        if (pinned.outcome === 'declined') reasons.push(pinned.reason);
        else {
          const held = heldAlready(workspace, pinned.draft);
          // No other way is to be tried.
          if (held) throw new ProblemError('same-test', held, 'Nothing needs adding.');
          const { name, framework, code, file, text } = pinned.draft;
          const edit = editBetween(workspace.relative(file), workspace.read(file) ?? '', text);
          return { outcome: 'offered', name, framework, code, createsFile: !existsSync(file), edit };
        }
      }
    } catch (error) {
      if (!(error instanceof Unwritable)) throw error;
      reasons.push(`The witness cannot be written as a test: ${error.message}.`);
    }
  }
  return declined(reasons[0] ?? 'The witness cannot be written as a test.');
}

/** A recorded witness may be a call of another function. */
function waysFor({ running, change, path }: Versions, { found, verdict }: Entry): { ways: Ways; called?: string }[] {
  const { invented, recorded, use, given } = found ?? {};
  const all: { ways: Ways; called?: string }[] = [];
  if (given) {
    const { old, new: now, difference } = given.finding;
    const witness = {
      old: old.observation,
      new: now.observation,
      difference,
      parameters: [],
      given: given.call.trim(),
    };
    all.push({ ways: (subject) => running.witnessWriter.invented(subject, witness) });
  }
  if (recorded) {
    const called = verdict.witness?.recorded?.function;
    const word = called ?? verdict.name;
    const isImporter = (file: string) => {
      const target =
        file !== path && change.versions[1].files.read(file)?.includes(word) && change.versions[1].find(file, { word });
      return target && target.kind === 'own' && target.path === path;
    };
    const importers = change.setting.sources?.().filter(isImporter).map(change.setting.syntax.moduleName) ?? [];
    const { info: test, variant, variation } = recorded;
    const [call, ordinal] =
      recorded.kind === 'call' ? [recorded.old, Number(recorded.key.split('.')[1])] : [recorded.call, 0];
    all.push({
      ways: (subject) =>
        running.witnessWriter.recorded(subject, { test, variant, call, ordinal, variation, importers }),
      called,
    });
  }
  if (invented) {
    const witness = {
      old: invented.old.observation,
      new: invented.new.observation,
      difference: invented.difference,
      parameters: invented.parameters,
      use,
    };
    all.push({ ways: (subject) => running.witnessWriter.invented(subject, witness) });
  }
  return all;
}

/** On the old code, the test calls the function by its old name and in its old file. */
function sidesOf(versions: Versions, testing: Testing, { verdict }: Entry, called: string | undefined) {
  const { workspace, language, change, path, earlier, neighbours } = versions;
  // Mocha's test files are known by their folder and their text, not by their names.
  const textOf = (each: string) => (testing.supportsTests(workspace.relative(each)) && workspace.read(each)) || '';
  const holdsTests = (each: string) =>
    language.extensions.some((extension) => each.endsWith(extension)) && testing.holdsTests(each, () => textOf(each));
  const testFiles = workspace.listFiles(workspace.project, holdsTests);
  const sideOf = (side: 0 | 1, home: string, name: string, overlay: Map<string, string>) => {
    const { links } = change.versions[side].module(home);
    const moduleName = change.setting.syntax.moduleName(home);
    return {
      path: home,
      overlay,
      subject: { workspace, path: home, testFiles, links, moduleName, function: called ?? name },
    };
  };
  const oldPath = verdict.oldFile ? canonicalPath(verdict.oldFile, workspace.cwd) : (earlier?.path ?? path);
  const followsMove = oldPath !== path || verdict.oldName !== undefined;
  const before = Object.entries(neighbours).filter(
    ([file]) => followsMove || !testing.supportsTests(workspace.relative(file)),
  );
  const own: [string, string][] = earlier ? [[earlier.path, earlier.text]] : [];
  return [
    sideOf(0, oldPath, verdict.oldName ?? verdict.name, new Map([...before, ...own])),
    sideOf(1, path, verdict.name, new Map([[path, versions.text ?? '']])),
  ] as const;
}
