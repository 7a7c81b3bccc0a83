import type { ContractOutline, DocumentedFunction, Notation } from '../../languages/contracts';
import type { Language } from '../../languages/language';
import { conditionsOf, exampleIn, isWritten, type Oracle } from '../../languages/oracle-tree';
import type { Runner } from '../../languages/running';
import { ProblemError } from '../../workspace/problem-error';
import type { Workspace } from '../../workspace/workspace';
import { CallLog, sizeOfCall } from '../assertions/call-log';
import { boundsOf, placesIn } from '../assertions/condition-clues';
import { InputTypes, isPlain } from '../assertions/input-types';
import { isMisspelt, Judge, type Ruling } from '../assertions/judge';
import { loadCalls } from '../assertions/load-calls';
import { type MadeCall, spelt } from '../assertions/made-call';
import { failsNearlyAlways } from '../assertions/misreadings';
import { whyUnchecked } from '../assertions/reasons';
import { searchCalls } from '../assertions/search-calls';
import { mayLackGuard, unreadRules } from '../assertions/unread-rules';
import { type Watch, watchFor } from '../assertions/watch';
import { assertionBudget } from '../thresholds';
import { checkExamples, type ExampleFinding } from './check-example';

export type Finding =
  | { status: 'unchecked'; reason: string; isMisread?: boolean }
  /** `examples` are the calls that met the condition, the plainest first. */
  | { status: 'holds'; examples: MadeCall[] }
  | { status: 'violated'; witness: MadeCall; calls: number };

export interface CheckedFunction {
  /** One for each suggestion. */
  findings: Finding[];
  /** Missing if the function could not be called. It makes calls until the runner loads something else. */
  log?: CallLog;
}

/** What is asserted of a function, each with the words that it came from. */
interface Claims {
  target: DocumentedFunction;
  suggestions: { oracle: Oracle; report: { sentence: string } }[];
}

interface ClaimedFile {
  workspace: Workspace;
  path: string;
  language: Language;
  outline: ContractOutline;
  functions: Claims[];
}

const unchecked = (reason: string): Finding => ({ status: 'unchecked', reason });

const aloneOnly = 'An example is checked by itself.';

export const allUnchecked = ({ suggestions }: Claims, reason: string): CheckedFunction => ({
  findings: suggestions.map(() => unchecked(reason)),
});

/** Checks the assertions of one file's functions, by calling them. */
export class AssertionCheck {
  private constructor(
    private readonly runner: Runner,
    private readonly file: ClaimedFile,
    private readonly notation: Notation,
    private readonly watches: Map<Claims, Watch>,
    private readonly seed: number,
    private readonly signal?: AbortSignal,
  ) {}

  static async of(runner: Runner, file: ClaimedFile, seed: number, signal?: AbortSignal): Promise<AssertionCheck> {
    const { workspace, path, language, functions } = file;
    const notation = language.contractChecks?.runsAs ?? language.contracts?.notation(path);
    if (!notation)
      throw new ProblemError(
        'unsupported',
        `Inquest cannot call ${language.name} code.`,
        'Check the assertion by hand.',
      );
    const definitions = (await language.loadSyntax()).definitions(workspace.read(path) ?? '');
    const watchOf = ({ target, suggestions }: Claims) =>
      watchFor(
        target,
        suggestions.map(({ oracle }) => oracle).filter((oracle) => !exampleIn(oracle)),
        notation,
        definitions,
      );
    const callable = functions.filter(({ target }) => !target.isAbstract);
    return new AssertionCheck(
      runner,
      file,
      notation,
      new Map(callable.map((each) => [each, watchOf(each)])),
      seed,
      signal,
    );
  }

  /** Calls a function on both sides of each of its conditions. Rejects with a `ProblemError` if its file cannot be run. */
  async check(claims: Claims): Promise<CheckedFunction> {
    const { workspace, path, language } = this.file;
    const watch = this.watches.get(claims);
    if (!watch) return allUnchecked(claims, 'It is abstract, so there is no code to call.');
    if (claims.suggestions.length > 0 && watch.oracles.length === 0) return allUnchecked(claims, aloneOnly);
    if (watch.isOverload && !watch.target.parameters.every(({ type }) => isPlain(type)))
      return allUnchecked(
        claims,
        'It is one of several signatures, and its inputs cannot be told from those of the others.',
      );
    const log = await this.load(watch);
    if (!log)
      return allUnchecked(claims, 'It could not be called: it is no function of its module or of a named class.');
    const types = new InputTypes(log, language.contractChecks?.excludesInputs(path) ?? true);
    const ordinary = await searchCalls({
      log,
      types,
      bounds: boundsOf(watch.conditions, workspace.read(path) ?? ''),
      nothing: watch.hasUndefined ? { kind: 'literal', text: 'null' } : { kind: 'none' },
      seed: this.seed,
    });
    const judge = new Judge(log, types, log.calls, ordinary, this.rulesOfMaking(watch.target));
    const findings: Finding[] = [];
    for (const { oracle, report } of claims.suggestions) {
      const finding = exampleIn(oracle) ? unchecked(aloneOnly) : await findingFor(oracle, judge, log);
      const hasFailed = finding.status === 'violated' || (finding.status === 'unchecked' && finding.isMisread);
      const isDoubtful = hasFailed && !isWritten(oracle) && mayLackGuard(oracle, report.sentence);
      findings.push(
        isDoubtful
          ? unchecked('Some calls went against it, but its sentence seems to speak of one case only.')
          : finding,
      );
    }
    return { findings, log };
  }

