import type { Project } from '../../merging';
import type { Copy } from './copy';
import type { TextEdit } from './layout';
import type { Plan } from './plan';
import type { Naming, Source } from './source';

/** What merging must know of one language. */
export interface Dialect extends Naming {
  /** Whether the others could call this function, given that all have the same parameters. */
  isCallable(copy: Copy, plan: Plan): boolean;
  /** Why a copy in another file must not call a function in this copy's. */
  whyNotHome(home: Copy, others: Copy[], project: Project): string | undefined;
  /** Refuses edited files that running them would not show to be wrong. */
  check?(texts: ReadonlyMap<string, string>, project: Project): void;
  /** The name of the function that all copies then call, and each file's edits. It may refuse. */
  write(plan: Plan, project: Project): { name: string; edits: Map<Source, TextEdit[]> };
}
