import type { Notation } from '../../languages/contracts';
import type { Observation } from '../../languages/observations';
import { type Example, exampleIn, type Oracle } from '../../languages/oracle-tree';
import type { ProgramSource, Runner } from '../../languages/running';
import type { Workspace } from '../../workspace/workspace';
import { shownEnding } from '../assertions/made-call';
import { offerValues } from '../inputs/offers';
import { runPlan } from '../plans';
import { patience } from '../thresholds';

export type ExampleFinding =
  | { status: 'holds' }
  | { status: 'unchecked'; reason: string }
  | { status: 'violated'; input: string; observed: string };

interface ExampleRig {
  runner: Runner;
  workspace: Workspace;
  source: ProgramSource;
  notation: Notation;
}

const unchecked = (reason: string): ExampleFinding => ({ status: 'unchecked', reason });
const lacksName = /^(Name|Reference|Import|ModuleNotFound|UnboundLocal)Error$/;

/** Runs a function's examples in its file's scope. It takes the place of whatever the runner had loaded. */
export async function checkExamples(rig: ExampleRig, oracles: Oracle[]): Promise<Map<Oracle, ExampleFinding>> {
  const examples = oracles.flatMap((oracle) => exampleIn(oracle) ?? []);
  const plain = examples.filter(({ setup, expected }) => setup.length === 0 && expected !== undefined);
  const kept = new Set(await heldTogether(rig, plain));
  const findings = new Map<Oracle, ExampleFinding>();
  for (const oracle of oracles) {
    const example = exampleIn(oracle);
    if (example) findings.set(oracle, kept.has(example) ? { status: 'holds' } : await checkAlone(rig, oracle, example));
  }
  return findings;
}

/** Each run may cost a compilation, and nearly all examples hold. So they are tried at once, and then by halves. */
async function heldTogether(rig: ExampleRig, examples: Example[]): Promise<Example[]> {
  const [first, second] = examples;
  if (!first || !second) return [];
  const made = await run(rig, first, rig.notation.condition({ node: 'and', operands: examples }), [0]);
  if (typeof made !== 'string' && isTrue(made[0])) return examples;
  const half = Math.ceil(examples.length / 2);
  return [...(await heldTogether(rig, examples.slice(0, half))), ...(await heldTogether(rig, examples.slice(half)))];
}

const isTrue = (made?: Observation): boolean => made?.outcome === 'returned' && /^true$/i.test(made.detail ?? '');

async function checkAlone(rig: ExampleRig, oracle: Oracle, example: Example): Promise<ExampleFinding> {
  const finding = await judge(rig, oracle, example);
  if (finding.status !== 'unchecked' || example.setup.length === 0) return finding;
  // The lines before it may need what is missing, and it none of them. Without them it can hold, but not be violated.
  const alone = await judge(rig, oracle, { ...example, setup: [] });
  return alone.status === 'holds' ? alone : finding;
}

