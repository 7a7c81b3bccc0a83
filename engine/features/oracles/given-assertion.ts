import { createHash } from 'node:crypto';
import type { DocumentedFunction } from '../../languages/contracts';
import { type Condition, type Term, valueType } from '../../languages/oracle-tree';
import type { OraclesReport } from '../../reports/oracles';
import { ProblemError } from '../../workspace/problem-error';
import type { SuggestedFile, Suggestion } from './suggestion';

const piece =
  /(?<text>"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')|(?<![\p{L}\p{N}_$.])(?:(?<number>\d+(?:\.\d+)?)\b|(?<name>[\p{L}_$][\p{L}\p{N}_$]*))/gu;
const nullTest = /^\s*(?:is(?: not)?|[!=]==?)\s*(None|null|undefined)\b/;
const unknown = valueType('unknown');

/**
 * The file with one function, which has the given assertion. Of those from its documentation, only the ones remain that
 * say which inputs it is meant for.
 */
export function withGiven(files: SuggestedFile[], line: number | undefined, given: string): SuggestedFile {
  const [file, ...others] = files;
  if (!file || others.length > 0 || line === undefined)
    throw new ProblemError('no-function', 'An assertion is about one function.', 'Give it as FILE:LINE.');
  const { workspace, path, outline } = file;
  const [documented] = file.functions;
  const target =
    documented?.target ??
    outline.functions.findLast(
      ({ startLine, endLine, doc }) =>
        Math.min(startLine, ...doc.map((part) => part.startLine)) <= line && line <= endLine,
    );
  if (!target) {
    const cause = `There is no function at line ${line} of ${workspace.relative(path)}.`;
    throw new ProblemError('no-function', cause, 'Give a line of a function or a method that lies in no other.');
  }
  const expression = given.trim().replace(/\s*\n\s*/g, ' ');
  const oracle = { kind: 'post', consequent: conditionFrom(expression, target) } as const;
  const suggestion: Suggestion = {
    oracle,
    report: {
      key: createHash('sha256').update(`${target.qualifiedName}\n${expression}`).digest('hex').slice(0, 16),
      kind: 'post',
      expression,
      sentence: expression,
      sentenceLocation: workspace.locate(path, target.startLine),
      assertion: file.language.contracts?.notation(path).assertion(oracle, target) ?? expression,
      origin: 'given',
      scorer: 'given',
      status: 'unchecked',
    },
  };
  const domain = documented?.suggestions.filter((each) => each.oracle.kind !== 'post' && !each.report.isExample) ?? [];
  return { ...file, unread: [], functions: [{ target, suggestions: [...domain, suggestion] }] };
}

/** The code stays as it was written. Only its names and constants are picked out, which guide the choice of inputs. */
function conditionFrom(expression: string, target: DocumentedFunction): Condition {
  const termCalled = (name: string): Term | undefined => {
    const isSelf = /^(self|this)$/.test(name);
    if (name === 'result' || (isSelf && target.role === 'constructor')) return { node: 'result', type: target.result };
    const type = target.parameters.find((each) => each.name === name)?.type;
    if (type) return { node: 'parameter', name, type };
    return isSelf && target.owner && !target.isStatic ? { node: 'this', type: target.owner } : undefined;
  };
  const [pieces, clues]: [(string | Term)[], (Condition | Term)[]] = [[], []];
  let done = 0;
  for (const { index, 0: whole, groups = {} } of expression.matchAll(piece)) {
    const { text, number, name = '' } = groups;
    const [term, rest] = [termCalled(name), expression.slice(index + whole.length)];
    const sign = /(^|[^\w\s)\]])\s*-$/.test(expression.slice(0, index)) ? -1 : 1;
    if (text || number)
      clues.push({ node: 'literal', value: text?.slice(1, -1) ?? sign * Number(number), type: unknown });
    // A keyword argument only shares a parameter's name.
    if (!term || /^\s*=(?![=>])/.test(rest)) {
      if (/^\p{Lu}[\p{Lu}\d_]+$/u.test(name)) clues.push({ node: 'constant', name, type: unknown });
      continue;
    }
    pieces.push(expression.slice(done, index), term);
    done = index + whole.length;
    const [absence, member] = [nullTest.exec(rest)?.[1], /^\.(\w+)/.exec(rest)?.[1]];
    if (absence) clues.push({ node: 'is', quality: absence === 'undefined' ? absence : 'null', of: term });
    if (member) clues.push({ node: 'member', of: term, name: member, type: unknown });
    if (expression.slice(0, index).endsWith('len(')) clues.push({ node: 'size', of: term, type: unknown });
  }
  return { node: 'written', pieces: [...pieces, expression.slice(done)], clues };
}

/** The report with the given assertion alone. One that no call could judge must not read as a pass. */
export function onlyGiven(report: OraclesReport): OraclesReport {
  const functions = report.functions.map((each) => ({
    ...each,
    oracles: each.oracles.filter(({ origin }) => origin === 'given'),
  }));
  const { status, reason = 'No call judged it.' } = functions[0]?.oracles[0] ?? {};
  if (status === 'holds' || status === 'violated')
    return { ...report, functions, problem: undefined, outcome: status === 'holds' ? 'suggested' : 'contradicted' };
  const cure =
    'The assertion may name the parameters, `result`, the instance as `self` or `this`, and what the file declares.';
  return {
    ...report,
    functions,
    outcome: 'not-run',
    problem: report.problem ?? { code: 'unchecked', cause: reason, cure },
  };
}
