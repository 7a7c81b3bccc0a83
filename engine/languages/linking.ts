import type { Definition } from './definitions';

/** What one module takes from others, and what it gives them. */
export interface Links {
  /** By local name. A `name` of `*` is the whole module. */
  imports: Map<string, { module: string; name: string }>;
  /** The modules whose every name it passes on. */
  passesOn: string[];
  /** By the name that importers use: the local one. Without it, they can have every name. */
  exports?: Map<string, string>;
  /** The names that it declares to be for those who use its package. */
  published: string[];
}

/** One version of a project's files. */
export interface ProjectFiles {
  root: string;
  /** The files that read otherwise than on disk. */
  overlay: ReadonlyMap<string, string>;
  read(path: string): string | undefined;
}

/** The file that an import means, or with `member` the module of that name inside it. Undefined for a package. */
export type Resolve = (specifier: string, from: string, member?: string) => string | undefined;

/** What a caller would do with something that is no function, so that two versions of it can be run. */
export interface Use {
  /** In the language's own syntax, without brackets. */
  parameters: string;
  expression: string;
  /** Statements before it, which only show the search the values that matter. */
  hints?: string[];
  /** It shows all that the edit can have changed, so finding no difference means something. */
  isTelling: boolean;
}

/** A value or a class with its members, in one version of its file. */
export interface Used {
  text: string;
  definitions: Definition[];
}

/** How a language joins the files of a project. */
export interface Linking {
  read(text: string): Links;
  resolver(files: ProjectFiles): Resolve;
  /** The files through which the package that holds this one is used from outside. */
  entries(path: string, files: ProjectFiles): string[];
  /** For a schema or a model, which gives its verdict on inputs. None for anything else. */
  usesOfSchema(name: string, versions: [old: Used, now: Used]): Use[];
  /** Shows whether a file still gets what it imports. */
  useOfImport(imported: { module: string; name: string }, moduleName: string): Use;
  /** The source of a function that makes the use. */
  functionFor(name: string, use: Use): string;
}
