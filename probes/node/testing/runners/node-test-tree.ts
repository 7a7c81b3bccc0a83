import { AsyncLocalStorage } from 'node:async_hooks';
import type { Thrown } from '../channel';
import type { Attempt, Entry, Recorder } from '../recording/recorder';
import { describeThrown } from '../recording/thrown';

interface Context {
  test: Declare;
  skip(): void;
  runOnly(): void;
  after(hook: () => void): void;
}
type Body = (this: unknown, context: Context, done?: () => void) => unknown;
type Declare = (...args: unknown[]) => unknown;
export type NodeTestApi = Declare & Record<string, Declare>;

export interface Report {
  type: string;
  data: {
    name: string;
    nesting: number;
    skip?: unknown;
    todo?: unknown;
    details?: { error?: { failureType?: string; cause?: unknown } };
  };
}

interface Node {
  entry: Entry;
  isSuite: boolean;
  parent?: Node;
  /** The listed test that this is, or is a subtest of. */
  test?: Entry;
  wanted: boolean;
  attempt?: Attempt;
  /** Those that have not been reported on yet, in order. */
  children: Node[];
  hasSubtests?: boolean;
  /** Tests that never ran, and wait to hear which hook failed. */
  cancelled: Entry[];
}

/** node:test can neither list tests nor pick one by its ancestry, so each declaration passes through here. */
export class TestTree {
  readonly api: NodeTestApi;
  private readonly root: Node;
  private readonly scope = new AsyncLocalStorage<Node>();
  private readonly reporting: (Node | undefined)[] = [];
  private current?: Attempt;
  private upcoming?: Attempt;
  private onOver?: () => void;

  constructor(
    readonly recorder: Recorder,
    real: NodeTestApi,
  ) {
    this.root = { entry: recorder.file, isSuite: true, wanted: true, children: [], cancelled: [] };
    const declarer = (declare: Declare | undefined, isSuite: boolean): Declare => {
      const marked =
        (marks: object): Declare =>
        (...args) =>
          this.declare(declare ?? real, this.scope.getStore() ?? this.root, isSuite, args, marks);
      // Each shorthand, such as `test.skip`, stands for the option of its name.
      const shorthands = Object.keys(real.describe ?? {}).map((name) => [name, marked({ [name]: true })]);
      return Object.assign(marked({}), Object.fromEntries(shorthands));
    };
    const [test, describe] = [declarer(real, false), declarer(real.describe, true)];
    const rest = Object.fromEntries(Object.entries(real).filter(([name]) => !Object.hasOwn(test, name)));
    const onlyLists = recorder.pass.ids?.length === 0 && !recorder.pass.name;
    const noHooks = onlyLists ? { before() {}, after() {}, beforeEach() {}, afterEach() {} } : {};
    this.api = Object.assign(test, rest, { test, it: test, describe, suite: describe }, noHooks) as NodeTestApi;
    // It runs before the file's own hooks, whose work belongs to the test that follows them.
    real.beforeEach?.(() => {
      this.upcoming = recorder.open(this.current);
    });
    recorder.list([]);
  }

  whenOver(listener: () => void): void {
    this.onOver = listener;
    if (this.root.children.length === 0) listener();
  }

  hear({ type, data }: Report): void {
    const parent = data.nesting === 0 ? this.root : this.reporting[data.nesting - 1];
    if (type === 'test:start') {
      this.reporting[data.nesting] = parent?.children.find(({ entry }) => entry.titles.at(-1) === data.name);
    }
    const node = this.reporting[data.nesting];
    if (!parent || !node || (type !== 'test:pass' && type !== 'test:fail')) return;
    parent.children.splice(parent.children.indexOf(node), 1);
    this.reporting[data.nesting] = undefined;
    if (node.wanted) this.settle(node, data);
    if (this.root.children.length === 0) this.onOver?.();
  }

