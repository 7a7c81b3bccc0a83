import * as z from 'zod';
import { valueClasses } from '../../engine/experiments/inputs/prediction/value-classes';
import { useKinds, type ValueSite } from '../../engine/experiments/inputs/prediction/value-site';
import { readJsonLines } from '../common/json-lines';

const recordedSiteSchema = z.object({
  project: z.string(),
  name: z.string(),
  kind: z.enum(useKinds),
  before: z.string(),
  after: z.string(),
  /** The class of the value at each recorded use of the site. */
  classes: z.array(z.enum(valueClasses)).min(1),
});
export type RecordedSite = z.infer<typeof recordedSiteSchema>;

export const readRecordedSites = (path: string): AsyncGenerator<RecordedSite> =>
  readJsonLines(path, recordedSiteSchema);

/** A name that is about to be called, or the receiver of a method, needs no model. */
export function isObvious({ name, kind, after }: ValueSite): boolean {
  return (kind !== 'return' && after.startsWith('(')) || (kind === 'variable' && (name === 'self' || name === 'cls'));
}

/** The site as a selected fragment shows it: with no signature, and nothing of the functions round it. */
export function asFragment<Site extends ValueSite>(site: Site): Site {
  const header = [...site.before.matchAll(/\bdef \w+\([\s\S]*?:\n/g)].at(-1);
  const next = site.after.search(/\n\s*(@|def |async def |class )/);
  return {
    ...site,
    before: header ? site.before.slice(header.index + header[0].length) : site.before,
    after: next < 0 ? site.after : site.after.slice(0, next),
  };
}

/** Counts what has been read, for the line that says how much data a figure rests on. */
export class Census {
  readonly projects = new Set<string>();
  private sites = 0;
  private uses = 0;

  count({ project, classes }: RecordedSite): void {
    this.projects.add(project);
    this.sites++;
    this.uses += classes.length;
  }

  toString(): string {
    return `${this.uses} uses at ${this.sites} sites of ${this.projects.size} projects`;
  }
}
