import type { ClonesReport } from '../../reports/clones';
import type { Problem } from '../../reports/common';
import { committedTexts } from '../../workspace/committed-texts';
import { canonicalPath, isInside } from '../../workspace/paths';
import { ProblemError } from '../../workspace/problem-error';
import { groupBlocks } from './blocks/block-groups';
import { newBlocks } from './blocks/edited-blocks';
import type { CloneOptions, ClonesRequest } from './clone-requests';
import { countedReport, Reporter } from './indexing/build-report';
import { foldClasses } from './indexing/class-groups';
import { encloses, type Member, type Placed } from './indexing/clone-graph';
import { type Drift, Drifts } from './indexing/drifts';
import type { FileRecord } from './indexing/file-record';
import { formGroups, type Group } from './indexing/form-groups';
import { IndexedFiles } from './indexing/indexed-files';
import { screen, stampOf } from './indexing/read-source';
import { cacheFileFor, readCache, writeCache } from './indexing/record-cache';
import { bySaving } from './indexing/saving';
import { Scope } from './indexing/scope';
import { searchClones } from './indexing/search-clones';
import { newMembers, readBase } from './indexing/since-base';
import { Decisions } from './labels/peoples-labels';
import { isFolder } from './open-workspace';

/** What is known of one set of scanned paths. */
interface State {
  cacheFile: string;
  index: IndexedFiles;
  drifts: Drifts;
  reported?: Drift[];
  links: number;
  /** Why some uncommitted edits could not be looked at for drift. */
  gitProblems: Problem[];
  /** The keys in the cache file. */
  stored: Set<string>;
}

/** A workspace's functions and their clones. Keep one for as long as the workspace is open. Requests take turns. */
export class CloneIndex {
  private state: State | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  /** Looks at every file, and parses those whose text it has not seen. */
  scan(request: ClonesRequest, options: CloneOptions = {}): Promise<ClonesReport> {
    return this.answer(request, options, (scope) => this.scanAll(request, scope, options));
  }

  /** Looks only at the files that were saved, made or deleted. */
  update(request: ClonesRequest, files: readonly string[], options: CloneOptions = {}): Promise<ClonesReport> {
    return this.answer(request, options, async (scope) => {
      const { state } = this;
      const paths = files.map((file) => canonicalPath(file, request.cwd));
      const changesListing = (path: string) => /(\.gitignore|inquest\.json)$/.test(path) || isFolder(path);
      if (state?.cacheFile !== cacheFileFor(scope.paths) || paths.some(changesListing))
        return this.scanAll(request, scope, options);
      const exists = (path: string) => stampOf(path) !== undefined || scope.workspace.unsaved.has(path);
      const present = paths.filter((path) => exists(path) && scope.holds(path));
      const lost = paths.filter((path) => !present.includes(path));
      // A path that has gone may have been a folder.
      const absent =
        lost.length > 0
          ? [...state.index.files.keys()].filter((held) => lost.some((path) => isInside(held, path)))
          : [];
      state.drifts.noteEdits(await state.index.refresh(scope, { present, absent }, undefined, options));
      return state;
    });
  }

  /** The edits that twins have not followed, as of the last answer. */
  get drifts(): Drift[] {
    return this.state?.reported ?? [];
  }

  private answer(
    request: ClonesRequest,
    options: CloneOptions,
    refresh: (scope: Scope) => Promise<State>,
  ): Promise<ClonesReport> {
    const answer = this.queue.then(async (): Promise<ClonesReport> => {
      try {
        const scope = await Scope.open(request);
        return await report(request, scope, await refresh(scope), options);
      } catch (error) {
        if (error instanceof ProblemError)
          return { ...countedReport([], 0), outcome: 'not-run', problem: error.problem };
        throw error;
      }
    });
    this.queue = answer.catch(() => {});
    return answer;
  }

