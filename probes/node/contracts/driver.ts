// Carries out the jobs of engine/experiments/assertions/calls-in-runs.ts. The running probe loads it as source, inside a run.
import { inspect } from 'node:util';
import type { Import } from '../../../engine/languages/call-inputs';
import type { Script } from '../../../engine/languages/call-scripts';
import type { Callee } from '../../../engine/languages/callees';
import type { CallResult } from '../../../engine/languages/contract-checks';

interface Request extends Pick<Callee, 'exceptions' | 'awaits' | 'form' | 'target'> {
  scripts: Script[];
  before: string[];
  after: string[];
  result: string;
}
type Getters = Record<string, () => unknown>;
/** Evaluates source among the variables of one call. */
type Evaluate = (source: string, result?: unknown) => unknown;

const mostYields = 100;
const longestText = 80;
const misfits = /^(Maximum call stack|Invalid (array|string) length|Array buffer allocation)/;

/** A run's own hooks. Answering throws once the probe has ended the run, as it does to a call that hangs. */
interface Host {
  job: Request;
  answer(result: Partial<CallResult>): void;
}

export async function serve(host: Host, path: string, names: Getters): Promise<void> {
  for (const script of host.job.scripts) host.answer(await new Call(host.job, script, path, names).make());
}

class Call {
  private standInAnswered = false;

  constructor(
    private readonly request: Request,
    private readonly script: Script,
    private readonly path: string,
    private readonly names: Getters,
  ) {}

  async make(): Promise<Partial<CallResult>> {
    let untouched: Evaluate;
    let evaluate: Evaluate;
    try {
      // Conditions get inputs of their own, since the call may change its own.
      [untouched, evaluate] = [this.build(), this.build()];
      const { form, target } = this.request;
      const callee = form === 'method' ? `${this.script.bindings.receiver}.${target}` : target;
      // The error of calling what is not there could pass for the documented one.
      if (form !== 'property' && typeof evaluate(callee) !== 'function') throw new Error(`${target} is no function`);
    } catch (error) {
      return { ending: 'unbuilt', shown: shownError(error) };
    }
    const before = this.request.before.map((condition) => truthOf(untouched, condition));
    return { ...(await this.outcome(evaluate, untouched)), before, invented: this.standInAnswered };
  }

  private async outcome(evaluate: Evaluate, untouched: Evaluate): Promise<Partial<CallResult>> {
    let late = false;
    try {
      const given = evaluate(this.script.call);
      const result = this.request.awaits ? await given : given;
      const errors: string[] = [];
      const after = this.request.after.map((condition) => truthOf(evaluate, condition, result, errors));
      const pristine = this.request.after.map((condition) => truthOf(untouched, condition, result));
      const shown = shorten(inspect(result, { breakLength: Infinity, depth: 1 }));
      late = true;
      return {
        ending: 'returned',
        shown,
        after,
        untouched: pristine,
        afterError: errors[0],
        unfinished: !readToItsEnd(result),
      };
    } catch (error) {
      const isA = (source: string) => truthOf(evaluate, `${this.request.result} instanceof ${source}`, error);
      const matches = Object.entries(this.request.exceptions).flatMap(([name, { source }]) =>
        isA(source) ? [name] : [],
      );
      const misfit = error instanceof ReferenceError || (error instanceof RangeError && misfits.test(error.message));
      return { ending: 'raised', shown: shownError(error), matches, misfit, late };
    }
  }

  private build(): Evaluate {
    const imports = [...this.script.imports, ...Object.values(this.request.exceptions).flatMap((each) => each.imports)];
    const foreign = imports.filter(({ from }) => from !== this.path).map((each) => [each.name, () => importedBy(each)]);
    const note = () => {
      this.standInAnswered = true;
    };
    const opaque = () =>
      new Proxy(
        {},
        {
          get: note,
          has: () => Boolean(note()),
          ownKeys: () => [note()].slice(1) as [],
          getPrototypeOf: () => {
            note();
            return Object.prototype;
          },
        },
      );
    const getters: Getters = {
      ...this.names,
      ...Object.fromEntries(foreign),
      $note: () => note,
      $opaque: () => opaque,
    };
    const scope = Object.create(null);
    for (const [name, get] of Object.entries(getters)) Object.defineProperty(scope, name, { get });
    const setup = this.script.setup
      .join('\n')
      .replaceAll('Object.create(null)', '$opaque()')
      .replaceAll('() => ', '() => $note() ?? ');
    return new Function(
      '$scope',
      `with ($scope) {\n${setup}\nreturn ($source, ${this.request.result}) => eval($source); }`,
    )(scope);
  }
}

function importedBy({ from, name }: Import): unknown {
  const module = require(from);
  return module[name] ?? module.default ?? module;
}

function truthOf(evaluate: Evaluate, condition: string, result?: unknown, errors: string[] = []): boolean | null {
  try {
    const value = evaluate(condition, result);
    // A method that was not called is true whatever it would answer.
    if (typeof value === 'function') throw new TypeError('it is a function, which was not called');
    return Boolean(value);
  } catch (error) {
    errors.push(shownError(error));
    return null;
  }
}

/** A generator checks its arguments only once it is read. A promise that was not declared is left alone. */
function readToItsEnd(result: unknown): boolean {
  if (result instanceof Promise) result.catch(() => {});
  const tag = Object.prototype.toString.call(result);
  if (tag !== '[object Generator]') return !/Promise|AsyncGenerator/.test(tag);
  const items = result as Generator;
  for (let count = 0; count < mostYields; count++) if (items.next().done) return true;
  return false;
}

function shownError(error: unknown): string {
  if (!(error instanceof Error)) return shorten(inspect(error, { breakLength: Infinity, depth: 1 }));
  return shorten([error.constructor.name, error.message.split('\n')[0]].filter(Boolean).join(': '));
}

const shorten = (text: string) => (text.length > longestText ? `${text.slice(0, longestText - 1)}…` : text);