  /** Runs the examples among a function's claims. */
  examples({ target, suggestions }: Claims): Promise<Map<Oracle, ExampleFinding>> {
    const { workspace, path } = this.file;
    const source = { path, text: workspace.read(path) ?? '', function: target.qualifiedName };
    return checkExamples(
      { runner: this.runner, workspace, source, notation: this.notation },
      suggestions.map(({ oracle }) => oracle),
    );
  }

  private rulesOfMaking({ owner, parameters }: DocumentedFunction) {
    const types = [owner?.name, ...parameters.flatMap(({ type }) => [type.name, type.element?.name])];
    const makers = this.file.outline.functions.filter((each) => each.owner && types.includes(each.owner.name));
    return makers.flatMap((each) => unreadRules(each, []));
  }

  private async load(watch: Watch): Promise<CallLog | undefined> {
    const all = [...this.watches.values()].map(({ asserts }) => asserts);
    const loading = await loadCalls(this.runner, this.file, watch, all);
    return loading && new CallLog(this.runner, loading.loaded, loading.offers, watch, this.signal);
  }
}

async function findingFor(oracle: Oracle, judge: Judge, log: CallLog): Promise<Finding> {
  const calls = judge.evidence;
  const rulings = calls.map((made) => judge.rule(oracle, made));
  const ruled = (wanted: Ruling) => calls.filter((_, at) => rulings[at] === wanted);
  const [supporting, against, suspect] = [ruled('supports'), ruled('contradicts'), ruled('stand-in')];
  const failing = isWritten(oracle) ? ruled('unevaluated') : [];
  const error = (failing.find(isMisspelt) ?? failing[0])?.asserted.afterError;
  if (error && against.length === 0) return unchecked(`It could not be evaluated: ${error.replace(/\.$/, '')}.`);
  if (against.length === 0) {
    // Inputs outside the types may back an assertion, but not while others like them go against it.
    const counted = supporting.filter((made) => !(rulings.includes('excluded') && judge.types.isExcluded(made)));
    if (counted.length > 0 && suspect.length === 0) return { status: 'holds', examples: plainestFirst(counted, judge) };
    return unchecked(whyUnchecked(calls, rulings));
  }
  if (failsNearlyAlways(oracle, calls, rulings))
    return {
      status: 'unchecked',
      reason: `It fails on nearly every call: ${against.length} went against it.`,
      isMisread: true,
    };
  // For an exception, the other inputs are left ordinary, so that the condition is plainly the cause.
  const isThrows = oracle.kind === 'throws';
  const starts = isThrows ? plainestFirst(against, judge) : against.toSorted((a, b) => sizeOfCall(a) - sizeOfCall(b));
  const contradicts = (made: MadeCall) => judge.rule(oracle, made) === 'contradicts';
  let last: MadeCall | undefined;
  for (const start of starts.slice(0, assertionBudget.replays)) {
    const places = [...(isThrows ? placesIn(conditionsOf(oracle)) : start.inputs.keys())];
    last = await log.replay(await log.shrink(start, places, contradicts));
    if (last && contradicts(last))
      return { status: 'violated', witness: last, calls: against.length + supporting.length };
  }
  return unchecked(
    last && judge.rule(oracle, last) === 'stand-in'
      ? whyUnchecked([last], ['stand-in'])
      : 'A call went against it, but not again when it was made by itself.',
  );
}

function plainestFirst(examples: MadeCall[], judge: Judge): MadeCall[] {
  const distanceOf = (made: MadeCall) =>
    [...made.inputs.keys()].filter(
      (place) => !judge.ordinary || spelt(made, [place]) !== spelt(judge.ordinary, [place]),
    ).length;
  const ranked = examples.map((made) => ({ made, distance: distanceOf(made), size: sizeOfCall(made) }));
  return ranked.sort((a, b) => a.distance - b.distance || a.size - b.size).map(({ made }) => made);
}
