import { existsSync } from 'node:fs';
import { importersOf } from '../../experiments/recorded/importers';
import { discoverReach, type Reach, rememberedReach } from '../../experiments/recorded/reaching-tests';
import { type RecordedResult, RecordedSearch } from '../../experiments/recorded/search-recorded';
import { TestPair, type Version } from '../../experiments/recorded/test-pair';
import { stampOf, type WarmTests } from '../../experiments/recorded/warm-tests';
import { recordedBudget } from '../../experiments/thresholds';
import { relatedTestFiles } from '../../languages/related-test-files';
import { containmentForTests } from '../../process/sandbox';
import { linesOf } from '../../workspace/line-edits';
import { ProblemError } from '../../workspace/problem-error';
import type { EditedFunction } from './find-edits';
import type { Unit } from './project/file-edits';
import type { Versions } from './versions';
import { watchesFor } from './watches';

interface RecordedRequest {
  versions: Versions;
  texts: [string, string];
  unit: Unit;
  /** Those of its edited functions that recorded inputs should judge. */
  wanted: EditedFunction[];
  /** Other inputs have found nothing amiss, so fewer variations will do. */
  isQuick: boolean;
  warm: WarmTests;
  seed: number;
  signal: AbortSignal;
  onProgress?(message: string): void;
}

interface RecordedEvidence {
  results: Map<EditedFunction, RecordedResult>;
  /** The names of the recorded functions, by their places. */
  names: string[];
  notices: string[];
}

const mostNamed = 3;

/** Compares two versions of a file on the calls that the project's own tests make. */
export async function recordedEvidence(request: RecordedRequest): Promise<RecordedEvidence> {
  try {
    return await runReachingTests(request);
  } catch (error) {
    request.signal.throwIfAborted();
    if (!(error instanceof ProblemError)) throw error;
    return { results: new Map(), names: [], notices: [`The project's tests gave no inputs. ${error.message}`] };
  }
}

