import { endedWith } from '../../../process/child';
import type { Probe } from '../../../process/probe';
import type { TestFailure, TestResult } from '../../testing';
import type { Listed, PassEvent, Thrown } from './passes';

export interface PassRecord {
  /** Undefined if the runner never got as far as the tests. */
  listed?: Listed[];
  results: TestResult[];
  /** How the runner's process ended, if it did. */
  ending?: string;
  /** A test hung or ended the process, so those after it have no result. */
  cutShort: boolean;
  /** The probe is gone. */
  killed: boolean;
  /** The tests left nothing in the probe. */
  isAsNew?: boolean;
  /** The time until the first test started. */
  loadSeconds: number;
}

interface Listener {
  /** The id of the file. */
  label: string;
  loadSeconds: number;
  testSeconds: number;
  onLoad(path: string, shift: number): void;
  onRefusal(action: string): void;
  interpret(result: TestResult, thrown: Thrown | undefined): TestResult;
  onResult?(result: TestResult): void;
}

/** Follows one pass to its end, and ends the probe if a test will not stop. */
export async function readPass(probe: Probe<PassEvent>, listener: Listener): Promise<PassRecord> {
  const record: PassRecord = { results: [], cutShort: false, killed: false, loadSeconds: 0 };
  const started = performance.now();
  let running: string | undefined;
  let loadedAny = false;
  // A probe that is killed takes its last few events with it, so a test may have begun unheard.
  let wasKilled = false;
  // A retry, or a hook after the test, can still change its result, so each is held until another test is heard of.
  let held: TestResult | undefined;
  const release = (unless?: string) => {
    if (!held || held.id === unless) return;
    record.results.push(held);
    listener.onResult?.(held);
    held = undefined;
  };
  const finish = (kind: TestFailure['kind']): PassRecord => {
    record.loadSeconds ||= (performance.now() - started) / 1000;
    const neverLoaded = (wasKilled || (!record.listed?.length && loadedAny)) && !held && record.results.length === 0;
    const diedLoading = neverLoaded && (kind === 'timeout' || (record.ending && record.ending !== 'status 0'));
    const id = running ?? (diedLoading ? listener.label : undefined);
    release(id);
    if (id !== undefined) held = deathOf(id, running ? 'call' : 'import', kind, record.ending);
    release();
    return { ...record, cutShort: record.cutShort || id !== undefined };
  };

  for (;;) {
    const arrival = await probe.next(running === undefined ? listener.loadSeconds : listener.testSeconds);
    if (arrival.kind !== 'message') {
      const ending = arrival.kind === 'ended' ? arrival.ending : undefined;
      record.ending = ending ? endedWith(ending) : 'no answer';
      record.killed = true;
      wasKilled = ending?.signal === 'SIGKILL' && !ending.excess;
      return finish(ending ? 'crash' : 'timeout');
    }
    const { message } = arrival;
    if (message.event === 'loaded') {
      loadedAny = true;
      listener.onLoad(message.file, message.shift);
    } else if (message.event === 'refused') listener.onRefusal(message.action);
    else if (message.event === 'tests') {
      // A file that several projects of a workspace take is listed by each.
      const known = new Set(record.listed?.map(({ id }) => id));
      record.listed = [...(record.listed ?? []), ...message.tests.filter(({ id }) => !known.has(id))];
    } else if (message.event === 'started') {
      record.loadSeconds ||= (performance.now() - started) / 1000;
      release(message.id);
      running = message.id;
    } else if (message.event === 'result') {
      release(message.result.id);
      held = listener.interpret(message.result, message.thrown);
      if (message.result.testId === running) running = undefined;
    } else {
      record.killed = record.cutShort = message.event === 'stuck';
      if (message.event === 'stuck') await probe.kill();
      else Object.assign(record, { ending: message.ending, isAsNew: message.isAsNew });
      return finish('crash');
    }
  }
}

function deathOf(id: string, phase: TestFailure['phase'], kind: TestFailure['kind'], ending?: string): TestResult {
  const wording =
    kind === 'timeout'
      ? { type: 'Timeout', message: 'still running when its time was up' }
      : { type: 'Crash', message: `the process ended${ending ? ` with ${ending}` : ''}` };
  return {
    id,
    testId: id,
    status: 'failed',
    seconds: 0,
    tracing: 'cut-short',
    failure: { phase, kind, stack: [], ...wording },
  };
}
