import * as z from 'zod';
import { cloneUnitSchema } from '../../../reports/clones';
import type { StoreFormat } from '../../../workspace/project-store';

const memberSchema = z.strictObject({ file: z.string(), name: z.string(), fingerprint: z.string(), shape: z.string() });
export type DismissedMember = z.infer<typeof memberSchema>;

const dismissalSchema = z.strictObject({
  id: z.string(),
  /** Functions, unless given. */
  unit: cloneUnitSchema.optional(),
  author: z.string().min(1),
  reason: z.string().optional(),
  members: z.array(memberSchema).min(2),
});
export type Dismissal = z.infer<typeof dismissalSchema>;

export const dismissalFormat: StoreFormat<{ dismissed: Dismissal[] }> = {
  file: 'dismissed-clones.json',
  version: 1,
  schema: z.strictObject({ dismissed: z.array(dismissalSchema) }),
  empty: { dismissed: [] },
};

/** A function that stayed is known by its place, and one that moved by its code, or by its code's shape. */
const identities: ((member: DismissedMember) => string)[] = [
  ({ file, name }) => `${file} ${name}`,
  ({ fingerprint }) => fingerprint,
  ({ shape }) => shape,
];

/** Each dismissed member answers for one function, so a group comes back when it gains a copy. */
export function covers(
  dismissal: Dismissal,
  { unit = 'function', members }: Pick<Dismissal, 'unit' | 'members'>,
): boolean {
  if (members.length > dismissal.members.length) return false;
  const own = dismissal.unit ?? 'function';
  // Dismissed functions that have grown apart must not come back as the block that they still share.
  if (own !== unit && !(own === 'function' && unit === 'block')) return false;
  // The same functions may share another block, so their names alone do not tell.
  if (own === 'block' && !members.some(({ shape }) => dismissal.members.some((each) => each.shape === shape)))
    return false;
  let [unexplained, unused] = [members, dismissal.members];
  for (const identity of identities) {
    const spare = new Map<string, DismissedMember[]>(unused.map((each) => [identity(each), []]));
    for (const each of unused) spare.get(identity(each))?.push(each);
    unexplained = unexplained.filter((each) => !spare.get(identity(each))?.pop());
    unused = [...spare.values()].flat();
  }
  return unexplained.length === 0;
}
