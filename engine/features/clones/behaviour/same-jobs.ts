import { RunnerPool } from '../../../experiments/runner-pool';
import type { CloneBehaviour } from '../../../reports/clone-behaviour';
import { type CloneGroup, type CloneMember, type ClonesReport, clonesReportSchema } from '../../../reports/clones';
import { withoutSecrets } from '../../../secrets/without-secrets';
import type { ClonesRequest } from '../clone-requests';
import { likeness } from '../comparing/measures';
import { Reporter } from '../indexing/build-report';
import type { Member } from '../indexing/clone-graph';
import { Scope } from '../indexing/scope';
import { Decisions } from '../labels/peoples-labels';
import { likelyPairs } from './candidates';
import { type BehaviourOptions, placeAndCompare } from './compare-behaviour';

export const usualPairs = 30;

interface Agreeing {
  members: Member[];
  agreement: NonNullable<CloneGroup['agreement']>;
}

/** Runs the likeliest pairs that a scan did not call copies, and puts those that agree before its groups. */
export function addSameJobs(
  request: ClonesRequest,
  scan: ClonesReport,
  options: BehaviourOptions = {},
): Promise<ClonesReport> {
  if (scan.problem) return Promise.resolve(scan);
  return withoutSecrets(
    { request, paths: request.paths ?? [], schema: clonesReportSchema },
    options,
    async (guarded) => {
      const pool = options.pool ?? new RunnerPool();
      let consent: Promise<boolean> | undefined;
      const ask = options.allowWithoutSandbox;
      try {
        return await runPairs(request, scan, {
          ...guarded,
          pool,
          excusesWording: true,
          allowWithoutSandbox: ask && (() => (consent ??= ask())),
        });
      } finally {
        if (!options.pool) await pool.close();
      }
    },
  );
}

async function runPairs(request: ClonesRequest, scan: ClonesReport, options: BehaviourOptions): Promise<ClonesReport> {
  const scope = await Scope.open(request);
  const reporter = new Reporter(scope.workspace);
  const keyOf = ({ location }: CloneMember) => `${location.file}:${location.startLine}`;
  const copies = scan.groups
    .flatMap((group) => group.parts ?? [group])
    .filter(({ unit, type }) => unit === 'function' && type !== 'semantic');
  // One member stands for its copies.
  const spare = new Set(copies.flatMap(({ members }) => members.slice(1).map(keyOf)));
  const candidates = (await likelyPairs(scope, options.signal)).filter((pair) =>
    pair.every((each) => !spare.has(keyOf(reporter.member(each)))),
  );
  const ran = { candidates: candidates.length, pairs: 0, undecided: 0 };
  const warnings = [...scan.warnings];
  const found: Agreeing[] = [];
  const unrunnable = new Set<string>();
  for (const pair of candidates) {
    if (ran.pairs >= (request.pairs ?? usualPairs)) break;
    const [group, other] = pair.flatMap((each) => found.filter(({ members }) => members.includes(each)));
    const [first = pair[0], second = pair[1]] = group
      ? [group.members[0], pair.find((each) => !group.members.includes(each))]
      : [];
    if (other || unrunnable.has(first.language)) continue;
    const placeOf = ({ path, record }: Member) => ({ file: path, line: record.startLine });
    const result = await placeAndCompare({ ...request, a: placeOf(first), b: placeOf(second) }, options);
    if (result.problem && result.problem.code !== 'no-function') {
      warnings.push(result.problem);
      unrunnable.add(first.language);
      continue;
    }
    ran.pairs++;
    const { runs, examples = [] } = result;
    if (!isTelling(result)) ran.undecided += Number(result.outcome !== 'different');
    else if (!group) found.push({ members: [first, second], agreement: { runs, examples } });
    else {
      group.members.push(second);
      group.agreement.runs = Math.min(group.agreement.runs, runs);
    }
  }
  const decisions = await Decisions.read(scope.workspace);
  const groups = found.flatMap(({ members, agreement }) => {
    const score = Math.min(
      ...members.map(({ record }) => likeness(record.sequence, members[0]?.record.sequence ?? record.sequence)),
    );
    return decisions
      .sift([{ unit: 'function', type: 'semantic', score, members }])
      .map((group) => ({ ...reporter.group(group), agreement }));
  });
  const isRepeated = ({ type, members }: CloneGroup) =>
    type === 'semantic' &&
    groups.some((group) => members.every((each) => group.members.map(keyOf).includes(keyOf(each))));
  return { ...scan, groups: [...groups, ...scan.groups.filter((group) => !isRepeated(group))], ran, warnings };
}

/** Two functions that gave one answer to every input may merely have met no input that matters. */
const isTelling = ({ outcome, examples = [] }: CloneBehaviour): boolean =>
  outcome === 'alike' && examples.filter(({ ending }) => ending.startsWith('returns')).length > 1;
