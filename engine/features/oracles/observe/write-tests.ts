import { existsSync } from 'node:fs';
import { brokenBy, proveTests } from '../../../experiments/checks/prove-tests';
import type { Draft } from '../../../experiments/checks/run-draft';
import { failureInShort } from '../../../experiments/checks/test-results';
import { Drafts } from '../../../experiments/observed/drafts';
import { type Assertion, type Observed, type ObservedFile, textOf } from '../../../experiments/observed/observed';
import type { ObservedTest } from '../../../languages/observing';
import { heldAlready } from '../../../languages/test-homes';
import { Unwritable } from '../../../languages/test-writer';
import type { TestResult } from '../../../languages/testing';
import type { TestFile } from '../../../reports/oracle-tests';
import { editBetween } from '../../../workspace/line-edits';
import { ProblemError } from '../../../workspace/problem-error';
import type { Workspace } from '../../../workspace/workspace';
import { titleFor } from './titles';

/** One test that is to be written. */
interface Planned extends ObservedTest {
  observed: Observed;
  assertions: Assertion[];
}

interface Drafted {
  plan: Planned;
  draft: Draft;
}

type Failure = TestResult['failure'];

/** Each round leaves out or takes apart the tests that failed in the one before. */
const mostRounds = 12;

/** Whole test files for the assertions of one source file after another. Several of those may share a test file. */
export class TestFiles {
  readonly notices: string[] = [];
  private failedAtOnce = 0;
  /** Why the file at hand does not load, for as long as none of its drafts has. */
  private neverLoaded: ProblemError | false | undefined;
  private accepted = new Drafts();
  private readonly added = new Map<string, { workspace: Workspace; names: string[] }>();

  get files(): TestFile[] {
    return [...this.added].flatMap(([path, { workspace, names }]) => {
      const { text = '', framework = '' } = this.accepted.latest.get(path) ?? {};
      const file = workspace.relative(path);
      const edit = editBetween(file, workspace.read(path) ?? '', text);
      return { file, text, framework, names, createsFile: !existsSync(path), edit };
    });
  }

  /** Gives the same functions, less the assertions whose tests failed. Rejects with a `ProblemError` if no test can be run. */
  async add(file: ObservedFile, all: Observed[]): Promise<Observed[]> {
    const failed = new Map<Assertion, Failure>();
    this.failedAtOnce = 0;
    this.neverLoaded = undefined;
    let plans = (await Promise.all(all.map((each) => plansFor(file, each)))).flat();
    for (let round = 0; round < mostRounds && plans.length > 0; round++) {
      const drafts = new Drafts(this.accepted);
      const drafted = await this.draft(file, plans, drafts);
      const faulty = await this.failuresAmong(file, drafted, drafts);
      if (faulty.size === 0) {
        this.accept(file, drafted, drafts);
        break;
      }
      plans = drafted.flatMap(({ plan }) => {
        if (!faulty.has(plan)) return plan;
        // Generated values that a property fails on have broken it. Any other failure may lie in how the test is written.
        const others = plan.generated && isOfAssertion(faulty.get(plan)) ? [] : takenApart(plan);
        if (others.length === 0) for (const each of plan.assertions) failed.set(each, faulty.get(plan));
        return others;
      });
      if (round === mostRounds - 1)
        this.notices.push(`The tests of ${file.workspace.relative(file.path)} kept failing, so none is offered.`);
    }
    if (this.neverLoaded) throw this.neverLoaded;
    return all.map((each) => {
      const assertions = each.assertions.filter((assertion) => !failed.has(assertion));
      const failure = each.assertions.map((assertion) => failed.get(assertion)).find(Boolean);
      const reason = `Its assertions did not hold when they were run as tests${failure ? `: ${failureInShort(failure)}` : ''}.`;
      return { ...each, assertions, reason: each.reason ?? reason };
    });
  }

  private async draft({ observing }: ObservedFile, plans: Planned[], drafts: Drafts): Promise<Drafted[]> {
    const drafted: Drafted[] = [];
    for (const [at, plan] of plans.entries()) {
      const namesakes = plans.slice(0, at).filter((each) => each.title === plan.title).length;
      const title = namesakes > 0 ? `${plan.title}, case ${namesakes + 1}` : plan.title;
      const draft = await drafts
        .add(plan.observed.subject, async (subject, moved) => {
          const cases = plan.cases.map((each) => ({ ...each, call: moved(each.call) }));
          const written = await observing.draft(subject, { ...plan, title, cases });
          const reason = written.outcome === 'drafted' && heldAlready(plan.observed.subject.workspace, written);
          return reason ? { outcome: 'declined', reason } : written;
        })
        .catch((error: unknown) => {
          if (!(error instanceof Unwritable)) throw error;
          return {
            outcome: 'declined',
            reason: `A test of ${plan.observed.target.qualifiedName} was left out: ${error.message}.`,
          } as const;
        });
      if (draft.outcome === 'drafted') drafted.push({ plan, draft });
      else this.notices.push(draft.reason);
    }
    return drafted;
  }