  private declare(real: Declare, parent: Node, isSuite: boolean, args: unknown[], marks: object): unknown {
    const { recorder } = this;
    const body = args.find((arg): arg is Body => typeof arg === 'function');
    const title = (typeof args[0] === 'string' && args[0]) || body?.name || '<anonymous>';
    const entry = parent.entry.child(title, isSuite ? '' : new Error().stack);
    const { ids } = recorder.pass;
    // To be listed, the tests of a suite have to be declared.
    const holdsWanted = !ids?.length || ids.some((id) => id.startsWith(`${entry.id} > `));
    const wanted = parent.test !== undefined || (isSuite ? holdsWanted : recorder.wants(entry));
    const test = parent.test ?? (isSuite ? undefined : entry);
    const node: Node = { entry, isSuite, parent, test, wanted, children: [], cancelled: [] };
    parent.children.push(node);
    parent.hasSubtests = true;
    entry.mayHaveSubtests = Boolean(body?.length) || /\b(test|it)\(/.test(String(body));
    if (test === entry) recorder.list([entry]);
    const given = args.find((arg) => typeof arg === 'object' && arg !== null);
    // What tests run at once cannot be told apart. Since Node 24, `only: false` would leave a test out.
    const options = { ...given, ...marks, only: undefined, concurrency: 1, ...(wanted ? {} : { skip: true }) };
    return real(title, options, body && (isSuite ? this.inScope(node, body) : this.watched(node, body)));
  }

  private inScope(node: Node, body: Body): Body {
    const { scope } = this;
    return function (...args) {
      return scope.run(node, () => body.apply(this, args));
    };
  }

  private watched(node: Node, body: Body): Body {
    const { recorder } = this;
    const scoped = this.inScope(node, body);
    const run: Body = (context, ...rest) => {
      const outer = this.current;
      const attempt = this.upcoming ?? recorder.open(outer);
      this.upcoming = undefined;
      if (recorder.stopped && node.test === node.entry) {
        node.wanted = false;
        recorder.close(attempt);
        context.skip();
        return rest[0]?.();
      }
      node.attempt = recorder.begin(node.entry, attempt, node.test?.id);
      this.current = attempt;
      const subtest = context.test.bind(context);
      context.test = (...args) => this.declare(subtest, node, false, args, {});
      context.runOnly = () => {};
      context.after(() => this.leave(node));
      return scoped.call(context, context, ...rest);
    };
    // The number of parameters says whether the test takes a callback.
    return Object.defineProperty(run, 'length', { value: body.length });
  }

  private leave({ attempt }: Node): void {
    if (!attempt) return;
    this.recorder.close(attempt);
    if (this.current === attempt) this.current = attempt.outer as Attempt | undefined;
  }

  private settle(node: Node, { skip, todo, details }: Report['data']): void {
    const { recorder } = this;
    const { entry, attempt, parent } = node;
    const { failureType, cause } = details?.error ?? {};
    const phase: Thrown['phase'] = failureType !== 'hookFailed' ? 'call' : attempt ? 'teardown' : 'setup';
    const thrown = details?.error && describeThrown(cause ?? details.error, phase, String(entry.origin));
    this.leave(node);
    if (node.isSuite) {
      if (failureType === 'cancelledByParent') parent?.cancelled.push(...node.cancelled);
      else if (thrown) for (const each of node.cancelled) recorder.report(each, thrown);
    } else if (!attempt) {
      if (node.test !== entry) return;
      if (failureType === 'cancelledByParent' && parent !== this.root) parent?.cancelled.push(entry);
      else recorder.report(entry, thrown && !todo ? thrown : 'skipped');
    } else if (skip !== undefined || todo !== undefined) recorder.end(attempt, 'skipped');
    else if (thrown && failureType !== 'subtestsFailed') recorder.end(attempt, thrown);
    else if (!node.hasSubtests) recorder.end(attempt, 'passed');
  }
}
