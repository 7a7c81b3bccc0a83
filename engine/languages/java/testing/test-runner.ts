import { isInside } from '../../../workspace/paths';
import { ProblemError } from '../../../workspace/problem-error';
import type { Workspace } from '../../../workspace/workspace';
import type { FunctionOutline, Syntax } from '../../language';
import { ProbeSession, testEventSchema } from '../../probe-session';
import type { RunnerOptions, SessionOptions, TestFailure, TestRunner, TestSession } from '../../testing';
import { CompileProblem } from '../build/compile-problem';
import { type CompiledProject, compileProject } from '../build/compile-project';
import { Compiler } from '../build/compiler';
import type { JavaProject } from '../build/java-project';
import { fetchLibraries } from '../build/libraries';
import { describeProject } from '../build/project';
import { type Agent, agentLibraries, flagsOf, prepareAgent } from '../jvm/agent';
import { compileProbe } from '../jvm/probe-classes';
import { startJvm } from '../jvm/start-jvm';
import { findToolchain, type Toolchain } from '../jvm/toolchain';
import { loadJavaSyntax } from '../syntax/java-syntax';
import { recordedVersion } from './boundaries';
import { JavaSession, uncompiledSession } from './java-session';
import { findJUnit, type JUnit } from './junit';
import { type Layer, Layers } from './layers';
import { holdsTests, isRunByBuild } from './test-files';

const startupSeconds = 60;
const mostOmitted = 30;
const mostLooseTests = 200;

interface Parts {
  named: string[];
  toolchain: Toolchain;
  project: JavaProject;
  junit: JUnit;
  compiler: Compiler;
  syntax: Syntax;
  agent: Agent;
  /** Inquest's own classes, and the jars that the project lacks. */
  probe: string[];
}

export async function createJavaRunner(
  workspace: Workspace,
  file: string,
  signal: AbortSignal,
  { named = [file], passesOverBroken, earlier }: RunnerOptions = {},
): Promise<JavaRunner> {
  const toolchain = findToolchain(workspace, signal);
  const built = await describeProject(toolchain, file);
  const junit = findJUnit(built);
  // Recorded code and drafted tests call the probe.
  const project = { ...built, compileOnly: [...built.compileOnly, await compileProbe(toolchain, ['hooks'])] };
  const compiler = new Compiler(toolchain, project);
  const isLoose = project.tool === 'no build';
  if (!isLoose && ![...project.sourceRoots, ...project.testRoots].some((root) => isInside(file, root))) {
    const cause = `${project.tool} does not compile ${workspace.relative(file)}.`;
    const folders = project.testRoots.map((root) => workspace.relative(root)).join(' or ');
    throw new ProblemError('no-tests', cause, `Move it into ${folders}, or add its folder to the build.`);
  }
  if (earlier?.runner instanceof JavaRunner && earlier.changed.every((path) => path.endsWith('.java')))
    compiler.inherit(earlier.runner.compiler);
  const [compiled, tools, syntax] = await Promise.all([
    passesOverBroken && !isLoose
      ? compileSoundTests(toolchain, project, file, compiler)
      : compileWithTests(toolchain, project, file, compiler),
    prepareProbe(toolchain, project, junit),
    loadJavaSyntax(),
  ]).catch(async (error: unknown) => {
    await compiler.rest();
    throw error;
  });
  return new JavaRunner({ named, toolchain, project, junit, compiler, syntax, ...tools }, compiled);
}

/** Code with no build may lie beside tests that do not compile, and then does without their company. */
function compileWithTests(toolchain: Toolchain, project: JavaProject, file: string, compiler: Compiler) {
  const { workspace } = toolchain;
  const compile = (files: string[]) => compileProject(toolchain, project, { files, tests: true, compiler });
  if (project.tool !== 'no build') return compile([file]);
  const isTest = (path: string) => path.endsWith('.java') && holdsTests(path, () => workspace.readSaved(path) ?? '');
  const all = new Set([file, ...workspace.listFiles(workspace.project, isTest).slice(0, mostLooseTests)]);
  return all.size > 1 ? compile([...all]).catch(() => compile([file])) : compile([file]);
}

/** In the middle of a refactoring, some tests have yet to follow. A drafted test has to compile. */
async function compileSoundTests(toolchain: Toolchain, project: JavaProject, file: string, compiler: Compiler) {
  const mayGo = (path: string) =>
    project.testRoots.some((root) => isInside(path, root)) && !(path === file && toolchain.workspace.unsaved.has(path));
  for (const omitted: string[] = []; ; ) {
    try {
      return await compileProject(toolchain, project, { files: [file], tests: true, compiler, omitted });
    } catch (error) {
      const broken = error instanceof CompileProblem ? [...new Set(error.errors.map((each) => each.file))] : [];
      if (broken.length === 0 || !broken.every(mayGo) || omitted.length > mostOmitted) throw error;
      omitted.push(...broken);
    }
  }
}

