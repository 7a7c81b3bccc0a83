import type { LineSpan } from '../../../languages/line-span';
import type { Dossier } from '../evidence/dossier';
import type { Lab } from '../evidence/lab';
import { type Cause, pathText } from './cause';

/** A place that a failure's value came from, and that is no function's own work. */
export interface ValueOrigin extends LineSpan {
  kind: 'constant' | 'field' | 'default' | 'data';
  name: string;
  path: string;
  value?: string;
  /** For `data`: the name of the file, as the code writes it. */
  dataFile?: string;
  /** The fewest links between the failure and it. */
  distance: number;
}

const dataFileName = /['"`]([^'"`\s]+\.(?:json|ya?ml|toml|csv|tsv|ini|cfg|xml|properties|txt))['"`]/;

/** The constants, fields, defaults and reads of data that the recorded failures depend on, the nearest first. */
export function valueOrigins(lab: Lab, { slices, failing }: Dossier): ValueOrigin[] {
  const origins = failing
    .flatMap((failed) => slices.get(failed) ?? [])
    .flatMap(({ run, distances }) =>
      [...distances].flatMap(([cause, distance]): ValueOrigin[] => {
        const { path, span, subject, focus, value, tick } = cause;
        const dataFile = dataFileName.exec(lab.functions.textAt(path, span.startLine, span.endLine))?.[1];
        const kind = dataFile ? 'data' : declaredKind(cause);
        const shown = value === undefined ? undefined : run.heap.show(value, tick);
        const { startLine, endLine } = span;
        const name = pathText(subject, focus);
        return kind ? [{ kind, name, path, startLine, endLine, value: shown, dataFile, distance }] : [];
      }),
    );
  const farthestFirst = origins.sort((a, b) => b.distance - a.distance);
  const nearest = new Map(farthestFirst.map((each) => [`${each.startLine}:${each.path}:${each.name}`, each]));
  return [...nearest.values()].sort((a, b) => a.distance - b.distance);
}

export const declaredKind = ({ kind }: Cause) =>
  kind === 'constant' || kind === 'field' || kind === 'default' ? kind : undefined;