async function runReachingTests(request: RecordedRequest): Promise<RecordedEvidence> {
  const { versions, unit, texts, wanted, seed, signal } = request;
  const { workspace, path, language } = versions;
  const { testing } = language;
  const { functions, subjects } = watchesFor(unit.definitions, unit.edited, wanted);
  const names = functions.map(([, now]) => now.name);
  const evidence: RecordedEvidence = { results: new Map(), names, notices: [] };
  if (!testing?.recordsBoundaries || !existsSync(path)) return evidence;
  const topics = names.map((name) => ({ path, name, weight: 1 }));
  const related = relatedTestFiles(workspace, language, topics, path).map((each) => each.path);
  // A runner that starts anew for each file is too slow to be tried on those that cannot load the change.
  const importers = testing.loadsFilesInTurn && related.length > 0 ? importersOf(path, workspace, language) : undefined;
  const candidates = related.filter((each) => importers?.has(each) ?? true).slice(0, recordedBudget.testFiles);
  const [first] = candidates;
  if (!first) return evidence;

  const isForTests = (file: string) => testing.supportsTests(workspace.relative(file));
  // Both versions run the tests as they are now, unless those had to follow a move.
  const earlier = Object.entries(versions.neighbours).filter(([file]) => unit.oldPath !== path || !isForTests(file));
  const homes = [unit.oldPath, path] as const;
  const versionOf = (side: 0 | 1): Version => ({
    overlay: new Map([...(side === 0 ? earlier : []), [homes[side], texts[side]]]),
    recording: {
      file: homes[side],
      functions: functions.map((pair) => ({ startLine: pair[side].startLine, endLine: pair[side].endLine })),
      changedLines: wanted.flatMap(({ lines }) => lines[side]),
      seed,
    },
  });
  const contents = [path, texts[0], ...names, ...candidates.flatMap((file) => [file, workspace.read(file) ?? ''])];
  const both: [Version, Version] = [versionOf(0), versionOf(1)];
  const { loadsFilesInTurn } = testing;
  const reachKey = JSON.stringify(contents);
  const remembered = rememberedReach(contents);
  const choose = ({ tests }: Reach) =>
    [
      ...new Map(
        subjects
          .flatMap(({ watch }) => spreadOut(tests[watch] ?? [], recordedBudget.testsOfFunction))
          .map((each) => [each.id, each]),
      ).values(),
    ].slice(0, recordedBudget.tests);
  if (remembered && choose(remembered).length === 0) return evidence;
  request.onProgress?.('Running the tests that reach the change');
  const open = async (own: AbortSignal) =>
    new TestPair(
      await testing.createRunner(workspace, first, own, { passesOverBroken: true }),
      candidates,
      both,
      await containmentForTests(false),
      workspace.root,
      loadsFilesInTurn,
    );
  const key = stampOf(workspace, path, [homes, seed, earlier.filter(([file]) => file !== homes[0])]);
  return request.warm.use(key, signal, open, async ({ pair, reaches }) => {
    let reach = remembered ?? reaches.get(reachKey);
    if (!reach) {
      pair.restart(candidates, both);
      // The new side can load meanwhile, where loading is all that it has to do.
      if (!loadsFilesInTurn) pair.session(1).catch(() => undefined);
      reach = await discoverReach(pair, functions.length, contents);
      reaches.set(reachKey, reach);
    }
    evidence.notices.push(...noticesOn(reach));
    const chosen = choose(reach);
    if (chosen.length === 0) return evidence;
    if (reach.isLayered) await pair.moveToLayer();
    pair.restart(
      candidates.filter((file) => !loadsFilesInTurn || chosen.some((each) => each.file === file)),
      both,
    );
    // A runner that loads the file anew for each round takes far longer over one.
    const rounds = recordedBudget.rounds / (request.isQuick ? 3 : 1) / (loadsFilesInTurn ? 2 : 1);
    const calling = new Set(subjects.flatMap(({ watch }) => (reach.tests[watch] ?? []).map(({ id }) => id)));
    const search = new RecordedSearch(pair, subjects, await cluesOf(request));
    const results = await search.run(
      chosen.map(({ id }) => id),
      rounds,
      spreadOut([...calling], recordedBudget.testsInReserve),
    );
    if (search.wasCutShort)
      evidence.notices.push(`The tests of ${workspace.relative(path)} are slow, so fewer of their inputs were varied.`);
    for (const [at, each] of wanted.entries()) if (results[at]?.runs) evidence.results.set(each, results[at]);
    return evidence;
  });
}

function noticesOn({ leftOut }: Reach): string[] {
  const more = leftOut.length > mostNamed ? ` and ${leftOut.length - mostNamed} more` : '';
  const listed = leftOut.slice(0, mostNamed).join(', ') + more;
  return leftOut.length > 0
    ? [`These tests gave no inputs, as on the baseline they fail or run out of time when contained: ${listed}.`]
    : [];
}

/** Neighbouring tests tend to be cases of one another. */
const spreadOut = <T>(items: T[], most: number): T[] =>
  items.filter((_, at) => Math.floor((at * most) / items.length) !== Math.floor(((at - 1) * most) / items.length));

async function cluesOf({ versions, texts, wanted }: RecordedRequest) {
  const syntax = await versions.language.loadSyntax();
  const sides = wanted.flatMap(({ old, new: now, lines, reliesOn }) =>
    [old, now].map((own, side) => ({
      own,
      text: texts[side] ?? '',
      lines: lines[side] ?? [],
      under: reliesOn[side] ?? [],
    })),
  );
  const sources = sides.flatMap(({ own, under, text }) =>
    [own, ...under].map((each) => linesOf(text, each.startLine, each.endLine)),
  );
  const changed = sides.flatMap(({ text, lines }) => lines.map((line) => linesOf(text, line, line)));
  const wordsIn = (pieces: string[]) => new Set(pieces.join('\n').match(/[\p{L}\d_$]+/gu));
  const speltOut = new Set(texts.flatMap((text) => syntax.literals(text)));
  return {
    words: wordsIn(sources),
    changedWords: wordsIn(changed),
    literals: [...new Set([...changed, ...sources].flatMap((each) => syntax.literals(each)))],
    isSpeltOut: (text: string) => speltOut.has(text),
  };
}
