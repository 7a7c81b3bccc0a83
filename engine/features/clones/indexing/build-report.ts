import type { CloneDrift, CloneGroup, CloneMember, ClonesReport } from '../../../reports/clones';
import { schemaVersion } from '../../../reports/common';
import type { Workspace } from '../../../workspace/workspace';
import { groupId } from '../comparing/identity';
import type { Placed } from './clone-graph';
import type { Drift } from './drifts';
import type { Group } from './form-groups';
import type { IndexedFile } from './indexed-files';

export function countedReport(files: Iterable<IndexedFile>, links: number): ClonesReport {
  const scanned = { files: 0, cachedFiles: 0, functions: 0, lines: 0 };
  const passedOver = {
    generated: 0,
    minified: 0,
    binary: 0,
    huge: 0,
    unparsable: 0,
    unreadable: 0,
    links,
    damaged: 0,
    trivial: 0,
  };
  for (const { record, wasCached } of files) {
    if (record.passedOver) {
      passedOver[record.passedOver]++;
      continue;
    }
    scanned.files++;
    scanned.cachedFiles += Number(wasCached);
    scanned.functions += record.functions.length;
    scanned.lines += record.lines;
    passedOver.damaged += record.damaged;
    passedOver.trivial += record.trivial;
  }
  return {
    schemaVersion,
    kind: 'clones',
    outcome: 'scanned',
    groups: [],
    drifts: [],
    dismissed: 0,
    scanned,
    passedOver,
    warnings: [],
  };
}

/** Turns what the index holds into the parts of a report. */
export class Reporter {
  private readonly names = new Map<string, string>();

  constructor(private readonly workspace: Workspace) {}

  member({ path, record: { name, startLine, endLine, fingerprint, shape } }: Placed): CloneMember {
    const file = this.names.get(path) ?? this.workspace.relative(path);
    this.names.set(path, file);
    return { name, location: { file, startLine, endLine }, fingerprint, shape };
  }

  group({ unit, type, score, members, parts, gained }: Group<Placed>): CloneGroup {
    return {
      id: groupId(members.map(({ record }) => record)),
      unit,
      type,
      score: Math.round(score * 1000) / 1000,
      members: members.map((each) => (gained ? { ...this.member(each), isNew: gained.has(each) } : this.member(each))),
      parts: parts?.map((part) => this.group(part)),
    };
  }

  drift({ unit, edited, twins }: Drift): CloneDrift {
    const [first] = twins.map((twin) => this.member(twin));
    const named = `${unit === 'block' ? 'in ' : ''}${first?.name} (${first?.location.file}:${first?.location.startLine})`;
    const others = twins.length === 2 ? 'one other' : `${twins.length - 1} others`;
    const rest = twins.length === 1 ? `its twin ${named} was not` : `its twins ${named} and ${others} were not`;
    const note = `${unit === 'block' ? 'A block of ' : ''}${edited.record.name} was edited, and ${rest}.`;
    return { unit, edited: this.member(edited), twins: twins.map((twin) => this.member(twin)), note };
  }
}
