import * as z from 'zod';
import type { CloneMember } from '../../../reports/clones';
import { portablePath } from '../../../workspace/paths';
import type { StoreFormat } from '../../../workspace/project-store';
import type { Workspace } from '../../../workspace/workspace';

const memberSchema = z.strictObject({ file: z.string(), name: z.string(), fingerprint: z.string(), shape: z.string() });
export type DismissedMember = z.infer<typeof memberSchema>;

const dismissalSchema = z.strictObject({
  id: z.string(),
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

/** It remembers each file's stored name, since a scan has thousands of members. */
export function storedMember(workspace: Workspace): (member: CloneMember) => DismissedMember {
  const files = new Map<string, string>();
  return ({ name, location, fingerprint, shape }) => {
    const file = files.get(location.file) ?? portablePath(workspace.root, workspace.pathOf(location));
    files.set(location.file, file);
    return { file, name, fingerprint, shape };
  };
}

/** A function that stayed is known by its place, and one that moved by its code, or by its code's shape. */
const identities: ((member: DismissedMember) => string)[] = [
  ({ file, name }) => `${file} ${name}`,
  ({ fingerprint }) => fingerprint,
  ({ shape }) => shape,
];

/** Each dismissed member answers for one function, so a group comes back when it gains a copy. */
export function covers(dismissal: Dismissal, members: readonly DismissedMember[]): boolean {
  if (members.length > dismissal.members.length) return false;
  let [unexplained, unused] = [members, dismissal.members];
  for (const identity of identities) {
    const spare = new Map<string, DismissedMember[]>(unused.map((each) => [identity(each), []]));
    for (const each of unused) spare.get(identity(each))?.push(each);
    unexplained = unexplained.filter((each) => !spare.get(identity(each))?.pop());
    unused = [...spare.values()].flat();
  }
  return unexplained.length === 0;
}
