import { allTermsOf, type Term } from '../../../languages/flow/flow';
import type { Seen } from '../../../languages/step-record';
import type { Cause, Link } from './cause';
import type { Declared, Flows } from './flows';
import { narrow } from './narrow';
import type { Replay, Step } from './replay';

export type Focus = string[];
type How = Link['how'];
/** A cause whose links are being found, at the step whose terms are read for it. */
export interface Reading {
  cause: Cause;
  step: Step;
  how: How;
}

const mostCauses = 4000;

/** The causes of one slice. Each is made once, and gets its links when its turn comes. */
export class CauseGraph {
  private readonly causes = new Map<object, Map<string, Cause>>();
  private readonly pending: (() => void)[] = [];

  constructor(
    protected readonly run: Replay,
    protected readonly flows: Flows,
  ) {}

  /** Finds the links of every cause made so far, the nearest first. */
  expand(): void {
    for (let done = 0; done < mostCauses && this.pending.length > 0; done++) this.pending.shift()?.();
  }

  protected declared(
    { path, constant }: Declared,
    kind: 'constant' | 'field' | 'default',
    focus: Focus,
    value: Seen | undefined,
    tick: number,
    identity: object = constant,
  ): Cause {
    const { name, owner, startLine, endLine } = constant;
    const [part, rest] = narrow(constant.value, focus);
    const cause: Cause = {
      kind,
      path,
      line: rest.length < focus.length ? part.line : startLine,
      span: { startLine, endLine },
      subject: owner ? `${owner}.${name}` : name,
      focus,
      value: value ?? (part.kind === 'literal' && rest.length === 0 ? part.text : undefined),
      tick,
      inputs: [],
      links: [],
    };
    return this.once(identity, cause, () => {
      for (const term of allTermsOf(part)) {
        const [root, keys] = term.kind === 'part' && term.key ? [term.of, [term.key]] : [term, []];
        const other = root.kind === 'name' ? this.flows.constantAt(path, root.name, keys) : undefined;
        if (!other || other.constant === constant) continue;
        cause.links.push({ to: this.declared(other, 'constant', [], undefined, tick), how: 'value' });
      }
    });
  }

  protected link({ cause, how }: Reading, to: Cause): void {
    const known = cause.links.find((each) => each.to === to);
    if (known?.how === 'maybe') known.how = how;
    if (!known && to !== cause) cause.links.push({ to, how });
  }

  protected once(identity: object, cause: Cause, findLinks: () => void): Cause {
    const known = this.causes.get(identity) ?? new Map<string, Cause>();
    const key = JSON.stringify([cause.kind, cause.subject, cause.focus]);
    this.causes.set(identity, known);
    if (!known.has(key)) this.pending.push(findLinks);
    known.set(key, known.get(key) ?? cause);
    return known.get(key) ?? cause;
  }
}

/** A field's declaration is the origin of its value only if the value stands there. */
export function isWrittenIn(term: Term, value: Seen | undefined, text: string | undefined): boolean {
  const words = (each: string): string[] => each.match(/[\p{L}\d_.]+/gu) ?? [];
  const wanted = words(typeof value === 'string' ? value : (text ?? ''));
  return wanted.length > 0 && wanted.every((word) => words(term.text).includes(word));
}
