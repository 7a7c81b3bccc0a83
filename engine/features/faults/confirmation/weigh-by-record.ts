import { allTermsOf } from '../../../languages/flow/flow';
import type { Seen } from '../../../languages/step-record';
import { valueGiven } from '../chain/calls';
import { keyFrom, type Replay, type Step } from '../chain/replay';
import type { Slice } from '../chain/slice';
import type { PlacedMutation } from '../evidence/lines-run';
import { addTo } from '../ranking/source-index';

/** The record can miss a value, so it never rules an edit out. */
const weights = { met: 2.5, fitting: 1.3, unknown: 1, unmet: 0.08 };
const mostSteps = 60;
const mostTexts = 400;
const numeral = /^-?\d[\d_]*(\.\d+)?$/;

/** Tells from the recorded failure, without running anything, whether an edit could change it for the better. */
export class RecordedRun {
  private readonly stepsAt = new Map<string, Step[]>();
  private readonly run?: Replay;
  private readonly caseWeight: number;
  private readonly hasPadding: boolean;

  /** `known` are the literals of the failing test. */
  constructor(slice: Slice | undefined, known: string[], message: string) {
    this.run = slice?.isFromStart ? slice.run : undefined;
    for (const step of this.run?.steps ?? []) {
      for (let line = step.line; line <= (step.site?.endLine ?? step.line); line++)
        addTo(this.stepsAt, `${line}:${step.frame.path}`, step);
    }
    const seen = (slice?.recorded.steps?.events ?? []).flatMap((event) =>
      event.is === 'object'
        ? event.parts.map(([, part]) => part)
        : event.is === 'sql'
          ? []
          : Object.values(event.variables),
    );
    const quoted = seen.flatMap((value) =>
      typeof value === 'string' && /^["']/.test(value) ? (keyFrom(value) ?? []) : [],
    );
    const shown = [...message.matchAll(/(["'])([^"'\n]+)\1/g)].map(([, , text = '']) => text);
    const texts = [...new Set([...known, ...shown, ...quoted])].slice(0, mostTexts);
    const words = [...new Set(texts.flatMap((text) => text.match(/[\p{L}\d]{2,}/gu) ?? []))];
    const hasTwins = (some: string[]) => new Set(some.map((each) => each.toLowerCase())).size < some.length;
    this.caseWeight = hasTwins(texts) ? weights.met : hasTwins(words) ? weights.unknown : weights.unmet;
    this.hasPadding = texts.some((text) => /^ +\S|\S +$/.test(text));
  }

  /** Above 1 where the run has what the edit is for, and near 0 where the edit would change nothing or mix types. */
  weightOf(path: string, { needs, line }: PlacedMutation): number {
    if (!needs) return weights.unknown;
    if (needs.is === 'case') return this.caseWeight;
    if (needs.is === 'padding') return this.hasPadding ? weights.unknown : weights.unmet;
    const { run } = this;
    const steps = this.stepsAt.get(`${line}:${path}`) ?? [];
    if (!run || steps.length > mostSteps) return weights.unknown;
    const rows = steps.map((step) => ({ step, values: needs.of.map((text) => valueIn(run, step, text)) }));
    const whole = rows.filter(({ values }) => !values.includes(undefined));
    if (whole.length === 0) return weights.unknown;
    const isMet = ({ step, values: [first = '', second = ''] }: (typeof rows)[number]) => {
      const [one, other] = [first, second].map((value) => run.heap.show(value, step.start));
      const isSame = one === other || Number(one) === Number(other);
      if (needs.is === 'tie') return isSame;
      if (needs.is === 'emptiness') return /^(0(\.0)?|''|""|\[\]|\{\})$/.test(one ?? '');
      return !isSame && isAlike(kindOf(run, first, step), kindOf(run, second, step));
    };
    if (!whole.some(isMet)) return weights.unmet;
    // Every counting loop ends in a tie.
    const isUsual = needs.is === 'likeness' || steps.some(({ site }) => site?.header?.isLoop);
    return isUsual ? weights.fitting : weights.met;
  }
}

const isAlike = (one: string, other: string) => one === other || one === 'nothing' || other === 'nothing';

function kindOf({ heap }: Replay, value: Seen, { start }: Step): string {
  const text = typeof value === 'string' ? value : heap.at(value, start)?.object.text;
  if (text !== undefined && /^(Decimal\('?|np\.\w+\()?-?\d[\d.]*'?\)?$/.test(text)) return 'number';
  if (typeof value === 'number') return heap.at(value, start)?.object.type || 'collection';
  if (/^(None|null|undefined)$/.test(value)) return 'nothing';
  return /^["'`]/.test(value) ? 'text' : /^(true|false)$/i.test(value) ? 'truth' : value.replace(/[(\s].*|\d+/gs, '');
}

/** What a piece of a statement came to: a literal, a variable or a part of one, a size, or a recorded call. */
function valueIn(run: Replay, step: Step, written: string): Seen | undefined {
  const text = written.replace(/\s+/g, ' ');
  if (numeral.test(text)) return text.replaceAll('_', '');
  if (/^(["'])[^"']*\1$/.test(text)) return text;
  const [, inLen, beforeDot] = /^len\((.+)\)$|^(.+)\.(?:length|size\(\))$/.exec(text) ?? [];
  const sized = inLen ?? beforeDot;
  if (sized) return run.heap.at(valueIn(run, step, sized), step.end)?.object.size?.toString();
  const term = step.site?.terms.flatMap(allTermsOf).find((each) => each.text === text);
  const value = term && valueGiven(run, term, step);
  if (value !== undefined) return value;
  // A record's accessor has no frame.
  if (term?.kind === 'call' && term.receiver && term.given.length === 0)
    return run.heap.partAt(valueIn(run, step, term.receiver.text), [term.name], step.start);
  const earlier = step.frame.steps.slice(0, step.position).findLast(({ after }) => after.has(text));
  return earlier?.after.get(text) ?? step.frame.given.get(text);
}
