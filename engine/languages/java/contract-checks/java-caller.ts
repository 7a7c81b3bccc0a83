import * as z from 'zod';
import { NativeCodeProblem } from '../../../process/containment';
import type { Probe } from '../../../process/probe';
import { findSandbox } from '../../../process/sandbox';
import { type Application, type Input, type Recipes, recipesSchema } from '../../call-inputs';
import { bindingsOf, variablesOf } from '../../call-scripts';
import type { Call } from '../../callees';
import {
  type Caller,
  type CallResult,
  type CallTrial,
  type CheckedFile,
  callResultSchema,
  type Description,
  descriptionSchema,
  lostCall,
  refusalSchema,
} from '../../contract-checks';
import type { DocumentedFunction } from '../../contracts';
import { compileProject } from '../build/compile-project';
import type { JavaProject } from '../build/java-project';
import { describeProject } from '../build/project';
import { agentWherePossible } from '../jvm/agent';
import { compileProbe } from '../jvm/probe-classes';
import { forInventedInputs, startJvm } from '../jvm/start-jvm';
import type { Toolchain } from '../jvm/toolchain';
import { importsOf } from '../syntax/header';

const answerSeconds = 120;
const resultsSchema = z.object({ results: z.array(callResultSchema) });

/** Calls methods by reflection, in a guarded JVM on the project's classpath. The driver is probes/java/contracts. */
export class JavaCaller implements Caller {
  private probe: Probe<unknown> | undefined;
  private file: CheckedFile | undefined;
  private built: { project: JavaProject; classpath: string[] } | undefined;
  private readonly known = new Map<string, Recipes>();

  constructor(private readonly toolchain: Toolchain) {}

  async load(file: CheckedFile): Promise<void> {
    const project = await describeProject(this.toolchain, file.path);
    const isSame = project.key === this.built?.project.key;
    if (!isSame) await this.close();
    if (!isSame || project.tool === 'no build') {
      const { classpath } = await compileProject(this.toolchain, project, { files: [file.path], tests: false });
      this.built = { project, classpath };
    }
    // What can be made depends on the package that asks.
    if (!isSame || file.outline.packageName !== this.file?.outline.packageName) this.known.clear();
    this.file = file;
  }

  async describe(target: DocumentedFunction, exceptions: string[]): Promise<Description> {
    return descriptionSchema.parse(await this.ask({ command: 'describe', target: targetOf(target, exceptions) }));
  }

  async recipes(name: string): Promise<Recipes> {
    const recipes = this.known.get(name) ?? recipesSchema.safeParse(await this.ask({ command: 'recipes', name })).data;
    if (recipes) this.known.set(name, recipes);
    return recipes ?? { makers: [], steps: [] };
  }

  async call({ target, callee, before, after }: CallTrial, calls: Call[], afresh = false): Promise<CallResult[]> {
    const bindings = bindingsOf(callee);
    const [sourcesBefore, sourcesAfter] = [before, after].map((conditions) =>
      conditions.map((condition) => this.file?.notation.condition(condition, bindings)),
    );
    const answer = await this.ask({
      command: 'call',
      afresh,
      target: targetOf(target, Object.keys(callee.exceptions)),
      before: sourcesBefore,
      after: sourcesAfter,
      result: bindings.result,
      variables: variablesOf(callee, bindings),
      calls: calls.map((call) => call.map(onWire)),
    });
    const refusal = refusalSchema.safeParse(answer).data;
    const results = refusal ? [lostCall(refusal.refused)] : resultsSchema.parse(answer).results;
    // A thread that hangs cannot be stopped, and the guards never forget that they acted.
    if (results.some(({ ending, refused }) => ending === 'lost' || refused?.length)) await this.close();
    const heldBack = NativeCodeProblem.among(results.flatMap(({ refused = [] }) => refused));
    if (heldBack) throw heldBack;
    return results;
  }

  async compiles(statements: string[]): Promise<boolean> {
    const answer = await this.ask({ command: 'compile', statements });
    return z.object({ compiles: z.literal(true) }).safeParse(answer).success;
  }

  async close(): Promise<void> {
    const { probe } = this;
    this.probe = undefined;
    await probe?.kill();
  }

  private async ask(request: object): Promise<unknown> {
    const { file, built } = this;
    if (!file || !built) throw new Error('No Java file is loaded.');
    this.probe ??= await this.start(built.project);
    const { probe } = this;
    const imports = importsOf(file.workspace.read(file.path) ?? '');
    probe.send({ ...request, classpath: built.classpath, package: file.outline.packageName ?? '', imports });
    const arrival = await probe.next(answerSeconds);
    if (arrival.kind === 'message') return arrival.message;
    await this.close();
    return { refused: arrival.kind === 'ended' ? 'the JVM ended' : 'the JVM stopped answering' };
  }

  private async start(project: JavaProject): Promise<Probe<unknown>> {
    const { toolchain } = this;
    const sandbox = await findSandbox();
    const driver = await compileProbe(toolchain, ['common', 'contracts']);
    return startJvm(toolchain, z.unknown(), {
      mainClass: 'inquest.contracts.Main',
      classpath: [driver],
      project: forInventedInputs(project),
      agent: await agentWherePossible(toolchain, sandbox),
      containment: { sandbox, allowNetwork: false },
    });
  }
}

const targetOf = ({ owner, name, role, parameters }: DocumentedFunction, exceptions: string[]) => ({
  owner: owner?.text ?? '',
  name,
  isConstructor: role === 'constructor',
  exceptions,
  names: parameters.map((each) => each.name),
  types: parameters.map(({ type }) => type.name),
});

/** Numbers go as text, since JSON has no NaN. A maker goes by its id. */
function onWire(input: Input | null): unknown {
  const applied = (each: Application) => ({ maker: each.maker.id, arguments: each.arguments.map(onWire) });
  switch (input?.kind) {
    case 'integer':
    case 'real':
      return { ...input, value: String(input.value) };
    case 'same':
      return { ...input, place: String(input.place) };
    case 'sequence':
      return { ...input, items: input.items.map(onWire) };
    case 'mapping':
      return { ...input, entries: input.entries.map((entry) => entry.map(onWire)) };
    case 'made':
      return { kind: 'made', ...applied(input), steps: input.steps.map(applied) };
    default:
      return input;
  }
}
