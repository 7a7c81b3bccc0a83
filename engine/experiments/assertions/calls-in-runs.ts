import type * as z from 'zod';
import { type Recipes, recipesSchema } from '../../languages/call-inputs';
import { bindingsOf, type Spelling, scriptOf } from '../../languages/call-scripts';
import type { Call } from '../../languages/callees';
import {
  type Caller,
  type CallResult,
  type CallTrial,
  type CheckedFile,
  callResultSchema,
  type Describer,
  type Description,
  descriptionSchema,
  type HostedCalling,
  lostCall,
  refusalSchema,
} from '../../languages/contract-checks';
import type { DocumentedFunction } from '../../languages/contracts';
import type { Choice, RunEvent } from '../../languages/observations';
import type { Runner } from '../../languages/running';
import { ProblemError } from '../../workspace/problem-error';
import { offerValues } from '../inputs/offers';
import { runPlan } from '../plans';
import { patience } from '../thresholds';

/** One invented answer puts all the calls of its run in doubt. */
const callsInOneRun = 45;

/** A variable with its first value is no invention, nor is a file that stays missing, or the handle of a write. */
function isInvented({ key, value, path }: Choice, events: RunEvent[]): boolean {
  const isStillMissing = value.kind === 'str' && value.value === 'missing';
  if (path?.step.kind === 'question')
    return path.step.name !== 'is as declared' && !(path.step.name === 'on disk' && isStillMissing);
  return value.kind !== 'object' || !events.some(({ target }) => key.startsWith(`${target}(`) && key.endsWith(')'));
}

const givesNoAnswer = ({ kind, target }: RunEvent) => /^(write|delete|sleep)$/.test(kind) || target === 'clearTimeout';

/** Makes calls inside ordinary runs, which record effects instead of having them. */
export class CallsInRuns implements Caller {
  private file: CheckedFile | undefined;
  private describer: Describer | undefined;
  private readonly known = new Map<string, Recipes>();

  constructor(
    private readonly runner: Runner,
    private readonly hosting: HostedCalling,
    private readonly spelling: Spelling,
  ) {}

  async load(file: CheckedFile): Promise<void> {
    const program = await this.hosting.program(file);
    const loaded = await this.runner.load(file.workspace, [program]);
    if (loaded.event === 'rejected') {
      const cause = `${file.workspace.relative(file.path)} does not compile: ${loaded.message}.`;
      throw new ProblemError('syntax', cause, 'Correct it, and check again.');
    }
    await this.runner.offer(offerValues(loaded, [program]));
    this.describer = await this.hosting.describer?.(file, this.runner);
    this.file = file;
    this.known.clear();
  }

  async describe(target: DocumentedFunction, exceptions: string[]): Promise<Description> {
    if (this.describer) return this.describer.describe(target, exceptions);
    const hints = Object.fromEntries(target.parameters.map(({ name, type }) => [name, type.text]));
    const { qualifiedName, startLine, endLine } = target;
    const request = { command: 'describe', function: qualifiedName, startLine, endLine, hints, exceptions };
    const { answers, ending } = await this.ask(request, descriptionSchema);
    return answers[0] ?? { refused: `loading its module failed (${ending})` };
  }

  async recipes(name: string): Promise<Recipes> {
    const recipes = this.known.get(name) ??
      (await this.describer?.recipes(name)) ??
      (await this.ask({ command: 'recipes', name }, recipesSchema)).answers[0] ?? { makers: [], steps: [] };
    this.known.set(name, recipes);
    return recipes;
  }

  /** Every run starts afresh. Only for a call that is made by itself are the arguments of effects written out. */
  async call({ callee, before, after }: CallTrial, calls: Call[], afresh = false): Promise<CallResult[]> {
    const bindings = bindingsOf(callee);
    const notation = this.hosting.runsAs ?? this.file?.notation;
    const [sourcesBefore, sourcesAfter] = [before, after].map((conditions) =>
      conditions.map((condition) => notation?.condition(condition, bindings)),
    );
    const scripts = calls.slice(0, callsInOneRun).map((call) => scriptOf(this.spelling, callee, call));
    const { exceptions, awaits, form, target } = callee;
    const conditions = { before: sourcesBefore, after: sourcesAfter, result: bindings.result };
    const request = { command: 'call', scripts, ...conditions, exceptions, awaits, form, target };
    const { answers, ending, invented, effects } = await this.ask(request, callResultSchema, !afresh);
    const results = answers.map((result) => ({ ...result, effects, invented: invented || result.invented }));
    return answers.length < scripts.length ? [...results, lostCall(ending)] : results;
  }

  /** The runner belongs to its pool. */
  async close(): Promise<void> {}

  private async ask<T>(job: object, schema: z.ZodType<T>, terse = true) {
    const [observation] = await this.runner.run([runPlan({ ...patience.calls, job, detailed: true, terse })]);
    const { details, choices = [], answers: messages = [], detail, exception, outcome } = observation ?? {};
    const refusal = refusalSchema.safeParse(messages[0]).data?.refused;
    const stop = outcome === 'exited' ? 'it ends the process' : (detail ?? outcome);
    const events = details?.events.filter(({ kind }) => kind !== 'log' && kind !== 'yield') ?? [];
    return {
      answers: messages.flatMap((message) => schema.safeParse(message).data ?? []),
      ending: refusal ?? (exception ? `${exception.type}: ${exception.message}` : (stop ?? 'no answer')),
      /** One call's invented answer may live on in the module, so the whole run is in doubt. */
      invented:
        Boolean(observation?.refused?.length) ||
        choices.some((each) => isInvented(each, events)) ||
        !events.every(givesNoAnswer),
      effects: events.map(({ text }) => text).join('\n'),
    };
  }
}