async function prepareProbe(toolchain: Toolchain, project: JavaProject, { missing }: JUnit) {
  // One question to the build fetches both.
  const fetched = (await fetchLibraries(toolchain, [...missing, ...agentLibraries])).slice(0, missing.length);
  const agent = await prepareAgent(toolchain);
  const own = project.libraries.map(({ path }) => path);
  const platform = [...fetched, ...own].filter((path) => /junit-platform-(launcher|engine|commons|console)/.test(path));
  const classes = await compileProbe(toolchain, ['common', 'testing'], [agent.hooks, ...platform]);
  return { agent, probe: [classes, ...fetched] };
}

export class JavaRunner implements TestRunner {
  readonly layers: Layers;
  private readonly outlines = new Map<string, FunctionOutline[]>();

  constructor(
    private readonly parts: Parts,
    private readonly compiled: CompiledProject,
  ) {
    this.layers = new Layers(parts.compiler, compiled);
  }

  get compiler(): Compiler {
    return this.parts.compiler;
  }

  async open(options: SessionOptions): Promise<TestSession> {
    const { overlay = new Map(), recording } = options;
    if (options.containment && !recording) this.layers.warmUp();
    const recorded = recording && (await recordedVersion(this.layers, overlay, recording));
    const layer = overlay.size > 0 && !recording ? await this.layers.of(overlay) : undefined;
    const [error] = (recorded ?? layer)?.errors ?? [];
    if (error) return uncompiledSession(this.environment(), error);
    const start = () => this.start(recorded ? { ...options, overlay: undefined } : options, layer);
    return new JavaSession(
      await start(),
      start,
      this.layers,
      (file, line) => this.isInFunction(file, line),
      this.notes(),
      recorded,
    );
  }

  close(): Promise<void> {
    return this.layers.close();
  }

  private async start(options: SessionOptions, layer: Layer | undefined): Promise<ProbeSession> {
    const { toolchain, project, junit, agent } = this.parts;
    const signal = AbortSignal.any([toolchain.signal, options.signal].flatMap((each) => each ?? []));
    const classpath = [...(layer ? [layer.folder] : []), ...this.parts.probe, ...this.compiled.classpath];
    const jvm = { mainClass: 'inquest.testing.Main', classpath, project, agent, signal };
    const probe = startJvm(toolchain, testEventSchema, { ...jvm, containment: options.containment });
    const index = Object.entries({ ...this.compiled.index, ...layer?.index }).filter(([source]) => source);
    const files = options.files.filter((file) => this.parts.named.includes(file) || isRunByBuild(project, file));
    probe.send({
      files,
      framework: junit.name,
      childFlags: flagsOf(agent),
      excludedTags: project.excludedTags,
      layer: layer?.folder,
      recompiled: Object.keys(layer?.index ?? {}),
      overlaid: [...(options.overlay?.keys() ?? [])],
      index: Object.fromEntries(index.map(([source, { classes }]) => [source, classes])),
    });
    const session = new ProbeSession(probe, this.environment(), { parseDump });
    try {
      const started = (await probe.next(startupSeconds)).kind === 'message';
      if (started && (await session.load(startupSeconds))) return session;
      const said = session
        .output()
        .split('\n')
        .filter((line) => !/^\s+(at |\.\.\. )/.test(line));
      const part = started ? 'JUnit' : 'The JVM';
      const cause = `${part} stopped before it reached the tests:\n${said.slice(-8).join('\n')}`;
      const cure = "Check the build's JVM flags and JUnit versions, and `java.jvmArgs` in inquest.json.";
      throw new ProblemError('runner-failed', cause, cure);
    } catch (error) {
      await probe.kill();
      throw error;
    }
  }

  private environment(): TestSession['environment'] {
    const { toolchain, project, junit } = this.parts;
    const { workspace, jdk, environment } = toolchain;
    const found = { runtime: `Java ${jdk.version}`, path: jdk.java, foundBy: jdk.foundBy, envFile: environment.file };
    return { ...found, folder: workspace.relative(project.workingFolder) || '.', framework: junit.name };
  }

  private isInFunction(file: string, line: number): boolean {
    const outlines = this.outlines.get(file) ?? this.parts.syntax.functions(this.compiled.sources.get(file) ?? '');
    this.outlines.set(file, outlines);
    return outlines.some(({ startLine, endLine }) => startLine <= line && line <= endLine);
  }

  private notes(): string[] {
    const { workspace } = this.parts.toolchain;
    const outside = this.parts.project.sourceRoots.find((root) => !isInside(root, workspace.root));
    if (!outside) return [];
    return [`The code in ${workspace.relative(outside)} is not examined. Start from the folder of the whole build.`];
  }
}

/** Reads where the code called `System.exit`, which the probe prints as the JVM ends. */
function parseDump(output: string): { timedOut: boolean; stack: TestFailure['stack'] } {
  const frames = [...output.matchAll(/^Exit from (\S+) at (.+):(\d+)$/gm)];
  return {
    timedOut: false,
    stack: frames.map(([, name = '', file = '', line]) => ({ name, file, line: Number(line) })),
  };
}
