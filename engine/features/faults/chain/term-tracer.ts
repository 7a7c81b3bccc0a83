import { type Call, type Term, termsIn } from '../../../languages/flow/flow';
import { framesOf, keptArgument, unnamedCallees } from './calls';
import { type Cause, pathText } from './cause';
import { CauseGraph, type Focus, type Reading } from './cause-graph';
import { narrow } from './narrow';
import { type Exit, keyFrom, type Step } from './replay';

export const mostPerRead = 12;
const deepestFocus = 8;

/** The half of a slice that stays within one statement: it goes down an expression to the variables and calls that count. */
export abstract class TermTracer extends CauseGraph {
  abstract result(exit: Exit, focus: Focus): Cause;
  protected abstract raised(step: Step): Cause;
  protected abstract read(name: string, keys: Focus, reading: Reading): void;
  protected abstract linkCallees(focus: Focus, reading: Reading): void;

  protected trace(term: Term, focus: Focus, reading: Reading): void {
    const { cause, step } = reading;
    const [part, rest] = narrow(term, focus);
    // A field of a long literal has a line of its own.
    if (part !== term && cause.kind !== 'failure') cause.line = part.line;
    if (part.kind === 'name' || part.kind === 'part') this.traceRead(part, rest, reading);
    else if (part.kind === 'call') this.traceCall(part, rest, reading);
    else if (part.kind === 'choice') this.traceChoice(part, rest, reading);
    else if (part.kind === 'record' && rest[0] !== undefined) {
      for (const { key, isSpread, term: item } of part.items) {
        const isOutOf = isSpread && this.run.heap.lacks(this.run.valueOf(item, step), rest[0], step.start);
        if (key !== undefined || isOutOf) continue;
        const inner = !isSpread ? rest.slice(1) : part.isList ? [] : rest;
        this.trace(item, inner, reading);
      }
    } else for (const inner of termsIn(part)) this.trace(inner, [], reading);
  }

  private traceChoice({ test, options }: Extract<Term, { kind: 'choice' }>, focus: Focus, reading: Reading): void {
    const { cause, step } = reading;
    const seenIn = (term: Term) => this.run.heap.partAt(this.run.valueOf(term, step), focus, step.start);
    const wanted = cause.value;
    const same = options.filter((term) => wanted !== undefined && (seenIn(term) ?? term.text) === wanted);
    const ran = options.filter((term) => term.kind === 'call' && framesOf(term, step).length > 0);
    const [chosen] = same.length === 1 ? same : ran.length === 1 ? ran : [];
    const isOperator = options.includes(test);
    if (!isOperator || chosen !== test) this.trace(test, isOperator && !chosen ? focus : [], reading);
    const open = options.filter((term) => term !== test && term.kind !== 'literal');
    const isSettled = chosen !== undefined || (cause.kind === 'decision' && isOperator);
    for (const term of chosen ? [chosen] : open)
      this.trace(term, focus, isSettled ? reading : { ...reading, how: 'maybe' });
  }

  private traceCall(call: Call, focus: Focus, reading: Reading): void {
    const frames = framesOf(call, reading.step).slice(-mostPerRead);
    const exits = frames.flatMap((frame) => (frame.routine?.isConstructor ? [] : frame.exits.slice(-mostPerRead)));
    for (const exit of exits) this.link(reading, this.result(exit, exits.length > 1 ? [] : focus));
    const [only] = exits.length === 1 ? exits : [];
    const value = only && this.run.heap.partAt(only.value, focus, only.tick);
    if (value !== undefined) reading.cause.inputs.push({ text: pathText(call.text, focus), value });
    for (const { steps, ending } of frames) {
      const last = steps.at(-1);
      if (last && ending === 'raised') this.link(reading, this.raised(last));
    }
    // A promise, or a request that is sent once it is awaited, is settled by what runs after its function has returned.
    const isSettledLater = only && unnamedCallees(reading.step).some(({ start }) => start > only.tick);
    if (isSettledLater && value === undefined) this.linkCallees(focus, reading);
    else if (this.run.heap.at(only?.value, Infinity)?.object.type === 'Promise') this.linkCallees(focus, reading);
    if (frames.length > 0 && !frames.some(({ routine }) => routine?.isConstructor)) return;
    const named = call.given.find(({ key }) => key !== undefined && key === focus[0]);
    const wasKept =
      named && (this.run.valueOf(named.term, reading.step) ?? reading.cause.value) === reading.cause.value;
    const kept = named && wasKept ? named : keptArgument(this.run, call, focus, reading.cause);
    if (kept) this.trace(kept.term, focus.slice(1), reading);
    else this.traceInputs(call, reading);
    this.linkCallees(focus, reading);
  }

  protected traceInputs(term: Term, reading: Reading): void {
    const { cause, step } = reading;
    for (const each of term.kind === 'call' ? termsIn(term) : [term]) this.trace(each, [], reading);
    const receiver = term.kind === 'call' && term.receiver ? this.run.valueOf(term.receiver, step) : undefined;
    if (this.run.heap.isTool(receiver, step.start))
      cause.inputs = cause.inputs.filter(({ value }) => value !== receiver);
  }

  private traceRead(term: Term, focus: Focus, reading: Reading): void {
    const { cause, step } = reading;
    const { heap } = this.run;
    if (term.kind === 'part' && term.by) this.trace(term.by, [], reading);
    const path = this.run.pathOf(term, step);
    if (!path) {
      if (term.kind !== 'part') return;
      const key = term.key ?? (term.by && keyFrom(this.run.valueOf(term.by, step)));
      this.trace(term.of, key === undefined ? [] : [key, ...focus], reading);
      return;
    }
    const keys = (path.isWhole ? [...path.keys, ...focus] : path.keys).slice(0, deepestFocus);
    const getters = unnamedCallees(step).filter(({ routine }) => path.keys.includes(routine?.name ?? ''));
    for (const exit of getters.flatMap(({ exits }) => exits).slice(-mostPerRead))
      this.link(reading, this.result(exit, []));
    const root = step.before.get(path.name);
    const value = heap.partAt(root, keys, step.start);
    const at = keys.findIndex((key, i) => heap.lacks(heap.partAt(root, keys.slice(0, i), step.start), key, step.start));
    const owner = heap.partAt(root, keys.slice(0, at), step.start);
    if (at >= 0 && owner !== undefined) {
      const lacking = { owner: pathText(path.name, keys.slice(0, at)), key: keys[at] ?? '', value: owner };
      cause.inputs.push({ text: term.text, lacking });
    } else if (value !== undefined) {
      cause.inputs.push({ text: path.isWhole ? pathText(term.text, focus) : pathText(path.name, keys), value });
    }
    if (getters.length === 0) this.read(path.name, keys, reading);
  }
}
