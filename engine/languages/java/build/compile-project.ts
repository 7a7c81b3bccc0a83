import { copyFileSync, existsSync, linkSync, mkdirSync, readdirSync, statSync, utimesSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { removeScratch } from '../../../process/scratch';
import { ProblemError } from '../../../workspace/problem-error';
import { cachePath, digestOf, fillOnce, readStored, store } from '../jvm/cache';
import type { Toolchain } from '../jvm/toolchain';
import { type ClassIndex, classIndexSchema, compileChanges } from './compile-changes';
import { compileProblem } from './compile-problem';
import { Compiler } from './compiler';
import type { JavaProject } from './java-project';
import { resourceFolders } from './resources';
import { filesUnder, readSource, readSources } from './sources';

export interface CompiledProject {
  /** The folder of the project's classes. */
  classes: string;
  /** That folder, then resources and libraries. */
  classpath: string[];
  index: ClassIndex;
  sources: ReadonlyMap<string, string>;
}

interface CompileOptions {
  /** In code with no build, only these and what they need are compiled. */
  files: string[];
  tests: boolean;
  /** Sources of a build that are left out. */
  omitted?: string[];
  /** The caller's own, if it will compile more. */
  compiler?: Compiler;
}

const generationsKept = 3;
const hour = 3_600_000;

/**
 * Compiles what changed since last time, unsaved text included, into a new folder of the cache. A folder never changes
 * once it is made, so a running JVM is not disturbed. Rejects with a `ProblemError` for a compile error.
 */
export async function compileProject(toolchain: Toolchain, project: JavaProject, options: CompileOptions) {
  const compiler = options.compiler ?? new Compiler(toolchain, project);
  try {
    const compile = project.tool === 'no build' ? compileLoose : compileBuilt;
    const { folder, sources } = await compile(toolchain, project, options, compiler);
    const index = readStored(join(folder, 'index.json'), classIndexSchema);
    if (!index) {
      await removeScratch(folder);
      throw new ProblemError('build-failed', `Inquest's cache was damaged at ${folder}.`, 'It is cleared. Try again.');
    }
    utimesSync(folder, new Date(), new Date());
    const stale = generationsIn(dirname(folder)).filter(
      ({ used }, place) => place >= generationsKept && Date.now() - used > hour,
    );
    await Promise.all(stale.map(({ path }) => removeScratch(path)));
    const classes = join(folder, 'classes');
    const classpath = [classes, ...(await resourceFolders(project)), ...project.libraries.map(({ path }) => path)];
    return { classes, classpath, index, sources } satisfies CompiledProject;
  } finally {
    if (!options.compiler) await compiler.rest();
  }
}

const homeOf = ({ jdk }: Toolchain, { testPatterns, ...project }: JavaProject, variant: unknown) =>
  cachePath('projects', project.key, digestOf([jdk.version, project, variant]));

async function compileBuilt(
  toolchain: Toolchain,
  project: JavaProject,
  { tests, omitted = [] }: CompileOptions,
  compiler: Compiler,
) {
  const roots = [...project.sourceRoots, ...(tests ? project.testRoots : [])];
  const sources = readSources(toolchain.workspace, roots, project);
  for (const path of omitted) sources.delete(path);
  const digests = new Map([...sources].map(([path, text]) => [path, digestOf(text)]));
  const home = homeOf(toolchain, project, tests);
  const folder = await fillOnce(join(home, digestOf([...digests])), async (draft) => {
    const latest = generationsIn(home).find(({ path }) => existsSync(join(path, 'index.json')))?.path;
    const earlier = latest && readStored(join(latest, 'index.json'), classIndexSchema);
    const output = join(draft, 'classes');
    const compileSince = async (before: ClassIndex): Promise<void> => {
      await removeScratch(output);
      mkdirSync(output);
      if (latest && before === earlier) linkTree(join(latest, 'classes'), output);
      const changed = [...sources.keys()].filter((path) => before[path]?.digest !== digests.get(path));
      const removed = Object.keys(before).filter((path) => path && !sources.has(path));
      const changes = { sources, changed, removed, before, classes: [], output };
      const { errors, index } = await compileChanges(compiler, changes);
      const onlyBodies = removed.length === 0 && changed.every((path) => index[path]?.shape === before[path]?.shape);
      // What an annotation processor wrote can depend on any declaration, though not on the body of a method.
      if (before['']?.classes.length && (errors.length > 0 || !onlyBodies || index[''])) return compileSince({});
      if (errors.length > 0) throw compileProblem(toolchain.workspace, project, errors);
      const kept = Object.entries(before).filter(([path]) => !path || sources.has(path));
      store(join(draft, 'index.json'), { ...Object.fromEntries(kept), ...index });
    };
    await compileSince(earlier || {});
  });
  return { folder, sources };
}

/** A folder with no build may hold anything, so the compiler itself picks the sources that the files need. */
async function compileLoose(toolchain: Toolchain, project: JavaProject, { files }: CompileOptions, compiler: Compiler) {
  const { workspace } = toolchain;
  const read = (paths: string[]) => new Map(paths.map((path) => [path, readSource(workspace, path, '')]));
  const isCurrent = (index: ClassIndex) =>
    Object.entries(index).every(([path, { digest }]) => !path || digest === digestOf(workspace.read(path) ?? ''));
  const home = homeOf(toolchain, project, files);
  const indexIn = (folder: string) => readStored(join(folder, 'index.json'), classIndexSchema);
  const kept = generationsIn(home).find(({ path }) => [indexIn(path)].some((index) => index && isCurrent(index)));
  const folder = await fillOnce(kept?.path ?? join(home, digestOf([Date.now(), process.pid])), async (draft) => {
    const output = join(draft, 'classes');
    mkdirSync(output);
    const unsaved = [...workspace.unsaved.keys()].filter((path) => path.endsWith('.java'));
    const job = { sources: Object.fromEntries(read(files)), classes: [], output, sourcePath: project.sourceRoots };
    const { errors, files: made } = await compiler.compile({ ...job, unsaved: Object.fromEntries(read(unsaved)) });
    if (errors.length > 0) throw compileProblem(workspace, project, errors);
    const entries = Object.entries(made).map(([path, file]) => [
      path,
      { ...file, digest: digestOf(workspace.read(path) ?? '') },
    ]);
    store(join(draft, 'index.json'), Object.fromEntries(entries));
  });
  return { folder, sources: read(Object.keys(indexIn(folder) ?? {}).filter(Boolean)) };
}

/** The latest first. Drafts have a dot in their names. */
function generationsIn(home: string): { path: string; used: number }[] {
  return (existsSync(home) ? readdirSync(home) : [])
    .filter((name) => !name.includes('.'))
    .map((name) => ({
      path: join(home, name),
      used: statSync(join(home, name), { throwIfNoEntry: false })?.mtimeMs ?? 0,
    }))
    .sort((a, b) => b.used - a.used);
}

function linkTree(from: string, to: string): void {
  for (const path of filesUnder(from)) {
    const copy = join(to, relative(from, path));
    mkdirSync(dirname(copy), { recursive: true });
    try {
      // The compiler removes a class file before it writes one, so those can be shared.
      (path.endsWith('.class') ? linkSync : copyFileSync)(path, copy);
    } catch {
      copyFileSync(path, copy);
    }
  }
}
