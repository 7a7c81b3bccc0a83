import { join } from 'node:path';
import { whyItFailed } from '../../../process/child';
import type { Sandbox } from '../../../process/containment';
import { findSandbox } from '../../../process/sandbox';
import { type Grammar, loadGrammar } from '../../../syntax/grammar';
import { ProblemError } from '../../../workspace/problem-error';
import type { Workspace } from '../../../workspace/workspace';
import type { Observation } from '../../observations';
import { ProbeRunner, runMessageSchema } from '../../probe-runner';
import type { Loading, ProgramSource, Runner, Running } from '../../running';
import type { Offers, RunPlan, ValuePlan } from '../../value-plans';
import { compileProblem, gistOf } from '../build/compile-problem';
import type { CompileError } from '../build/compiler';
import type { JavaProject } from '../build/java-project';
import { describeProject } from '../build/project';
import { agentWherePossible } from '../jvm/agent';
import { digestOf } from '../jvm/cache';
import { compileProbe } from '../jvm/probe-classes';
import { forInventedInputs, startJvm } from '../jvm/start-jvm';
import { findToolchain, type Toolchain } from '../jvm/toolchain';
import { javaWitnessWriter } from '../test-writer/witness-test';
import { outlineOf, type Program, Programs, requestFor } from './programs';
import { cluesOfRelated } from './related';
import { Slots } from './slots';
import { type Placing, placingIn } from './supplied';
import { Versions } from './versions';

export const javaRunning: Running = {
  witnessWriter: javaWitnessWriter,
  isSlowToStart: true,
  spareRounds: 3,
  async locate(workspace, signal) {
    const toolchain = findToolchain(workspace, signal);
    const project = await describeProject(toolchain, join(workspace.project, 'src', 'main', 'java', 'Any.java'));
    const sandbox = await findSandbox();
    return {
      identity: digestOf([toolchain.jdk.home, project, toolchain.settings, toolchain.environment.variables]),
      start: () => startRunner(toolchain, project, sandbox),
    };
  },
};

async function startRunner(asking: Toolchain, project: JavaProject, sandbox: Sandbox | undefined): Promise<Runner> {
  const hooks = await compileProbe(asking, ['hooks']);
  const [driver, agent, grammar] = await Promise.all([
    compileProbe(asking, ['common', 'running'], [hooks]),
    agentWherePossible(asking, sandbox),
    loadGrammar('java'),
  ]);
  // The processes outlive the request that started them.
  const toolchain = { ...asking, signal: undefined };
  // Names make a witness readable, and joining strings through invokedynamic would slow each loading of the classes.
  const compilerFlags = [...project.compilerFlags, '-parameters', '-XDstringConcat=inline'];
  const compiled = { ...project, compilerFlags, compileOnly: [...project.compileOnly, hooks] };
  const own = forInventedInputs(project);
  const jvm = {
    mainClass: 'inquest.running.Main',
    classpath: [driver],
    project: { ...own, jvmFlags: [...own.jvmFlags, ...(agent ? [] : [`-Xbootclasspath/a:${hooks}`])] },
    agent,
    containment: { sandbox, allowNetwork: false },
  };
  return new JavaRunner(
    grammar,
    new Versions(toolchain, compiled),
    project,
    (context) =>
      new ProbeRunner({
        name: 'Java',
        program: toolchain.jdk.java,
        sandbox: sandbox?.name,
        extensions: [],
        graceSeconds: 30,
        context,
        start: () => startJvm(toolchain, runMessageSchema, jvm),
        startupProblem(ending, output) {
          const cause = `${toolchain.jdk.java} did not start: ${ending ? whyItFailed(ending, output) : 'it gave no answer'}`;
          return new ProblemError(
            'probe-failed',
            cause,
            "Check the build's JVM flags, and `java.jvmArgs` in inquest.json.",
          );
        },
      }),
  );
}

/** The engine reads and marks the code, one JVM compiles it, and another holds the versions side by side. */
class JavaRunner implements Runner {
  private readonly probe: ProbeRunner;
  private readonly programs: Programs;
  private request: object = {};
  private placing: Placing | undefined;

