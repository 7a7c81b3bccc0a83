import { extname } from 'node:path';
import * as z from 'zod';
import type { Ending } from '../process/child';
import { NativeCodeProblem } from '../process/containment';
import type { Arrival, Probe } from '../process/probe';
import { ProblemError } from '../workspace/problem-error';
import type { Workspace } from '../workspace/workspace';
import { type WriteCaller, withCaller } from './given-calls';
import { type Observation, observationSchema } from './observations';
import { type Loaded, type Loading, loadedSchema, type ProgramSource, type Runner, rejectedSchema } from './running';
import type { Offers, RunPlan } from './value-plans';

export const runMessageSchema = z.discriminatedUnion('event', [
  z.object({ event: z.literal('hello'), version: z.string(), reusable: z.boolean() }),
  /** With `sketches`, the slots have yet to be inferred. */
  loadedSchema.extend({ sketches: z.unknown().optional() }),
  rejectedSchema,
  z.object({ event: z.literal('importing'), name: z.string() }),
  z.object({ event: z.literal('ready'), unusable: z.array(z.string()) }),
  z.object({ event: z.literal('unloaded') }),
  z.object({ event: z.literal('checked'), valid: z.array(z.boolean()) }),
  /** After a `spent` run, the rest of its batch has to be asked for again. */
  z.object({ event: z.literal('observed'), observation: observationSchema, spent: z.boolean() }),
  observationSchema
    .pick({ outcome: true, detail: true, completed: true })
    .extend({ event: z.literal('lost'), isLast: z.boolean().optional() }),
]);
type Message = z.infer<typeof runMessageSchema>;

/** What sets one language's probe apart. */
interface RunningProbe {
  /** Such as `Python`. */
  name: string;
  /** The path of the program that runs it. */
  program: string;
  sandbox: string | undefined;
  /** Of the files whose unsaved text it should see. */
  extensions: string[];
  /** The probe keeps to a plan's time by itself, unless it is stuck. It is then given this much longer. */
  graceSeconds: number;
  /** It cannot say which run hung or crashed until it is told to be `wary`, which is slower. */
  isHasty?: boolean;
  start(): Probe<Message>;
  /** For a probe that does not make a program's `call` itself. */
  writeCaller?: WriteCaller;
  /** For a probe that cannot run the engine's inference itself. The `hints` go back to it with the offers. */
  infer?(loaded: Loaded, sketches: unknown): { loaded: Loaded; hints: object };
  /** More fields for the request to load. */
  context?(workspace: Workspace): object;
  /** Why it ended, or fell silent, before its first word. */
  startupProblem(ending: Ending | undefined, output: string): ProblemError;
}

const answerSeconds = 60;

export class ProbeRunner implements Runner {
  runtime: string | undefined;
  readonly sandbox: string | undefined;
  private probe: Probe<Message> | undefined;
  private greeted = false;
  private reusable = false;
  private serving = false;
  private closed = false;
  private isWary = false;
  private loadRequest: object = {};
  private offers: Offers = {};
  private hints: object | undefined;
  private avoid: string[] = [];

  constructor(private readonly kind: RunningProbe) {
    this.sandbox = kind.sandbox;
    this.probe = this.start();
  }

  async load(workspace: Workspace, sources: ProgramSource[]): Promise<Loading> {
    const programs: ProgramSource[] = [];
    for (const [program, source] of sources.entries()) {
      const caller = source.call !== undefined && (await this.kind.writeCaller?.(source.call));
      if (this.kind.writeCaller && caller === undefined) {
        const message = `it does not parse, or does not end in an expression`;
        return { event: 'rejected', reason: 'syntax', program, message, line: null };
      }
      programs.push(caller ? withCaller(source, caller) : source);
    }
    // A file whose assertions are checked may be imported as well.
    const own = new Set(programs.flatMap(({ path, asserts }) => (asserts ? [] : path)));
    this.avoid = [];
    this.isWary = false;
    this.loadRequest = {
      command: 'load',
      programs,
      overlay: Object.fromEntries(
        [...workspace.unsaved].filter(([path]) => this.kind.extensions.includes(extname(path)) && !own.has(path)),
      ),
      ...this.kind.context?.(workspace),
    };
    // A process that was kept warm may have died since.
    return (await this.tryToLoad()) ?? (await this.tryToLoad()) ?? this.giveUp('reading the code');
  }

  async findSyntaxError(_: Workspace, { text, path }: ProgramSource) {
    this.loadRequest = { command: 'compile', text, path };
    const answer = (await this.tryToLoad()) ?? (await this.tryToLoad()) ?? this.giveUp('reading the code');
    return answer.event === 'rejected' ? answer : undefined;
  }

