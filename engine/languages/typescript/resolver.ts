import { readFileSync, realpathSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { parse } from 'jsonc-parser';
import { exports as exported, imports as imported, type Package } from 'resolve.exports';
import { decodeText } from '../../workspace/decode';

interface Aliases {
  baseUrl?: string;
  paths?: { folder: string; table: Record<string, string[]> };
}

interface Config {
  extends?: string | string[];
  references?: { path: string }[];
  compilerOptions?: { baseUrl?: string; paths?: Record<string, string[]> };
}

const extensions = ['.ts', '.tsx', '.js', '.jsx', '.mts', '.mjs', '.cts', '.cjs', '.json'];
const deepestConfig = 5;

export const isPackageFile = (path: string): boolean => /[\\/]node_modules[\\/]/.test(path);

/** Finds the file that an import means, as Node, the compiler or a bundler would. The overlay's texts win. */
export class Resolver {
  private readonly found = new Map<string, string | undefined>();
  private readonly aliases = new Map<string, Aliases>();

  constructor(readonly overlay: Map<string, string>) {}

  read(path: string): string {
    return this.overlay.get(path) ?? decodeText(readFileSync(path));
  }

  resolve(specifier: string, from: string, more: string[] = []): string | undefined {
    const key = [specifier, dirname(from), ...more].join('\0');
    if (!this.found.has(key)) this.found.set(key, this.search(specifier, from, [...extensions, ...more]));
    return this.found.get(key);
  }

  private search(specifier: string, from: string, endings: string[]): string | undefined {
    const folder = dirname(from);
    const isPath = /^\.\.?(\/|$)/.test(specifier) || isAbsolute(specifier);
    const stems = isPath ? [resolve(folder, specifier)] : isPackageFile(from) ? [] : this.aliased(specifier, folder);
    const own = stems.map((stem) => this.fileAt(stem, endings)).find(Boolean);
    if (own) return own;
    try {
      return createRequire(from).resolve(specifier);
    } catch {
      return isPath ? undefined : this.forImportOnly(specifier, folder, endings);
    }
  }

  private fileAt(stem: string, endings: string[]): string | undefined {
    // TypeScript names a file by what it compiles to.
    const sources = /\.[cm]?jsx?$/.test(stem) ? [stem.replace(/js(x?)$/, 'ts$1'), stem.replace(/js$/, 'tsx')] : [];
    const order = isPackageFile(stem) ? ['.js', ...endings] : endings;
    const tried = [
      stem,
      ...sources,
      ...order.map((each) => stem + each),
      ...order.map((each) => join(stem, `index${each}`)),
    ];
    return tried.find((path) => this.isFile(path));
  }

  private isFile(path: string): boolean {
    try {
      return this.overlay.has(path) || statSync(path, { throwIfNoEntry: false })?.isFile() === true;
    } catch {
      return false;
    }
  }

  /** `require` does not find what a package offers to `import` alone. */
  private forImportOnly(specifier: string, folder: string, endings: string[]): string | undefined {
    const isOwn = specifier.startsWith('#');
    const name = /^(@[^/]+\/)?[^/]+/.exec(specifier)?.[0] ?? '';
    const manifest = this.nearest(folder, isOwn ? 'package.json' : join('node_modules', name, 'package.json'));
    if (!manifest) return undefined;
    try {
      const read = this.json<Package>(manifest);
      const [target] = (isOwn ? imported(read, specifier) : exported(read, `.${specifier.slice(name.length)}`)) ?? [];
      return target && this.fileAt(join(realpathSync(dirname(manifest)), target), endings);
    } catch {
      return undefined;
    }
  }

  private aliased(specifier: string, folder: string): string[] {
    const config = this.nearest(folder, 'tsconfig.json') ?? this.nearest(folder, 'jsconfig.json');
    if (!config) return [];
    if (!this.aliases.has(config)) this.aliases.set(config, this.aliasesOf(config, 0));
    const { baseUrl, paths } = this.aliases.get(config) ?? {};
    const mapped = Object.entries(paths?.table ?? {}).flatMap(([pattern, targets]) => {
      const [head = '', tail] = pattern.split('*');
      const fits = tail === undefined ? specifier === head : specifier.startsWith(head) && specifier.endsWith(tail);
      const middle = specifier.slice(head.length, specifier.length - (tail?.length ?? 0));
      return fits ? targets.map((each) => resolve(baseUrl ?? paths?.folder ?? '', each.replace('*', middle))) : [];
    });
    return [...mapped, ...(baseUrl ? [join(baseUrl, specifier)] : [])];
  }

  private aliasesOf(path: string, depth: number): Aliases {
    const { extends: bases = [], references = [], compilerOptions: own } = this.json<Config>(path);
    const folder = dirname(path);
    const others = [...references.map((each) => resolve(folder, each.path)), ...[bases].flat()]
      .map((each) => this.resolve(each, path))
      .flatMap((each) => (each?.endsWith('.json') && depth < deepestConfig ? [this.aliasesOf(each, depth + 1)] : []));
    return Object.assign(
      {},
      ...others,
      own?.baseUrl !== undefined && { baseUrl: resolve(folder, own.baseUrl) },
      own?.paths && { paths: { folder, table: own.paths } },
    );
  }

  private nearest(folder: string, name: string): string | undefined {
    if (this.isFile(join(folder, name))) return join(folder, name);
    return dirname(folder) === folder ? undefined : this.nearest(dirname(folder), name);
  }

  private json<T>(path: string): T {
    return parse(this.read(path), [], { allowTrailingComma: true }) ?? {};
  }
}