  /** For each: what it failed with, if it ran. */
  private async failuresAmong(file: ObservedFile, drafted: Drafted[], drafts: Drafts): Promise<Map<Planned, Failure>> {
    const faulty = new Map<Planned, Failure>();
    const { workspace, language, signal } = file;
    for (const [path, whole] of drafts.latest) {
      const own = drafted.filter(({ draft }) => draft.file === path);
      if (own.length === 0 || !language.testing) continue;
      const names = own.map(({ draft }) => draft.name);
      const run = { workspace, testing: language.testing, signal };
      const proof = await proveTests(whole, names, run);
      if (proof.outcome === 'passed' && proof.failedBefore.length > 0) {
        const broken = await brokenBy(whole, proof.failedBefore, run);
        const cure = 'If that file has another meaning for one of the names that they import, rename it there.';
        if (broken) throw new ProblemError('no-tests', `The new tests would make ${broken} fail.`, cure);
        this.notices.push(
          `Other tests of ${workspace.relative(path)} fail when they are contained, such as ${proof.failedBefore[0]}.`,
        );
      }
      if (proof.outcome === 'failed') {
        refuseIfNeverBegun(workspace.relative(path), [...proof.failures.values()], own.length);
        for (const { plan, draft } of own)
          if (proof.failures.has(draft.name)) faulty.set(plan, proof.failures.get(draft.name));
      }
      if (proof.outcome !== 'unloaded' || proof.line) this.neverLoaded = false;
      if (proof.outcome !== 'unloaded') continue;
      const unloaded = new ProblemError(
        'no-load',
        `${workspace.relative(path)} does not load: ${proof.why.replace(/\S*inquest-\w+[\\/]|\.$/g, '')}.`,
        'Check that the project has a test runner that can load such a file, and that its imports work.',
      );
      this.neverLoaded ??= unloaded;
      const culprit = (proof.line && holderOf(whole.text, proof.line, own)) || (await this.firstUnloadable(file, own));
      // Where the first test is at fault twice running, so is whatever else comes first.
      this.failedAtOnce = culprit === own[0] && !proof.line ? this.failedAtOnce + 1 : 0;
      if (this.failedAtOnce > 1) throw unloaded;
      if (culprit) faulty.set(culprit.plan, undefined);
    }
    return faulty;
  }

  /** Each draft holds those before it, so the first that does not load can be found by halves. */
  private async firstUnloadable({ workspace, language: { testing }, signal }: ObservedFile, own: Drafted[]) {
    let [loads, fails] = [-1, own.length - 1];
    while (testing && fails - loads > 1) {
      const middle = Math.floor((loads + fails) / 2);
      const proof = await proveTests((own[middle] as Drafted).draft, [], { workspace, testing, signal });
      if (proof.outcome === 'unloaded') fails = middle;
      else loads = middle;
    }
    return own[fails];
  }

  private accept({ workspace }: ObservedFile, drafted: Drafted[], drafts: Drafts): void {
    this.accepted = drafts;
    for (const { draft } of drafted)
      this.added.set(draft.file, { workspace, names: [...(this.added.get(draft.file)?.names ?? []), draft.name] });
  }
}

const isOfAssertion = (failure: Failure) => /assert|Property failed/i.test(`${failure?.type} ${failure?.message}`);

/** A fixture that fails before every test says nothing against the assertions. */
function refuseIfNeverBegun(file: string, failures: Failure[], tests: number): void {
  const [first] = failures;
  if (!first || failures.length < tests || !failures.every((each) => each?.phase === 'setup')) return;
  throw new ProblemError(
    'no-tests',
    `The set-up of ${file} fails when it is contained: ${failureInShort(first)}.`,
    'Let it work with no network, and write only to the temporary folder.',
  );
}

/** The test whose name stands last above a line. */
function holderOf(text: string, line: number, own: Drafted[]): Drafted | undefined {
  const above = text.split('\n').slice(0, line).join('\n');
  const placeOf = ({ draft }: Drafted) => above.lastIndexOf(` ${draft.name}(`);
  return own.filter((each) => placeOf(each) >= 0).sort((a, b) => placeOf(b) - placeOf(a))[0];
}

/** Examples of one shape share a test, as the cases of a property do. */
async function plansFor(file: ObservedFile, observed: Observed): Promise<Planned[]> {
  const { assertions, target, subject, mayRaise } = observed;
  const groups = new Map<unknown, Planned>();
  for (const assertion of assertions) {
    for (const each of assertion.cases) {
      const { shape } = (await textOf(file, subject, each)) ?? {};
      const title = titleFor(observed, assertion, true);
      const key = shape === undefined ? each : title + shape;
      const isFree = assertion.property && target.isStatic && !mayRaise;
      const generated = isFree ? target.parameters.map(({ type }) => type) : undefined;
      const plan = groups.get(key) ?? { observed, title, generated, cases: [], assertions: [] };
      groups.set(key, { ...plan, cases: [...plan.cases, each], assertions: [...plan.assertions, assertion] });
    }
  }
  return [...groups.values()].flatMap((plan) => (plan.cases.length === 1 && !plan.generated ? singles(plan) : plan));
}

const singles = ({ observed, cases, assertions }: Planned): Planned[] =>
  assertions.map((assertion, at) => ({
    observed,
    title: titleFor(observed, assertion, false),
    cases: cases.slice(at, at + 1),
    assertions: [assertion],
  }));

function takenApart(plan: Planned): Planned[] {
  if (plan.generated) return [{ ...plan, generated: undefined }];
  return plan.cases.length > 1 ? singles(plan) : [];
}
