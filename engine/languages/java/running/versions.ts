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
  /** What was compiled for it, in memory: by binary name, in Base64. */
  classes: Record<string, string>;
  /** The rest of the project's own classes. */
  folders: string[];
  libraries: string[];
  errors: CompileError[];
}

interface VersionRequest {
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
  private readonly sourcesRead = new WeakMap<Workspace, Map<string, string>>();
  private base: (CompiledProject & { hasTests: boolean }) | undefined;
  /** By file: the other sources that it has needed. */
  private readonly needs = new Map<string, string[]>();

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
    return this.once([base.classes, [...texts]], async () => {
      const changes = { changed: [...texts.keys()], before: base.index, classes: [base.classes] };
      let { errors, kept } = await compileChanges(this.compiler, {
        ...changes,
        sources: new Map([...base.sources, ...texts]),
      });
      if (request.isBaseline && errors.length > 0)
        ({ errors, kept } = await compileChanges(this.compiler, {
          ...changes,
          changed: own.map(([file]) => file),
          sources: new Map(own),
        }));
      return { classes: kept, folders: [base.classes], libraries: base.classpath.slice(1), errors };
    });
  }

  close(): Promise<void> {
    return this.compiler.rest();
  }

  /** The compiler itself picks the other sources that the file needs. */
  private compileAlone({ workspace, path, overlay }: VersionRequest, sourcePath: string[]): Promise<Version> {
    const unsaved = Object.fromEntries(
      [...workspace.unsaved, ...overlay].filter(([file]) => file.endsWith('.java') && file !== path),
    );
    const text = overlay.get(path) ?? '';
    const compile = async () => {
      const { errors, files, kept } = await this.compiler.compile({
        sources: { [path]: text },
        classes: [],
        sourcePath,
        unsaved,
      });
      this.needs.set(
        path,
        [...new Set([...(this.needs.get(path) ?? []), ...Object.keys(files)])].filter((file) => file && file !== path),
      );
      return { classes: kept, folders: [], libraries: this.project.libraries.map((each) => each.path), errors };
    };
    const others = this.needs.get(path)?.map((file) => workspace.read(file)) ?? [];
    return this.once([path, text, unsaved, others], compile);
  }

  private async once(inputs: unknown, compile: () => Promise<Version>): Promise<Version> {
    const key = digestOf(inputs);
    const version = this.made.get(key) ?? (await compile());
    this.made.delete(key);
    // A missing file may be there next time.
    if (version.errors.length === 0) this.made.set(key, version);
    for (const oldest of [...this.made.keys()].slice(0, -mostKept)) this.made.delete(oldest);
    return version;
  }
}
