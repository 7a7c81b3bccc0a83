import { ProblemError } from '../../../workspace/problem-error';
import { Revision } from '../../../workspace/revision';
import { bars } from '../comparing/relate';
import { type Member, tieBetween } from './clone-graph';
import type { Group } from './form-groups';
import type { Scope } from './scope';

interface BaseTexts {
  /** The files that may differ from the base. */
  touched: Set<string>;
  /** Those of them that the base has. */
  texts: Map<string, string>;
}

/** Rejects with a `ProblemError` if there is no such base, or git cannot read it. */
export async function readBase(scope: Scope, ref: string, signal?: AbortSignal): Promise<BaseTexts> {
  const { workspace } = scope;
  const { repository } = workspace;
  if (!repository) {
    throw new ProblemError('no-git', 'These files are in no git repository.', 'Leave out the base, or run `git init`.');
  }
  const revision = await Revision.seenFrom(workspace.cwd, repository, ref, signal);
  const changes = await revision.changes();
  const unread = changes.unread.find(({ path }) => scope.reaches(path));
  if (unread) throw unread.error;
  const touched = new Set([...changes.touched, ...workspace.unsaved.keys()].filter((path) => scope.holds(path)));
  const texts = new Map<string, string>();
  for (const path of touched) {
    const text = await revision.read(path);
    if (text !== undefined) texts.set(path, text);
  }
  return { touched, texts };
}

/**
 * The members that a group has gained. One that was moved, renamed or edited a little is not new: each function of
 * the base vouches for one member, unless the edit is what made it a clone.
 * `earlier` holds the base's functions of the touched files.
 */
export function newMembers(
  { members }: Group,
  touched: ReadonlySet<string>,
  earlier: readonly Member[],
  membersOf: (path: string) => readonly Member[],
): Member[] {
  const isNamesake = (old: Member, now: Member) => old.path === now.path && old.record.name === now.record.name;
  const isGone = (old: Member) => !membersOf(old.path).some((now) => isNamesake(old, now));
  const tests = [
    (old: Member, now: Member) => isNamesake(old, now) && old.record.form === now.record.form,
    (old: Member, now: Member) => isNamesake(old, now) && tieBetween(old, now, bars.search),
    (old: Member, now: Member) => old.record.name === now.record.name && old.record.form === now.record.form,
    (old: Member, now: Member) => old.record.form === now.record.form,
    (old: Member, now: Member) => tieBetween(old, now, bars.scan) && isGone(old),
  ];
  const spent = new Set<Member>();
  const ancestors = new Map(members.filter(({ path }) => !touched.has(path)).map((member) => [member, member]));
  let suspects = members.filter(({ path }) => touched.has(path));
  for (const wasIt of tests) {
    suspects = suspects.filter((now) => {
      const old = earlier.find((each) => !spent.has(each) && wasIt(each, now));
      if (!old) return true;
      spent.add(old);
      ancestors.set(now, old);
      return false;
    });
  }
  const all = [...ancestors.values()];
  const hasGrownAlike = ([now, old]: [Member, Member]) =>
    all.length > 1 &&
    old.record.form !== now.record.form &&
    !all.some((other) => other !== old && tieBetween(old, other));
  return suspects.concat([...ancestors].filter(hasGrownAlike).map(([now]) => now));
}