  constructor(
    private readonly grammar: Grammar,
    private readonly versions: Versions,
    private readonly project: JavaProject,
    startProbe: (context: () => object) => ProbeRunner,
  ) {
    this.probe = startProbe(() => this.request);
    this.programs = new Programs(grammar, versions);
  }

  get runtime(): string | undefined {
    return this.probe.runtime;
  }

  get sandbox(): string | undefined {
    return this.probe.sandbox;
  }

  async load(workspace: Workspace, sources: ProgramSource[]): Promise<Loading> {
    const programs: Program[] = [];
    for (const [at, source] of sources.entries()) {
      const program = await this.programs[source.function ? 'ofFunction' : 'ofSelection'](workspace, source);
      const error = this.ownError(workspace, source, program.version.errors);
      if (error) return { event: 'rejected', reason: 'syntax', program: at, ...error };
      if (source.function && program.target === undefined)
        return {
          event: 'rejected',
          reason: 'no-function',
          program: at,
          message: `${source.function} is no method of a named class`,
          line: null,
        };
      programs.push(program);
    }
    const [first] = programs;
    const last = programs.at(-1);
    const related = last ? cluesOfRelated(this.grammar, workspace, last.source.path, last.source.text, last.clues) : [];
    const slots = new Slots([...programs.map(({ clues }) => clues), ...related]);
    this.request = requestFor(programs, slots);
    this.placing =
      first && !first.source.function
        ? this.grammar.read(first.source.text, (root) => placingIn(root, first))
        : undefined;
    await this.probe.load(workspace, []);
    const parameters = first?.marked.functions[first.target ?? -1]?.names ?? [];
    return {
      event: 'loaded',
      programs: programs.map((each) => outlineOf(each, slots, parameters)),
      slots: slots.all,
      notices: [],
    };
  }

  async findSyntaxError(workspace: Workspace, source: ProgramSource) {
    const { version } = await this.programs.whole(workspace, source);
    // The message is to speak of the code as it was written.
    const plain = version.errors.length > 0 ? await this.programs.compile(workspace, source, source.text) : version;
    return this.ownError(workspace, source, plain.errors);
  }

  offer(offers: Offers): Promise<string[]> {
    return this.probe.offer(offers);
  }

  async run(plans: RunPlan[]): Promise<Observation[]> {
    const observations = await this.probe.run(plans.map(withModelValues));
    for (const { details } of observations) if (details && this.placing) details.injected = this.placing(details);
    return observations;
  }

  areLiterals(texts: string[]): Promise<boolean[]> {
    return Promise.resolve(texts.map((text) => literalIn(text) !== undefined));
  }

  async close(): Promise<void> {
    await Promise.all([this.probe.close(), this.versions.close()]);
  }

  /** An error in another file is no fault of this one, and is thrown. */
  private ownError(workspace: Workspace, { path }: ProgramSource, errors: CompileError[]) {
    const own = errors.find(({ file, code }) => file === path && code !== 'compiler.err.doesnt.exist');
    const isOwn =
      own && !errors.some(({ code, message }) => code === 'compiler.err.doesnt.exist' && message.includes('.'));
    if (errors.length > 0 && !isOwn) throw compileProblem(workspace, this.project, errors);
    const lines = errors.flatMap(({ file, line }) => (file === path ? line : []));
    return own && { message: gistOf(own), line: own.line > 0 ? own.line : null, lines };
  }
}

/** The user's own pins are compiled into the code. */
function withModelValues(plan: RunPlan): RunPlan {
  const given = Object.entries(plan.pins).flatMap(([key, { text, origin }]) => {
    const value = origin === 'model' && literalIn(text);
    return value ? [[key, value] as const] : [];
  });
  return { ...plan, values: { ...plan.values, ...Object.fromEntries(given) } };
}

function literalIn(text: string): ValuePlan | undefined {
  if (/^-?\d+L?$/i.test(text)) return { kind: 'int', value: Number.parseInt(text, 10) };
  if (/^-?\d+\.\d+[fd]?$/i.test(text)) return { kind: 'float', value: Number.parseFloat(text) };
  if (/^(true|false)$/.test(text)) return { kind: 'bool', value: text === 'true' };
  return /^(["'])[^\\]*\1$/.test(text) ? { kind: 'str', value: text.slice(1, -1) } : undefined;
}
