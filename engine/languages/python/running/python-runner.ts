import { join } from 'node:path';
import * as z from 'zod';
import type { Arrival, Probe } from '../../../process/probe';
import type { Sandbox } from '../../../process/sandbox';
import { ProblemError } from '../../../workspace/problem-error';
import type { Workspace } from '../../../workspace/workspace';
import { type Observation, observationSchema } from '../../observations';
import { type Loading, loadedSchema, type ProgramSource, type Runner, rejectedSchema } from '../../running';
import type { Offers, RunPlan } from '../../value-plans';
import { type PythonRuntime, startProbe, startupProblem } from '../start-probe';

const messageSchema = z.discriminatedUnion('event', [
  z.object({ event: z.literal('hello'), version: z.string(), reusable: z.boolean() }),
  loadedSchema,
  rejectedSchema,
  z.object({ event: z.literal('importing'), name: z.string() }),
  z.object({ event: z.literal('ready'), unusable: z.array(z.string()) }),
  z.object({ event: z.literal('unloaded') }),
  z.object({ event: z.literal('checked'), valid: z.array(z.boolean()) }),
  /** After a `spent` run, the rest of its batch has to be asked for again. */
  z.object({ event: z.literal('observed'), observation: observationSchema, spent: z.boolean() }),
  observationSchema.pick({ outcome: true, detail: true, completed: true }).extend({ event: z.literal('lost') }),
]);
type Message = z.infer<typeof messageSchema>;

const answerSeconds = 60;
/** The probe keeps to a plan's time by itself, unless it is stuck in a way that no signal reaches. */
const graceSeconds = 20;

export class PythonRunner implements Runner {
  runtime: string | undefined;
  readonly sandbox: string | undefined;
  private probe: Probe<Message> | undefined;
  private greeted = false;
  private reusable = false;
  private serving = false;
  private closed = false;
  private loadRequest: object = {};
  private offers: Offers = {};
  private avoid: string[] = [];

  constructor(
    private readonly python: PythonRuntime,
    private readonly containment: Sandbox | undefined,
  ) {
    this.sandbox = containment?.name;
    this.probe = this.start();
  }

  async load(workspace: Workspace, programs: ProgramSource[]): Promise<Loading> {
    const own = new Set(programs.map(({ path }) => path));
    this.avoid = [];
    this.loadRequest = {
      command: 'load',
      programs,
      overlay: Object.fromEntries([...workspace.unsaved].filter(([path]) => path.endsWith('.py') && !own.has(path))),
      importFolders: [workspace.project, join(workspace.project, 'src')],
    };
    // A process that was kept warm may have died since.
    return (await this.tryToLoad()) ?? (await this.tryToLoad()) ?? this.giveUp('reading the code');
  }

  async findSyntaxError(text: string) {
    this.loadRequest = { command: 'compile', text };
    const answer = (await this.tryToLoad()) ?? (await this.tryToLoad()) ?? this.giveUp('reading the code');
    return answer.event === 'rejected' ? answer : undefined;
  }

  async offer(offers: Offers): Promise<string[]> {
    this.offers = offers;
    for (;;) {
      if ((this.serving || !this.probe) && !(await this.tryToLoad())) this.giveUp('reading the code');
      this.probe?.send({ command: 'offer', slots: offers, avoid: this.avoid });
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
      if (!asked) this.probe?.send({ command: 'run', plans: plans.slice(index) });
      const message = await this.receive(2 * plan.seconds + graceSeconds);
      asked = message?.event === 'observed' && !message.spent;
      if (message?.event === 'observed') observations.push(this.redacted(message.observation));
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
      if (!asked && !this.reusable) await this.discard();
    }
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
    const containment = { sandbox: this.containment, allowNetwork: false };
    // The seed of a run is in its plan. This one fixes the order of sets, alike for a warm process and a new one.
    return startProbe(this.python, messageSchema, { request: { service: 'running', seed: 0 }, containment });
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
    if (message?.event === 'loaded' || message?.event === 'rejected') return message;
    await this.discard();
    return undefined;
  }

  private async greet(probe: Probe<Message>): Promise<void> {
    const arrival = await probe.next(answerSeconds);
    if (arrival.kind !== 'message' || arrival.message.event !== 'hello') {
      await this.discard();
      throw startupProblem(
        this.python.interpreter,
        arrival.kind === 'ended' ? arrival.ending : undefined,
        probe.output,
      );
    }
    this.greeted = true;
    this.reusable = arrival.message.reusable;
    this.runtime = `Python ${arrival.message.version}`;
  }

  /** Undefined once the process has died or fallen silent. */
  private async receive(seconds: number): Promise<Message | undefined> {
    const arrival: Arrival<Message> | undefined = await this.probe?.next(seconds);
    if (arrival?.kind === 'message') return arrival.message;
    this.lastEnding =
      arrival?.kind === 'timed-out'
        ? { outcome: 'timed-out', detail: 'the interpreter stopped answering' }
        : { outcome: 'crashed', detail: 'the interpreter ended' };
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
    const cause = `${this.python.interpreter.path} stopped while ${doing}.`;
    throw new ProblemError('probe-failed', cause, 'Select less code, or check the interpreter with `inquest doctor`.');
  }

  /** A fragment can read the environment, and what it shows may reach a report or a model. */
  private redacted(observation: Observation): Observation {
    const { redact } = this.python.environment;
    const text = JSON.stringify(observation);
    if (redact(text) === text) return observation;
    return observationSchema.parse(JSON.parse(text, (_, value) => (typeof value === 'string' ? redact(value) : value)));
  }
}