  async offer(offers: Offers): Promise<string[]> {
    this.offers = offers;
    for (;;) {
      if ((this.serving || !this.probe) && !(await this.tryToLoad())) this.giveUp('reading the code');
      this.probe?.send({ command: 'offer', slots: offers, hints: this.hints, avoid: this.avoid });
      let importing: string | undefined;
      let message = await this.receive(answerSeconds);
      for (; message?.event === 'importing'; message = await this.receive(answerSeconds)) importing = message.name;
      if (message?.event === 'ready') {
        this.serving = true;
        return message.unusable;
      }
      if (importing === undefined || this.avoid.includes(importing)) this.giveUp('loading the imports');
      this.avoid.push(importing);
    }
  }

  async run(plans: RunPlan[]): Promise<Observation[]> {
    const observations: Observation[] = [];
    let asked = false;
    for (const [index, plan] of plans.entries()) {
      if (!this.serving) await this.offer(this.offers);
      if (!asked) this.probe?.send({ command: 'run', plans: plans.slice(index), wary: this.isWary });
      const message = await this.receive(2 * plan.seconds + this.kind.graceSeconds * (this.isWary ? 4 : 1));
      if (!message && this.kind.isHasty && !this.isWary) {
        this.isWary = true;
        return [...observations, ...(await this.run(plans.slice(index)))];
      }
      asked = message?.event === 'observed' && !message.spent;
      if (message?.event === 'observed') observations.push(message.observation);
      else {
        const ending = message?.event === 'lost' ? message : { ...this.lastEnding, completed: [] };
        observations.push({
          outcome: ending.outcome,
          outOfTime: ending.outcome === 'timed-out',
          detail: ending.detail,
          completed: ending.completed,
          failed: [],
          choices: [],
        });
      }
      if ((!asked && !this.reusable) || (message?.event === 'lost' && message.isLast)) await this.discard();
    }
    const heldBack = NativeCodeProblem.among(observations.flatMap(({ refused = [] }) => refused));
    if (heldBack) throw heldBack;
    return observations;
  }

  async areLiterals(texts: string[]): Promise<boolean[]> {
    if (texts.length === 0) return [];
    if (!this.serving) await this.offer(this.offers);
    this.probe?.send({ command: 'check', texts });
    const message = await this.receive(answerSeconds);
    return message?.event === 'checked' ? message.valid : texts.map(() => false);
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.discard();
  }

  private lastEnding: Pick<Observation, 'outcome' | 'detail'> = { outcome: 'crashed' };

  private start(): Probe<Message> {
    if (this.closed) throw new Error('The runner has been closed.');
    this.greeted = false;
    return this.kind.start();
  }

  private async tryToLoad(): Promise<Loading | undefined> {
    if (this.serving && !this.reusable) await this.discard();
    if (this.serving) {
      this.probe?.send({ command: 'unload' });
      // Anything sent before the answer would be read by the process that is about to end.
      await this.receive(answerSeconds);
    }
    this.serving = false;
    this.probe ??= this.start();
    this.probe.send(this.loadRequest);
    if (!this.greeted) await this.greet(this.probe);
    const message = await this.receive(answerSeconds);
    if (message?.event === 'loaded' && message.sketches && this.kind.infer) {
      const { sketches, ...bare } = message;
      const { loaded, hints } = this.kind.infer(bare, sketches);
      this.hints = hints;
      return loaded;
    }
    if (message?.event === 'loaded' || message?.event === 'rejected') return message;
    await this.discard();
    return undefined;
  }

  private async greet(probe: Probe<Message>): Promise<void> {
    const arrival = await probe.next(answerSeconds);
    if (arrival.kind !== 'message' || arrival.message.event !== 'hello') {
      await this.discard();
      throw this.kind.startupProblem(arrival.kind === 'ended' ? arrival.ending : undefined, probe.output);
    }
    this.greeted = true;
    this.reusable = arrival.message.reusable;
    this.runtime = `${this.kind.name} ${arrival.message.version}`;
  }

  /** Undefined once the process has died or fallen silent. */
  private async receive(seconds: number): Promise<Message | undefined> {
    const arrival: Arrival<Message> | undefined = await this.probe?.next(seconds);
    if (arrival?.kind === 'message') return arrival.message;
    const excess = arrival?.kind === 'ended' ? arrival.ending.excess : undefined;
    this.lastEnding =
      arrival?.kind === 'timed-out'
        ? { outcome: 'timed-out', detail: 'the interpreter stopped answering' }
        : /heap out of memory|invalid (array|table) (length|size)|invalid size error/i.test(this.probe?.output ?? '')
          ? { outcome: 'out-of-memory', detail: 'the interpreter ran out of memory' }
          : { outcome: 'crashed', detail: excess ? `the interpreter sent ${excess}` : 'the interpreter ended' };
    await this.discard();
    return undefined;
  }

  private async discard(): Promise<void> {
    const { probe } = this;
    this.probe = undefined;
    this.serving = false;
    await probe?.kill();
  }

  private giveUp(doing: string): never {
    const cause = `${this.kind.program} stopped while ${doing}.`;
    throw new ProblemError('probe-failed', cause, 'Select less code, or check the interpreter with `inquest doctor`.');
  }
}
