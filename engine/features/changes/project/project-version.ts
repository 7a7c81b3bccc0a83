import type { Definition } from '../../../languages/definitions';
import type { Syntax } from '../../../languages/language';
import type { Linking, Links, ProjectFiles, Resolve } from '../../../languages/linking';
import { LimitError } from '../../../workspace/limits';
import { groupBy, rootName } from '../definition-keys';
import { isLarge } from '../narrowing/narrow-to-edit';

export interface Place {
  path: string;
  name: string;
}

/** A name in a file, or with `through` one that is read from a module, as in `config.LIMIT`. */
export interface Reference {
  word: string;
  through?: string;
}

/** `missing` is what a module of the project was asked for and lacks. */
export type Target =
  | ({ kind: 'own' | 'missing' } & Place)
  | { kind: 'module'; path: string }
  | { kind: 'outside'; label: string }
  | { kind: 'unbound' };

interface Module {
  text: string;
  definitions: Definition[];
  /** All but the imports, a class with its members. */
  byName: Map<string, Definition[]>;
  links: Links;
  /** It is too large to be read for another file's sake, and is taken to have whatever is asked of it. */
  isOpaque?: boolean;
}

const mostHops = 8;
const mostRemembered = 500;
const remembered = new Map<string, Module>();

/** The files of a project at one moment, and what each name in them stands for. */
export class ProjectVersion {
  private readonly resolve: Resolve;
  private readonly modules = new Map<string, Module>();
  private readonly resolved = new Map<string, string | undefined>();
  private readonly linking: Linking;

  constructor(
    private readonly syntax: Syntax,
    readonly files: ProjectFiles,
    /** A file that is read however large it is. */
    private readonly subject?: string,
  ) {
    this.linking = syntax.linking;
    this.resolve = this.linking.resolver(files);
  }

  module(path: string): Module {
    const module = this.modules.get(path) ?? this.read(path);
    this.modules.set(path, module);
    return module;
  }

  /** All that these definitions of a file may refer to. */
  references(path: string, definitions: Definition[]): Reference[] {
    const { text, links } = this.module(path);
    const lists = definitions.flatMap(({ steps, around = [] }) => [around, ...steps.map(({ mentions }) => mentions)]);
    return lists.flatMap((words) => {
      const members = words
        .filter((through) => links.imports.has(through))
        .flatMap((through) =>
          words.filter((word) => text.includes(`${through}.${word}`)).map((word) => ({ word, through })),
        );
      return [...words.map((word) => ({ word })), ...members];
    });
  }

  find(path: string, { word, through }: Reference, hops = 0): Target {
    if (through !== undefined) {
      const whole = this.find(path, { word: through });
      return whole.kind === 'module' ? this.exported(whole.path, word) : { kind: 'unbound' };
    }
    const { byName, links } = this.module(path);
    if (byName.get(word)?.some(({ kind }) => kind !== 'code')) return { kind: 'own', path, name: word };
    const imported = links.imports.get(word);
    if (!imported) return this.passedOn(path, word, hops) ?? { kind: 'unbound' };
    const { module, name } = imported;
    const other = this.fileFor(module, path);
    if (other && name === '*') {
      const whole = this.exported(other, 'default', hops + 1);
      return whole.kind === 'own' && !this.module(other).isOpaque ? whole : { kind: 'module', path: other };
    }
    const found = other && other !== path ? this.exported(other, name, hops + 1) : undefined;
    if (found && found.kind !== 'missing' && !(other && this.module(other).isOpaque)) return found;
    const inner = name === '*' ? undefined : this.fileFor(module, path, name);
    if (inner) return { kind: 'module', path: inner };
    // The default of a module that only has named exports is the module itself.
    if (other && name === 'default' && !/\bexport\b/.test(this.module(other).text))
      return { kind: 'module', path: other };
    return found ?? { kind: 'outside', label: `${module} ${name}` };
  }

  /** What an importer gets by this name. */
  exported(path: string, name: string, hops = 0): Target {
    const { links, isOpaque } = this.module(path);
    if (isOpaque) return { kind: 'own', path, name };
    const local = links.exports ? links.exports.get(name) : name;
    const found =
      hops > mostHops ? undefined : local ? this.find(path, { word: local }, hops) : this.passedOn(path, name, hops);
    return found && found.kind !== 'unbound' ? found : { kind: 'missing', path, name };
  }

  /** Whether code outside the repository may use it. */
  isPublished({ path, name }: Place): boolean {
    const leadsHere = (entry: string) => {
      const { exports, imports } = this.module(entry).links;
      return [name, ...(exports ?? imports).keys()].some((offered) => {
        const target = this.exported(entry, offered);
        return target.kind === 'own' && target.path === path && target.name === name;
      });
    };
    return this.module(path).links.published.includes(name) || this.linking.entries(path, this.files).some(leadsHere);
  }

  private passedOn(path: string, name: string, hops: number): Target | undefined {
    return this.module(path)
      .links.passesOn.flatMap((module) => this.fileFor(module, path) ?? [])
      .filter((other) => !this.module(other).isOpaque)
      .map((other) => this.exported(other, name, hops + 2))
      .find(({ kind }) => kind !== 'missing');
  }

  private fileFor(specifier: string, from: string, member?: string): string | undefined {
    const key = [specifier, from, member].join('\0');
    if (!this.resolved.has(key)) this.resolved.set(key, this.resolve(specifier, from, member));
    return this.resolved.get(key);
  }

  private read(path: string): Module {
    const text = this.files.read(path) ?? '';
    const links: Links = { imports: new Map(), passesOn: [], published: [] };
    const opaque: Module = { text, definitions: [], byName: new Map(), links, isOpaque: true };
    if (path !== this.subject && isLarge([text])) return opaque;
    try {
      const key = `${path}\n${text}`;
      const module = remembered.get(key) ?? this.parse(text);
      remembered.delete(key);
      if (!isLarge([text])) remembered.set(key, module);
      if (remembered.size > mostRemembered) remembered.delete(remembered.keys().next().value ?? '');
      return module;
    } catch (error) {
      if (error instanceof LimitError && path !== this.subject) return opaque;
      throw error;
    }
  }

  private parse(text: string): Module {
    const definitions = this.syntax.definitions(text);
    const own = definitions.filter(({ kind }) => kind !== 'import');
    return { text, definitions, byName: groupBy(own, rootName), links: this.linking.read(text) };
  }
}
