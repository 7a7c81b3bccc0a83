import type { CheckReport } from '../../engine/reports/check';
import type { ClonesReport } from '../../engine/reports/clones';
import type { OraclesReport } from '../../engine/reports/oracles';
import { announcementLine } from '../../engine/reports/witness-wording';
import type { Finding, Findings } from './sarif-log';

export function checkFindings({ functions, files, problem, notices }: CheckReport): Findings {
  const findings = functions
    .filter(({ verdict }) => verdict !== 'preserved')
    .map(({ name, location, line, reason, witness, announcement }): Finding => {
      const inputs = witness?.inputs.slice(0, 10).map((input) => `${input.name} = ${input.value}`) ?? [];
      const given = inputs.length > 0 ? ` The ${witness?.source} inputs: ${inputs.join(', ')}.` : '';
      const call = witness?.model ? ` The model ${witness.model} wrote the call: ${witness.call}.` : '';
      const mark = announcement ? ` ${announcementLine(announcement)}` : '';
      return {
        rule: witness ? 'behaviour-changed' : 'behaviour-inconclusive',
        message: `${name} ${witness ? 'behaves differently' : 'is inconclusive'}: ${reason}.${given}${call}${mark}`,
        location: line ? { file: location.file, startLine: line, endLine: line } : location,
        identity: name,
      };
    });
  const doubts = files
    .filter(({ verdict, file }) => verdict === 'inconclusive' && !findings.some((each) => each.location.file === file))
    .map(
      ({ file, reason }): Finding => ({
        rule: 'behaviour-inconclusive',
        message: reason ?? 'The change is inconclusive.',
        location: { file, startLine: 1, endLine: 1 },
        identity: '',
      }),
    );
  const problems = new Set([problem, ...files.map((file) => file.problem)]);
  return { findings: [...findings, ...doubts], problems: [...problems].flatMap((each) => each ?? []), notices };
}

export function oracleFindings({ functions, problem, notices }: OraclesReport): Findings {
  const findings = functions.flatMap(({ name, location, oracles }) =>
    oracles
      .filter(({ status }) => status === 'violated')
      .map(
        ({ key, input, observed, sentence, sentenceLocation }): Finding => ({
          rule: 'documentation-contradicted',
          message: `${name} contradicts its documentation: ${input} ${observed}, against "${sentence}"`,
          location,
          identity: key,
          related: [{ message: sentence, location: sentenceLocation }],
        }),
      ),
  );
  return { findings, problems: problem ? [problem] : [], notices };
}

const mostRelated = 20;

/** With a base, each new member is a finding. Without one, each group is. */
export function cloneFindings({ groups, base, problem, warnings }: ClonesReport): Findings {
  const findings = groups.flatMap(({ unit, type, score, members }) =>
    (base === undefined ? members.slice(0, 1) : members.filter(({ isNew }) => isNew)).map((member): Finding => {
      const others = members.filter((each) => each !== member);
      const more = others.length > 1 ? ` and ${others.length - 1} more` : '';
      const part = unit === 'block' ? 'A block of ' : '';
      const twin = `${others[0]?.name} in ${others[0]?.location.file}${more}`;
      return {
        rule: 'clone',
        message: `${part}${member.name} is a clone of ${part.toLowerCase()}${twin} (${type}, score ${score.toFixed(2)}).`,
        location: member.location,
        identity: `${member.name} ${member.shape}`,
        related: others.slice(0, mostRelated).map(({ name, location }) => ({ message: name, location })),
      };
    }),
  );
  const notices = warnings.map(({ cause, cure }) => `${cause} ${cure}`);
  return { findings, problems: problem ? [problem] : [], notices };
}
