import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { makeScratch, removeScratch } from '../../../process/scratch';
import { isInside } from '../../../workspace/paths';
import type { Workspace } from '../../../workspace/workspace';
import { compileChanges } from '../build/compile-changes';
import { CompileProblem } from '../build/compile-problem';
import { type CompiledProject, compileProject } from '../build/compile-project';
import { type CompileError, Compiler } from '../build/compiler';
import type { JavaProject } from '../build/java-project';
import { describeLooseFiles } from '../build/loose-files';
import { readSources } from '../build/sources';
import { digestOf } from '../jvm/cache';
import type { Toolchain } from '../jvm/toolchain';

/** One version of a project, compiled. */
export interface Version {
  /** Of the project's own classes, those that go first before the rest. */
  folders: string[];
  libraries: string[];
  errors: CompileError[];
}

export interface VersionRequest {
  workspace: Workspace;
  path: string;
  /** The files that read otherwise than in the workspace, that one among them. */
  overlay: ReadonlyMap<string, string>;
  /** The files that use it are today's, and need not compile against it. */
  isBaseline?: boolean;
}

const mostKept = 24;
/** With more edited files than this, it is quicker to compile them once than beside each version. */
const mostEdited = 8;

/** Compiles versions of a project in a compiler that stays warm. A save costs the saved file alone. */
export class Versions {
  private readonly compiler: Compiler;
  private readonly made = new Map<string, Version>();
  private readonly scratch = makeScratch();
  private readonly sourcesRead = new WeakMap<Workspace, Map<string, string>>();
  private base: (CompiledProject & { hasTests: boolean }) | undefined;
  private count = 0;

  constructor(
    private readonly toolchain: Toolchain,
    private readonly project: JavaProject,
  ) {
    this.compiler = new Compiler(toolchain, project);
  }

  async compile(request: VersionRequest): Promise<Version> {
    const { workspace, path, overlay } = request;
    const { tool, sourceRoots, testRoots } = this.project;
    if (tool === 'no build') return this.compileAlone(request, describeLooseFiles(workspace, path).sourceRoots);
    const hasTests = testRoots.some((root) => isInside(path, root));
    const roots = [...sourceRoots, ...(hasTests ? testRoots : [])];
    const sources = (!hasTests && this.sourcesRead.get(workspace)) || readSources(workspace, roots, this.project);
    if (!hasTests) this.sourcesRead.set(workspace, sources);
    const editedSince = (base: CompiledProject) =>
      [...sources].filter(([file, text]) => base.sources.get(file) !== text);
    const isStale = (base: CompiledProject) =>
      editedSince(base).length > mostEdited || [...base.sources.keys()].some((file) => !sources.has(file));
    try {
      if (this.base?.hasTests !== hasTests || isStale(this.base)) {
        const options = { files: [], tests: hasTests, compiler: this.compiler };
        this.base = { ...(await compileProject({ ...this.toolchain, workspace }, this.project, options)), hasTests };
      }
    } catch (error) {
      if (!(error instanceof CompileProblem)) throw error;
      // What does not compile may be of no use to this file, or be this file as a fragment.
      const alone = await this.compileAlone(request, roots);
      return alone.errors.length > 0 && error.errors.every(({ file }) => file !== path)
        ? { ...alone, errors: error.errors }
        : alone;
    }
    const { base } = this;
    const own = [...overlay].filter(([file]) => file === path || roots.some((root) => isInside(file, root)));
    const texts = new Map([...editedSince(base), ...own]);
    return this.once([base.classes, [...texts]], async (output) => {
      const changes = { changed: [...texts.keys()], before: base.index, classes: [base.classes], output };
      let { errors } = await compileChanges(this.compiler, {
        ...changes,
        sources: new Map([...base.sources, ...texts]),
      });
      if (request.isBaseline && errors.length > 0)
        ({ errors } = await compileChanges(this.compiler, {
          ...changes,
          changed: own.map(([file]) => file),
          sources: new Map(own),
        }));
      return { folders: [output, base.classes], libraries: base.classpath.slice(1), errors };
    });
  }

  async close(): Promise<void> {
    await this.compiler.rest();
    await removeScratch(this.scratch);
  }

  /** The compiler itself picks the other sources that the file needs. */
  private compileAlone({ workspace, path, overlay }: VersionRequest, sourcePath: string[]): Promise<Version> {
    const unsaved = Object.fromEntries(
      [...workspace.unsaved, ...overlay].filter(([file]) => file.endsWith('.java') && file !== path),
    );
    const text = overlay.get(path) ?? '';
    const compile = async (output: string) => {
      const { errors, files } = await this.compiler.compile({
        sources: { [path]: text },
        classes: [],
        output,
        sourcePath,
        unsaved,
      });
      this.needs.set(
        path,
        [...new Set([...(this.needs.get(path) ?? []), ...Object.keys(files)])].filter((file) => file && file !== path),
      );
      return { folders: [output], libraries: this.project.libraries.map((each) => each.path), errors };
    };
    const others = this.needs.get(path)?.map((file) => workspace.read(file)) ?? [];
    return this.once([path, text, unsaved, others], compile);
  }

  /** By file: the other sources that it has needed. */
  private readonly needs = new Map<string, string[]>();

  private async once(inputs: unknown, compile: (output: string) => Promise<Version>): Promise<Version> {
    const key = digestOf(inputs);
    let version = this.made.get(key);
    if (!version) {
      const output = join(this.scratch, String(this.count++));
      mkdirSync(output);
      version = await compile(output);
    }
    this.made.delete(key);
    // A missing file may be there next time.
    if (version.errors.length === 0) this.made.set(key, version);
    for (const [oldest, { folders }] of [...this.made].slice(0, -mostKept)) {
      this.made.delete(oldest);
      await removeScratch(folders[0] ?? '');
    }
    return version;
  }
}
