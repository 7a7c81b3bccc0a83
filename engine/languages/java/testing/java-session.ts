import type { ProbeSession } from '../../probe-session';
import type { Recording } from '../../recording';
import type { RunOptions, TestFailure, TestResult, TestSession, Trial } from '../../testing';
import { gistOf } from '../build/compile-problem';
import type { CompileError } from '../build/compiler';
import { type RecordedVersion, recordedVersion } from './boundaries';
import { type Layers, resourceName } from './layers';

/** A JVM that runs tests. Edits reach it as compiled classes. */
export class JavaSession implements TestSession {
  private closed = false;

  constructor(
    private jvm: ProbeSession,
    private readonly restart: () => Promise<ProbeSession>,
    private readonly layers: Layers,
    private readonly isInFunction: (file: string, line: number) => boolean,
    readonly notes: string[],
    private recorded?: RecordedVersion,
  ) {}

  get environment() {
    return this.jvm.environment;
  }
  get tests() {
    return this.jvm.tests;
  }
  get loadResults() {
    return this.jvm.loadResults;
  }
  get loaded() {
    return this.recorded ? new Set([this.recorded.file]) : this.jvm.loaded;
  }
  get refused() {
    return this.jvm.refused;
  }

  output(): string {
    return this.jvm.output();
  }

  run(ids: string[], options: RunOptions, onResult?: (result: TestResult) => void): Promise<TestResult[]> {
    const request = { ...options, recording: this.recorded?.request };
    return this.jvm.run(ids, request, (result) => {
      // What the compiler made up, such as a default constructor or a record's accessor, has no source to suspect.
      for (const piece of (result.failure && result.reached) || []) {
        piece.topLevel ||= !this.isInFunction(piece.file, piece.line);
      }
      onResult?.(result);
    });
  }

  async trial(ids: string[], overlay: ReadonlyMap<string, string>, seconds: number): Promise<Trial> {
    // A trial's loader defines classes anew, but finds resources where the JVM started with them.
    if ([...overlay.keys()].some(resourceName)) return { status: 'unsupported' };
    const layer = overlay.size > 0 ? await this.layers.of(overlay) : undefined;
    if (layer?.errors[0]) return { status: 'invalid', compileError: gistOf(layer.errors[0]) };
    const trial = await this.jvm.trial(ids, new Map(layer && [['classes', layer.folder]]), seconds);
    if (trial.status !== 'unsupported' || this.closed) return trial;
    // The JVM has ended, over a thread that would not stop or a call of `System.exit`.
    await this.jvm.close();
    this.jvm = await this.restart();
    return { status: 'crashed' };
  }

  async renew(overlay: ReadonlyMap<string, string>, recording: Recording): Promise<boolean> {
    const recorded = await recordedVersion(this.layers, overlay, recording);
    if (recorded.errors.length === 0) this.recorded = recorded;
    return recorded.errors.length === 0;
  }

  close(): Promise<void> {
    this.closed = true;
    return this.jvm.close();
  }
}

/** Stands in for a JVM whose edited code did not compile. */
export function uncompiledSession(environment: TestSession['environment'], error: CompileError): TestSession {
  const { file, line } = error;
  const message = gistOf(error);
  const syntaxError = { file, line, message };
  const failure: TestFailure = {
    phase: 'import',
    kind: 'exception',
    type: 'CompileError',
    message,
    stack: [],
    syntaxError,
  };
  return {
    environment,
    tests: [],
    notes: [],
    loaded: new Set(),
    refused: [],
    loadResults: [{ id: file, testId: file, status: 'failed', seconds: 0, tracing: 'whole', failure }],
    output: () => '',
    run: async () => [],
    trial: async () => ({ status: 'invalid', compileError: message }),
    close: async () => {},
  };
}