  private async scanAll(
    { isTrusted = true, shard }: ClonesRequest,
    scope: Scope,
    options: CloneOptions,
  ): Promise<State> {
    const cacheFile = cacheFileFor(scope.paths);
    const known = this.state?.cacheFile === cacheFile ? this.state : undefined;
    const cached = known ? new Map<string, FileRecord>() : readCache(cacheFile);
    const index = known?.index ?? new IndexedFiles();
    const { files: present, links } = scope.list();
    const listed = new Set(present);
    const absent = [...index.files.keys()].filter((path) => !listed.has(path));
    const earlier = await index.refresh(scope, { present, absent }, { cacheFile, shard, records: cached }, options);
    const drifts = known?.drifts ?? new Drifts(index);
    // A new index has seen no edits, so it starts from those that are not committed yet.
    const committed =
      known || !isTrusted
        ? undefined
        : await committedTexts(scope.workspace, (path) => listed.has(path), options.signal);
    drifts.noteEdits(committed ? await membersIn(committed.texts, scope, index, options) : earlier);

    const records = new Map<string, FileRecord>();
    for (const { key, record } of index.files.values()) if (key) records.set(key, record);
    const stored = known?.stored ?? new Set(cached.keys());
    if ([...records.keys()].some((key) => !stored.has(key))) writeCache(cacheFile, records);
    const gitProblems = committed?.problems.slice(0, 1) ?? known?.gitProblems ?? [];
    this.state = { cacheFile, index, drifts, links, gitProblems, stored: new Set(records.keys()) };
    return this.state;
  }
}

async function membersIn(
  texts: Map<string, string>,
  scope: Scope,
  index: IndexedFiles,
  options: CloneOptions,
): Promise<Member[]> {
  const sources = new Map([...texts].map(([path, text]) => [path, screen(path, text)]));
  return [...(await index.read(scope, sources, undefined, options)).values()].flatMap(({ members }) => members);
}

async function report(
  request: ClonesRequest,
  scope: Scope,
  state: State,
  options: CloneOptions,
): Promise<ClonesReport> {
  const { index } = state;
  const reporter = new Reporter(scope.workspace);
  const decisions = await Decisions.read(scope.workspace);
  const result = {
    ...countedReport(index.files.values(), state.links),
    denied: decisions.denied || undefined,
    warnings: [...index.warnings, ...state.gitProblems, ...decisions.warnings],
  };
  if (request.of) {
    const { subject, groups } = await searchClones(scope, index.graph, request.of);
    const kept = decisions.sift(groups).map((group) => reporter.group(group));
    return { ...result, subject: subject && reporter.member(subject), groups: kept, dismissed: decisions.dismissed };
  }
  const functions = formGroups(index.graph);
  const blocks = groupBlocks(index.blocks.pairs, functions);
  let groups: Group<Placed>[] = [...functions, ...blocks];
  let { drifts } = state;
  if (request.base !== undefined) {
    const { touched, texts } = await readBase(scope, request.base, options.signal);
    const earlier = await membersIn(texts, scope, index, options);
    groups = [
      ...functions.map((group) => ({
        ...group,
        gained: new Set(newMembers(group, touched, earlier, index.membersOf)),
      })),
      ...blocks.map((group) => ({ ...group, gained: new Set(newBlocks(group, touched, earlier)) })),
    ].filter(({ gained }) => gained.size > 0);
    drifts = new Drifts(index);
    drifts.noteEdits(earlier);
  }
  // What people said of methods counts before their classes are put together.
  const folded = foldClasses(decisions.sift(groups), index.files);
  const whole = decisions.sift(request.base === undefined ? folded : folded.flatMap(withGains));
  state.reported = drifts.current().filter((drift) => decisions.allows(drift));
  return {
    ...result,
    base: request.base,
    groups: bySaving(whole).map((group) => reporter.group(group)),
    drifts: state.reported.map((drift) => reporter.drift(drift)),
    dismissed: decisions.dismissed,
  };
}

/** A class is new if a part of it is. */
function withGains(group: Group<Placed>): Group<Placed>[] {
  if (!group.parts) return [group];
  const parts = group.parts.flatMap(({ gained = [] }) => [...gained]);
  const gained = new Set(group.members.filter((member) => parts.some((part) => encloses(member, part))));
  return gained.size > 0 ? [{ ...group, gained }] : [];
}
