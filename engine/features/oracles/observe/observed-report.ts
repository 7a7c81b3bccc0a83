import { createHash } from 'node:crypto';
import type { Assertion, Observed } from '../../../experiments/observed/observed';
import { isCovered } from '../../../reports/observed-wording';
import type { CaughtFault, FunctionOracles, OracleReport, OraclesReport } from '../../../reports/oracles';
import { wordsFor } from './titles';

export const keyOf = ({ target }: Observed, { property, text }: Assertion): string =>
  createHash('sha256')
    .update(['observed', target.qualifiedName, property?.expression ?? text.claim].join('\n'))
    .digest('hex')
    .slice(0, 16);

const locationOf = ({ subject: { workspace, path }, target }: Observed) =>
  workspace.locate(path, target.startLine, target.endLine);

/** What the documentation gave, with the observed assertions after it. */
export function withAssertions(report: OraclesReport, all: Observed[]): OraclesReport {
  const functions = [...report.functions];
  for (const observed of all.filter(({ assertions }) => assertions.length > 0)) {
    const own = functionOf(observed);
    const at = functions.findIndex(
      ({ location }) => location.file === own.location.file && location.startLine === own.location.startLine,
    );
    if (at < 0) functions.push(own);
    else functions[at] = { ...own, oracles: [...(functions[at]?.oracles ?? []), ...own.oracles] };
  }
  const files = [...new Set(functions.map(({ location }) => location.file))];
  const placeOf = ({ location }: FunctionOracles) => files.indexOf(location.file);
  const unobserved = all.flatMap((each) =>
    each.assertions.length > 0
      ? []
      : { name: each.target.qualifiedName, location: locationOf(each), reason: each.reason ?? '' },
  );
  functions.sort((a, b) => placeOf(a) - placeOf(b) || a.location.startLine - b.location.startLine);
  return { ...report, functions, unobserved };
}

/** Those that the project's tests already cover come last. */
function functionOf(observed: Observed): FunctionOracles {
  const { assertions, faults, tests, target } = observed;
  const countOf = ({ catches = [] }: OracleReport, missed: boolean | undefined) =>
    catches.filter(({ missedByTests }) => missedByTests === missed).length;
  const rankOf = (oracle: OracleReport) => 2 * Number(isCovered(oracle)) + Number(oracle.source === 'invented');
  const oracles = assertions
    .map((each) => oracleOf(observed, each))
    .sort((a, b) => rankOf(a) - rankOf(b) || countOf(b, true) - countOf(a, true));
  const caught = new Set(assertions.flatMap(({ catches }) => catches)).size;
  return {
    name: target.qualifiedName,
    location: locationOf(observed),
    oracles,
    faults: { tried: faults.length, caught, tests: tests?.count },
  };
}

function oracleOf(observed: Observed, assertion: Assertion): OracleReport {
  const { subject, tests, assertions, faults } = observed;
  const { property, text, source, cases, test } = assertion;
  const check = cases[0]?.check;
  const exception = check?.kind === 'example' ? check.error?.type : undefined;
  // What it alone catches says best why it is there.
  const catchers = (fault: (typeof faults)[number]) =>
    assertions.filter(({ catches }) => catches.includes(fault)).length;
  const catches = assertion.catches
    .toSorted((a, b) => catchers(a) - catchers(b) || faults.indexOf(a) - faults.indexOf(b))
    .map(
      (fault): CaughtFault => ({
        description: fault.description,
        location: subject.workspace.locate(subject.path, fault.line),
        missedByTests: tests?.catches.has(fault) ? !tests.catches.get(fault) : undefined,
      }),
    )
    .sort((a, b) => Number(b.missedByTests === true) - Number(a.missedByTests === true));
  return {
    key: keyOf(observed, assertion),
    kind: exception ? 'throws' : 'post',
    expression: property?.expression ?? text.claim,
    exception,
    sentence: `It ${wordsFor(assertion)}${test ? `, on a call from ${test}` : ''}.`,
    sentenceLocation: locationOf(observed),
    assertion: text.lines.join('\n'),
    origin: 'observed',
    scorer: 'built-in',
    status: 'holds',
    calls: property?.calls ?? 1,
    input: property ? undefined : text.call,
    source,
    catches,
  };
}
