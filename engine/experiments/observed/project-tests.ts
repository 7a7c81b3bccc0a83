import type { TestRunner, TestSession } from '../../languages/testing';
import { discoverReach, type Reach, rememberedReach } from '../recorded/reaching-tests';
import { recordingTests } from '../recorded/record-tests';
import type { TestPair } from '../recorded/test-pair';
import { observingBudget, patience } from '../thresholds';
import { type Fault, withFault } from './faults';
import type { Observed, ObservedFile } from './observed';
import { recordedExamples } from './recorded-examples';

type Reaching = Reach['tests'][number];

interface Listeners {
  onProgress?: (message: string) => void;
  onNotice: (notice: string) => void;
}

const sharedSetUp = /scope *=|setUp(Class|Module)|[bB]efore(All|Class|\()|cache/;

/** Adds examples from the calls that the project's tests make, and finds out which of the caught faults those tests miss. */
export async function withProjectTests(
  file: ObservedFile,
  all: Observed[],
  { onProgress, onNotice }: Listeners,
): Promise<Observed[]> {
  const { workspace, path } = file;
  const text = workspace.read(path) ?? '';
  const recording = await recordingTests(
    file,
    all.map(({ subject, target }) => ({ ...target, name: subject.function })),
  );
  if (!recording) return all;

  onProgress?.('Running the tests that may call it');
  const { pair, runner, files, functions } = recording;
  const trials = new Trials(file, runner, pair);
  try {
    const contents = [
      path,
      text,
      JSON.stringify(functions),
      ...files.flatMap((each) => [each, workspace.read(each) ?? '']),
    ];
    const reach = rememberedReach(contents) ?? (await discoverReach(pair, all.length, contents));
    if (reach.isLayered) await pair.moveToLayer();
    if (reach.leftOut.length > 0 && reach.tests.some(({ length }) => length === 0)) onNotice(noticeOn(reach));
    const results: Observed[] = [];
    for (const [watch, observed] of all.entries()) {
      const reaching = reach.tests[watch] ?? [];
      if (reaching.length > 0) onProgress?.(`Running the tests of ${observed.target.qualifiedName} with faults in it`);
      const recorded = await recordedExamples(file, observed, { pair, watch, tests: reaching.map(({ id }) => id) });
      // A test that could not run may be the very one that calls it.
      const isKnown = reaching.length > 0 || reach.leftOut.length === 0;
      const catches = isKnown ? await trials.catchesOf(recorded, reaching) : undefined;
      results.push({ ...recorded, tests: catches && { count: reaching.length, catches } });
    }
    return results;
  } finally {
    await trials.close();
    await pair.close();
  }
}

function noticeOn({ leftOut, why }: Reach): string {
  const others = leftOut.length > 1 ? ` and ${leftOut.length - 1} more` : '';
  const first = why ? ` The first failure is ${why}.` : '';
  return `No calls were taken from ${leftOut[0]}${others}. Tests give calls only if they pass when contained, with no network.${first}`;
}

/** Runs tests that pass with one fault after another. */
class Trials {
  private open: { key: string; session: TestSession } | undefined;

  constructor(
    private readonly file: ObservedFile,
    private readonly runner: TestRunner,
    private readonly pair: TestPair,
  ) {}

  /** Each assertion has a fault tried before any has two. One that no trial settled is left out. */
  async catchesOf({ assertions }: Observed, reaching: Reaching): Promise<Map<Fault, boolean>> {
    const { workspace, path, language } = this.file;
    // A fault that few assertions catch is likelier to get past the tests too.
    const rarity = (fault: Fault) => assertions.filter(({ catches }) => catches.includes(fault)).length;
    const turns = assertions.flatMap(({ catches }) =>
      catches.toSorted((a, b) => rarity(a) - rarity(b)).map((fault, turn) => ({ fault, turn })),
    );
    const faults = [...new Set(turns.sort((a, b) => a.turn - b.turn).map(({ fault }) => fault))];
    if (reaching.length === 0 || faults.length === 0) return new Map();
    const tests = reaching.slice(0, observingBudget.tests);
    const session = await this.sessionFor([...new Set(tests.map(({ file }) => file))]);
    const verdicts = new Map<Fault, boolean>();
    const own = tests.map(({ id }) => id);
    // A shared fixture calls the function during one test, and the tests after it may be those that check the result.
    const later = session.tests.slice(session.tests.findIndex(({ id }) => own.includes(id)));
    const hasFixtures = tests.some(({ file }) => sharedSetUp.test(workspace.read(file) ?? ''));
    const wider = later.filter(({ leftOut }) => hasFixtures && !leftOut).slice(0, observingBudget.tests);
    const ids = [...new Set([...own, ...wider.map(({ id }) => id)])];
    const control = await session.trial(ids, new Map(), patience.discoverySeconds);
    if (control.status !== 'ran' || control.results.some(({ failure }) => failure)) return verdicts;
    const seconds = patience.secondsAfterHang + 4 * control.results.reduce((sum, each) => sum + each.seconds, 0);
    for (const fault of faults.slice(
      0,
      observingBudget[language.testing?.reloadsInTrials ? 'slowTrials' : 'quickTrials'],
    )) {
      const trial = await session.trial(ids, new Map([[path, withFault(workspace.read(path) ?? '', fault)]]), seconds);
      if (trial.status !== 'ran') continue;
      const isCaught = trial.results.some(({ failure }) => failure);
      if (isCaught || tests.length === reaching.length) verdicts.set(fault, isCaught);
    }
    return verdicts;
  }

  async close(): Promise<void> {
    await this.open?.session.close();
    this.open = undefined;
  }

  private async sessionFor(files: string[]): Promise<TestSession> {
    const key = files.join('\0');
    if (this.open?.key === key) return this.open.session;
    await this.close();
    const { containment } = this.pair;
    this.open = { key, session: await this.runner.open({ files, seed: this.file.seed, containment }) };
    return this.open.session;
  }
}
