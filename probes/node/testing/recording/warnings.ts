import { format } from 'node:util';
import { clip } from '../../../../engine/reports/clip';

const mostWarnings = 20;

/** What a test's run warns of, through Node or on the console. All of it is still printed. */
export class Warnings {
  private readonly texts = new Set<string>();
  private readonly undo: (() => void)[] = [];

  /** `realm` is the global object that the tests see. */
  constructor(realm: { console?: Console; process?: NodeJS.Process }) {
    for (const owner of new Set([process, realm.process ?? process])) {
      this.listen(owner, 'emitWarning', ([warning, type]) =>
        typeof warning === 'string' ? `${typeof type === 'string' ? type : 'Warning'}: ${warning}` : String(warning),
      );
    }
    if (!realm.console) return;
    this.listen(realm.console, 'warn', (given) => format(...given));
    // React reports its warnings as errors.
    this.listen(realm.console, 'error', (given) =>
      /^Warning: /.test(String(given[0])) ? format(...given) : undefined,
    );
  }

  get all(): string[] {
    return [...this.texts];
  }

  stop(): void {
    for (const undo of this.undo.splice(0)) undo();
  }

  private listen(owner: object, method: string, textOf: (given: unknown[]) => string | undefined): void {
    const original = Reflect.get(owner, method);
    if (typeof original !== 'function') return;
    const listening = new Proxy(original, {
      apply: (target, self, given) => {
        const [text] = textOf(given)?.trim().split('\n') ?? [];
        if (text && this.texts.size < mostWarnings) this.texts.add(clip(text, 300));
        return Reflect.apply(target, self, given);
      },
    });
    Reflect.set(owner, method, listening);
    this.undo.push(() => Reflect.get(owner, method) === listening && Reflect.set(owner, method, original));
  }
}
