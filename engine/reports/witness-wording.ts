import type { FunctionVerdict, Witness } from './check';

/** Completes "From", for a witness whose inputs are real. */
export function originOf({ recorded }: Witness): string {
  if (!recorded) return "the classes' own constructors and public methods";
  const call = recorded.function ? `a call of ${recorded.function} in ` : '';
  return `${call}${recorded.test}${recorded.variation ? `, with ${recorded.variation}` : ''}`;
}

const mostUses = 3;

/** Completes "Uses", for a function that rests on edits in other files. */
export function usesOf({ uses = [] }: FunctionVerdict): string {
  const listed = uses.slice(0, mostUses).map(({ name, file }) => `${name}, edited in ${file}`);
  return [...listed, ...(uses.length > mostUses ? [`${uses.length - mostUses} more`] : [])].join('; ');
}

/** With its file, if that is not the one that was asked about. */
export const placedName = ({ name, location }: FunctionVerdict, asked: string | undefined): string =>
  location.file === asked ? name : `${name} in ${location.file}`;
