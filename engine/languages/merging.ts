import type { Linking, ProjectFiles } from './linking';
import type { Span } from './structure';

/** A function or a run of statements, in one version of its file. */
export interface Original extends Span {
  path: string;
  text: string;
  unit: 'function' | 'block';
  name: string;
  isTest: boolean;
}

export interface Project {
  files: ProjectFiles;
  linking: Linking;
  moduleName(path: string): string;
}

export interface Rewrite {
  /** The new text of each file that changes. */
  texts: Map<string, string>;
  /** One sentence on what was done. */
  summary: string;
  notes: string[];
}

/** Rewrites clones. Both reject with a `ProblemError` of the code `unsafe-edit` where they cannot vouch for the result. */
export interface Merging {
  /** Moves the shared code into one function, or has the others call one of them. */
  merge(copies: Original[], project: Project, name?: string): Promise<Rewrite>;
  /** Makes the edit that turned `before` into `edited` in each twin, under that twin's own names. */
  carry(before: Original, edited: Original, twins: Original[], project: Project): Promise<Rewrite>;
}

export const unsafeEdit = 'unsafe-edit';