async function judge(rig: ExampleRig, oracle: Oracle, example: Example): Promise<ExampleFinding> {
  const compared = await run(rig, example, rig.notation.condition(example), [0]);
  if (typeof compared === 'string') return unchecked(compared);
  const [verdict] = compared;
  const isKept =
    oracle.kind === 'throws' ? verdict?.exception?.type.split('.').at(-1) === oracle.exception : isTrue(verdict);
  if (isKept) return { status: 'holds' };

  const made = await run(rig, example, example.call, [0, 1, 2]);
  if (typeof made === 'string') return unchecked(made);
  const [first] = made;
  if (!first || made.some((each) => shownEnding(each) !== shownEnding(first)))
    return unchecked('It gives another result on each run.');
  const doubt = first.exception
    ? await doubtAboutError(rig, oracle, example, first)
    : doubtAboutValue(example, verdict, first);
  const observed = `${first.exception ? 'raised' : 'returned'} ${shownEnding(first)}`;
  // A bare variable says nothing without the line that gave it its value.
  const input = [...(/\(/.test(example.call) ? [] : example.setup.slice(-1)), example.call]
    .join('; ')
    .replace(';;', ';');
  return doubt ? unchecked(`${doubt} It ${observed}.`) : { status: 'violated', input, observed };
}

/** One run for each seed, or why they say nothing. */
async function run({ runner, workspace, source }: ExampleRig, { setup }: Example, last: string, seeds: number[]) {
  const sources = [{ ...source, call: [...setup, last].join('\n'), isComplete: true }];
  const loaded = await runner.load(workspace, sources);
  if (loaded.event === 'rejected') return `The example does not compile: ${loaded.message.replace(/\.$/, '')}.`;
  await runner.offer(offerValues(loaded, sources));
  const observations = await runner.run(seeds.map((seed) => runPlan({ seed, detailed: true, ...patience.givenCall })));
  return observations.map(whyUnfit).find(Boolean) ?? observations;
}

function whyUnfit(observation: Observation): string | undefined {
  const { outcome, exception, choices, details, refused = [] } = observation;
  if (outcome !== 'returned' && !exception) return `The example did not finish: ${shownEnding(observation)}.`;
  if (lacksName.test(exception?.type ?? ''))
    return `The example needs what its file lacks: ${shownEnding(observation)}.`;
  const invented = choices.find(({ options }) => !options)?.key;
  if (invented) return `The example needs ${invented}, which had to be made up.`;
  const hasEffect = details?.events.some(({ kind }) => kind !== 'log' && kind !== 'yield');
  return hasEffect || refused.length > 0 ? 'The example rests on files or services.' : undefined;
}

async function doubtAboutError(rig: ExampleRig, oracle: Oracle, example: Example, made: Observation) {
  if (oracle.kind === 'throws') return 'The exception may be of a kind of the documented one.';
  const prepared = example.setup.length > 0 ? await run(rig, example, '0', [0]) : [];
  if (typeof prepared === 'string' || prepared[0]?.exception) return 'The lines before it fail.';
  return made.exception?.deliberate || made.exception?.origin !== 'misfit'
    ? undefined
    : 'It may be meant for another function of this name.';
}

function doubtAboutValue(
  { expected }: Example,
  verdict: Observation | undefined,
  made: Observation,
): string | undefined {
  if (expected === undefined) return undefined;
  if (verdict?.outcome !== 'returned' || !/^false$/i.test(verdict.detail ?? ''))
    return 'Its result cannot be compared.';
  return looksLike(made.detail ?? '', expected) ? 'It differs only in how the value is written.' : undefined;
}

/** Writers round numbers, leave out the names of types, and list the keys of a mapping in any order. */
export function looksLike(shown: string, expected: string): boolean {
  const piecesOf = (text: string) => {
    const bare = text.replace(/\b(?:np\.)?[\w.]+(?=\()|\b[A-Z]\w*(?:\(\d+\))? (?=[[{])|\bdtype=\w+/g, '');
    const pieces = bare.match(/-?\d+(?:\.\d+)?(?:e[-+]?\d+)?|[\p{L}_]+|[^\s,:'"\\()[\]{}]/gu) ?? [];
    return expected.includes('{') ? pieces.toSorted() : pieces;
  };
  // A table may show a text bare, so that its quotes are a part of it.
  if (shown === JSON.stringify(expected)) return true;
  // Every character of a text counts.
  if (/^(["'])[^([{]*\1$/.test(expected) && /^["']/.test(shown)) return shown.slice(1, -1) === expected.slice(1, -1);
  const [seen, wanted] = [piecesOf(shown), piecesOf(expected)];
  const isRounded = (piece: string, at: number) => {
    const [, digits, power = '0'] = /\.(\d+)(?:e(.+))?$/.exec(piece) ?? [];
    const slack = digits ? 10 ** (Number(power) - Math.min(digits.length, 12)) : 1e-12;
    return Math.abs(Number(seen[at]) - Number(piece)) < slack;
  };
  const isCut = /…|\.\.\./.test(shown) && !/…|\.\.\./.test(expected);
  const grouping = (text: string) => text.replace(/[^[\],]|,(?=\s*\])/g, '');
  const isRegrouped =
    [shown, expected].every((text) => /^\[[^{]*$/.test(text)) && grouping(shown) !== grouping(expected);
  return (
    isCut ||
    (!isRegrouped &&
      seen.length === wanted.length &&
      wanted.every((piece, at) => piece === seen[at] || isRounded(piece, at)))
  );
}
