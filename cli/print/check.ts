import type { CheckedFile, CheckReport, FunctionVerdict, Side, Witness, WitnessTest } from '../../engine/reports/check';
import { announcementLine, inputLine, modelInputsOf, originOf, usesOf } from '../../engine/reports/witness-wording';
import { indent, plain, styled } from './text';

const looks = { changed: ['red', '✗'], preserved: ['green', '✓'], inconclusive: ['yellow', '?'] } as const;

export function formatCheck(report: CheckReport): string {
  if (report.problem) return `${styled('red', 'Not run.')} ${plain(`${report.problem.cause}\n${report.problem.cure}`)}`;
  const files = report.files.map((file) =>
    formatFile(
      file,
      report.functions.filter(({ location }) => location.file === file.file),
    ),
  );
  const notices = report.notices.map((notice) => styled('dim', notice));
  const inputs = report.inputs
    ? [`${styled('bold', 'Given inputs')}\n${indent(plain(report.inputs.map(inputLine).join('\n')), 2)}`]
    : [];
  return [...files, ...inputs, ...notices, summaryOf(report)].join('\n\n');
}

function formatFile({ file, oldFile, reason, problem }: CheckedFile, functions: FunctionVerdict[]): string {
  const title = styled('bold', oldFile ? `${file} (was ${oldFile})` : file);
  const note = problem ? `${problem.cause} ${problem.cure}` : reason;
  return `${title}\n${indent([...functions.map(formatFunction), ...(note ? [plain(note)] : [])].join('\n'), 2)}`;
}

function formatFunction(each: FunctionVerdict): string {
  const { name, oldName, verdict, reason, location, signature, witness, changedLines, reachedLines, test } = each;
  const [colour, mark] = looks[verdict];
  const was = [oldName, each.oldFile && `in ${each.oldFile}`].filter(Boolean).join(' ');
  const title = `${name}${was && ` (was ${was})`}, line ${each.line ?? location.startLine}`;
  const words = reason.startsWith('likely') ? reason : `${verdict}: ${reason}`;
  const details = [
    signature && plain(`Signature  ${signature.old} → ${signature.new}`),
    each.uses && plain(`Uses       ${usesOf(each)}`),
    witness && formatWitness(witness),
    !witness && changedLines.length > 0 && `Reached ${reachedLines.length} of ${changedLines.length} changed lines.`,
    ...modelInputsOf(each).map((input) => plain(`From the model ${input.model}: ${inputLine(input)}`)),
    each.announcement && plain(announcementLine(each.announcement)),
    test && formatTest(test),
  ];
  const heading = `${styled(colour, `${mark} ${title}`)}  ${plain(words)}`;
  return [heading, ...details.flatMap((text) => (text ? [indent(text, 4)] : []))].join('\n');
}

function formatWitness(witness: Witness): string {
  const { inputs, old, new: now } = witness;
  const row = (label: string, lines: string[]) =>
    label.padEnd(11) + plain(lines.join('\n')).replaceAll('\n', `\n${' '.repeat(11)}`);
  const linesOf = ({ summary, calls, output }: Side) => [
    summary,
    ...calls.slice(0, 8).map((call) => `calls ${call}`),
    ...(output ? [`prints ${JSON.stringify(output.slice(0, 200))}`] : []),
  ];
  const given = inputs.map(({ name, value }) => `${name} = ${value}`);
  return [
    ...(witness.call ? [row('Call', [witness.call])] : []),
    ...(witness.isGiven && given.length === 0 ? [] : [row('Inputs', given.length > 0 ? given : ['none'])]),
    ...(witness.source === 'invented' && !witness.model ? [] : [row('From', [originOf(witness)])]),
    ...(witness.assumes.length > 0 ? [row('Assumes', witness.assumes)] : []),
    row('Old', linesOf(old)),
    row('New', linesOf(now)),
  ].join('\n');
}

function formatTest(test: WitnessTest): string {
  if (test.outcome === 'declined') return plain(`No test: ${test.reason}`);
  const place = `${test.createsFile ? 'a new file, ' : ''}${test.edit.location.file}`;
  return plain(
    `A ${test.framework} test for ${place}. It passes on the old code and fails on the new:\n\n${indent(test.code, 4)}\n`,
  );
}

function summaryOf({ verdict, baseline, functions, files, seed }: CheckReport): string {
  if (!files.some(({ state, problem }) => state === 'checked' || problem))
    return plain(`Nothing to compare with ${baseline}.`);
  const counts = (['changed', 'inconclusive', 'preserved'] as const).flatMap((kind) => {
    const count = functions.filter((each) => each.verdict === kind).length;
    return count > 0 ? [`${count} ${kind}`] : [];
  });
  const word = { changed: 'Behaviour changed', preserved: 'Likely preserved', inconclusive: 'Inconclusive' }[verdict];
  return `${styled(looks[verdict][0], word)} ${plain(`against ${baseline} (${[...counts, `seed ${seed}`].join(', ')}).`)}`;
}
