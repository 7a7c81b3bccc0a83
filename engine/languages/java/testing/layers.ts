import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { makeScratch, removeScratch } from '../../../process/scratch';
import { type ClassIndex, compileChanges } from '../build/compile-changes';
import type { CompiledProject } from '../build/compile-project';
import type { CompileError, Compiler } from '../build/compiler';
import { digestOf } from '../jvm/cache';

/** The name by which the classpath gives a file in one of the usual folders of resources. */
export const resourceName = (path: string): string | undefined =>
  /\/src\/[^/]+\/resources\/(.+)$/.exec(path.replaceAll('\\', '/'))?.[1];

/** The classes of edited sources and the edited resources, in a folder that goes before the project's own on the classpath. */
export interface Layer {
  folder: string;
  index: ClassIndex;
  errors: CompileError[];
}

/** Compiles each overlay once, with no build. */
export class Layers {
  private readonly made = new Map<string, Promise<Layer>>();
  private scratch?: string;

  constructor(
    private readonly compiler: Compiler,
    private readonly compiled: CompiledProject,
  ) {}

  of(overlay: ReadonlyMap<string, string>): Promise<Layer> {
    const key = digestOf([...overlay]);
    const layer = this.made.get(key) ?? this.compile(key, overlay);
    this.made.set(key, layer);
    return layer;
  }

  /** A compiler's first job takes a second or two, which the first edit would otherwise pay. */
  warmUp(): void {
    if (this.scratch) return;
    const bySize = [...this.compiled.sources].sort(([, a], [, b]) => a.length - b.length);
    const middling = bySize[bySize.length >> 1];
    if (middling) this.of(new Map([middling])).catch(() => {});
  }

  async close(): Promise<void> {
    await this.compiler.rest();
    if (this.scratch) await removeScratch(this.scratch);
  }

  private async compile(key: string, overlay: ReadonlyMap<string, string>): Promise<Layer> {
    const { sources, index: before, classes } = this.compiled;
    this.scratch ??= makeScratch();
    const folder = join(this.scratch, key);
    mkdirSync(folder);
    const edited = new Map([...overlay].filter(([path]) => resourceName(path) === undefined));
    for (const [path, text] of overlay) {
      const name = resourceName(path);
      if (name === undefined) continue;
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text);
    }
    if (edited.size === 0) return { folder, index: {}, errors: [] };
    const changes = { sources: new Map([...sources, ...edited]), changed: [...edited.keys()], before };
    return { folder, ...(await compileChanges(this.compiler, { ...changes, classes: [classes], output: folder })) };
  }
}
