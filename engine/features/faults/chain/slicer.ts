import { type Assignment, allTermsOf } from '../../../languages/flow/flow';
import type { Seen } from '../../../languages/step-record';
import {
  argumentFor,
  callOf,
  framesOf,
  framesWithin,
  type Reply,
  repliesOf,
  unnamedCallees,
  valueGiven,
} from './calls';
import { type Cause, pathText } from './cause';
import { type Focus, isWrittenIn, type Reading } from './cause-graph';
import { couldHaveWritten, deciders, heldAt, unmetGuards } from './control';
import { narrow } from './narrow';
import type { Change, Exit, Frame, Step } from './replay';
import { mostPerRead, TermTracer } from './term-tracer';

const mostTwins = 3;

/**
 * A backward dynamic slice. It follows one part of a value, its focus, through assignments, calls and returns, and goes
 * by the identity of objects where they have passed through library code.
 */
export class Slicer extends TermTracer {
  private readonly followed = new Set<string>();

  /** With `wantsError`, the check expected one and none came. */
  failure(step: Step, wantsError: boolean): Cause {
    return this.atStep(step, { kind: 'failure', subject: '', focus: [] }, (reading) => {
      for (const term of step.site?.terms ?? []) this.trace(term, [], reading);
      this.linkCallees([], reading);
      this.linkCallers(reading);
      for (const guard of wantsError ? unmetGuards(step).slice(-mostPerRead) : [])
        this.link({ ...reading, how: 'decision' }, this.decision(guard));
      // A block that should have raised an error fails at its header, once it has run.
      const earlier = step.frame.steps.slice(0, step.position);
      const opening =
        step.site?.opensBlock && !step.site.header ? earlier.findLast(({ site }) => site === step.site) : undefined;
      for (const inner of opening ? earlier.slice(opening.position + 1).slice(-mostPerRead) : []) {
        const exits = inner.callees.flatMap((frame) => frame.exits).slice(-mostPerRead);
        for (const exit of exits) this.link({ ...reading, how: 'during' }, this.result(exit, []));
      }
    });
  }

  result({ step, value, tick }: Exit, focus: Focus): Cause {
    const subject = step.frame.routine?.name ?? '';
    const part = this.run.heap.partAt(value, focus, tick);
    return this.atStep(step, { kind: 'result', subject, focus, value: part, whole: value, tick }, (reading) => {
      const results = step.site?.results ?? [];
      for (const term of results) this.trace(term, focus, results.length > 1 ? { ...reading, how: 'maybe' } : reading);
      // An operator or a property may be the project's own.
      if (results.some(({ kind }) => kind === 'mixed')) this.linkCallees(focus, reading);
      this.linkParts(value, focus, tick, reading);
    });
  }

  private assigned(step: Step, assignment: Assignment, focus: Focus): Cause {
    const { target, value: term, path } = assignment;
    const whole = this.run.valueAfter(target, step);
    const value = this.run.heap.partAt(whole, focus, step.end);
    return this.atStep(step, { kind: 'value', subject: target.text, focus, value, whole }, (reading) => {
      this.trace(term, path ? [...path, ...focus] : [], reading);
      if (term.kind === 'mixed') this.linkCallees(focus, reading);
      if (focus.length > 0) this.linkParts(whole, focus, step.end, reading);
      if (target.kind === 'part' && target.by) this.trace(target.by, [], reading);
      if (!step.frame.routine?.locals.has(target.text)) this.linkCallers(reading);
    });
  }

  /** A change that no assignment spells out, as by `append`. It is told of the variable that holds the object. */
  private changed({ id, key, assignment }: Change, step: Step, focus: Focus): Cause {
    if (assignment) return this.assigned(step, assignment, key === '*' ? [] : focus);
    const { heap } = this.run;
    const [subject = 'an object'] = [...step.after]
      .map(([name, value]) => ({ name, path: heap.within(value, step.end).get(id) }))
      .flatMap(({ name, path }) => (path ? pathText(name, path) : []))
      .sort((a, b) => a.length - b.length);
    const keys = heap.at(id, step.end)?.object.shape === 'list' && focus.length === 0 ? [] : [key, ...focus];
    const told = heap.partAt(id, keys, step.end) === undefined ? [] : keys;
    const value = heap.partAt(id, told, step.end);
    return this.atStep(step, { kind: 'value', subject, focus: told, value }, (reading) => {
      // As in `lines.push(line)`, where the one argument is what was put in.
      const last = step.site?.terms.at(-1);
      const [item, other] = last?.kind === 'call' && told.length > 1 ? last.given : [];
      if (item && !other && !item.isSpread) this.trace(item.term, focus, reading);
      else for (const term of step.site?.terms ?? []) this.traceInputs(term, reading);
      this.linkCallers(reading);
    });
  }

  private decision(step: Step): Cause {
    const tests = step.site?.header?.tests ?? [];
    const subject = tests.map(({ text }) => text.replace(/;$/, '')).join('; ');
    return this.atStep(step, { kind: 'decision', subject, focus: [], held: heldAt(step) }, (reading) => {
      for (const term of tests) this.trace(term, [], reading);
    });
  }

  private argument(frame: Frame, name: string, focus: Focus): Cause | undefined {
    const { routine, caller, given, start } = frame;
    const parameter = routine?.parameters.find((each) => each.name === name);
    const value = this.run.heap.partAt(given.get(name), focus, start);
    const call = callOf(frame);
    const item = call && parameter ? argumentFor(parameter, call) : 'unknown';
    if (item === 'omitted' && parameter?.fallback) {
      const { fallback } = parameter;
      const span = { startLine: fallback.line, endLine: fallback.line };
      const constant = { ...span, name, value: fallback };
      return this.declared({ path: frame.path, constant }, 'default', focus, value, start, parameter);
    }
    if (!caller?.site || !call) return undefined;
    const term = name === routine?.self ? call.receiver : typeof item === 'string' ? undefined : item.term;
    const path = parameter?.path ?? [];
    const passed = term && this.run.heap.partAt(this.run.valueOf(term, caller), path, caller.start);
    // A wrapper that was not recorded may have changed the arguments.
    if (passed !== undefined && passed !== given.get(name)) return undefined;
    const fields = { kind: 'argument' as const, subject: name, focus, value, whole: given.get(name), tick: start };
    return this.atStep(
      caller,
      fields,
      (reading) => {
        if (term) this.trace(term, [...path, ...focus], reading);
        else if (name === 'this' && caller.before.has(name) && !routine?.isConstructor) this.read(name, focus, reading);
        else for (const each of item === 'unknown' ? call.given : []) this.trace(each.term, [], reading);
      },
      frame,
    );
  }

  protected raised(step: Step): Cause {
    return this.atStep(step, { kind: 'raise', subject: step.frame.routine?.name ?? '', focus: [] }, (reading) => {
      for (const term of step.site?.terms ?? []) this.trace(term, [], reading);
    });
  }

  /** Links to whatever gave this part of a variable its value. */
  protected read(name: string, keys: Focus, reading: Reading): void {
    const { step } = reading;
    const { frame } = step;
    const root = step.before.get(name);
    const decided = { ...reading, how: 'decision' as const };
    const wasSet = this.linkParts(root, keys, step.start, reading);
    const assignmentIn = (each: Step) => each.assigned.findLast(({ target }) => target.text === name);
    const isOwn = (each: Step) => each.frame === frame;
    const isShared = (each: Step) => {
      const { routine, path } = each.frame;
      const inner = frame.routine;
      if (!routine || !inner || inner.locals.has(name) || each.after.get(name) !== root || root === undefined)
        return false;
      const encloses = routine !== inner && routine.startLine <= inner.startLine && inner.endLine <= routine.endLine;
      return path === frame.path && (encloses || !routine.locals.has(name));
    };
    const earlier = this.run.assigners.get(name) ?? [];
    const writer = earlier.findLast((each) => each.start < step.start && (isOwn(each) || isShared(each)));
    const watched = name === frame.routine?.self && keys[0] ? [`${name}.${keys[0]}`, keys[0]] : [name];
    for (const each of watched.flatMap((text) =>
      couldHaveWritten(step, text, writer && isOwn(writer) ? writer.position + 1 : 0),
    )) {
      this.link(decided, this.decision(each));
    }
    if (wasSet) return;
    const assignment = writer && assignmentIn(writer);
    if (writer && assignment) {
      // Something that was not recorded may have rebound it since.
      if (root === undefined || writer.after.get(name) === root)
        this.link(reading, this.assigned(writer, assignment, keys));
    } else this.readFromOutside(name, keys, reading);
  }

  private readFromOutside(name: string, keys: Focus, reading: Reading): void {
    const { step } = reading;
    const { frame } = step;
    const root = step.before.get(name);
    const isParameter = ({ routine }: Frame) =>
      routine?.parameters.some((each) => each.name === name) || (name === routine?.self && !routine.isLambda);
    const around = (outer: Frame) =>
      outer.path === frame.path &&
      outer.start < frame.start &&
      (outer.routine?.startLine ?? Infinity) <= step.line &&
      step.line <= (outer.routine?.endLine ?? 0);
    const receiver = isParameter(frame)
      ? frame
      : [...this.run.frames.values()].findLast(
          (outer) => around(outer) && isParameter(outer) && outer.given.get(name) === root,
        );
    if (receiver) {
      if (receiver.given.get(name) !== root) return;
      const argument = this.argument(receiver, name, keys);
      if (argument) this.link(reading, argument);
      else if (receiver.caller?.site) this.link({ ...reading, how: 'during' }, this.caller(receiver.caller));
      return;
    }
    const found = frame.routine?.locals.has(name) ? undefined : this.flows.constantAt(frame.path, name, keys);
    if (!found) return;
    const value = this.run.heap.partAt(root, keys, step.start);
    this.link(reading, this.declared(found, 'constant', found.rest, value, step.start));
  }

  /** A statement that led to a callback through library code, which may have handed on any of its inputs. */
  private caller(step: Step): Cause {
    return this.atStep(step, { kind: 'call', subject: '', focus: [] }, (reading) => {
      const calls = (step.site?.terms ?? []).flatMap(allTermsOf).filter((term) => term.kind === 'call');
      for (const call of calls) if (framesOf(call, step).length === 0) this.traceInputs(call, reading);
    });
  }

  /** Links to where the objects on a path, and in what it leads to, were made or changed. True if the part itself was set. */
  private linkParts(root: Seen | undefined, keys: Focus, tick: number, reading: Reading): boolean {
    const { heap, changes, births, touches } = this.run;
    const owners = keys.map((_, i) => heap.partAt(root, keys.slice(0, i), tick));
    const value = heap.partAt(root, keys, tick);
    const reached = value ?? owners.findLast((each) => each !== undefined);
    const before = (id: Seen | undefined) =>
      (typeof id === 'number' ? (changes.get(id) ?? []) : []).filter((each) => each.tick <= tick);
    const isOpaque = heap.at(reached, tick)?.object.shape !== 'fields';
    const inside = [...heap.within(value ?? (isOpaque ? reached : undefined), tick).keys()];
    const latest = new Map(inside.flatMap(before).map((each) => [`${each.id} ${each.key}`, each]));
    for (const change of [...latest.values()].sort((a, b) => a.tick - b.tick).slice(-mostPerRead)) {
      if (change.step) this.link(reading, this.changed(change, change.step, []));
    }
    const touched = typeof reached === 'number' ? (touches.get(reached) ?? []) : [];
    for (const step of touched.filter(({ end }) => end <= tick).slice(-mostPerRead)) {
      this.link({ ...reading, how: 'maybe' }, this.caller(step));
    }

    for (let i = keys.length - 1; i >= 0; i--) {
      const id = owners[i];
      if (typeof id !== 'number') continue;
      const change = before(id).findLast(({ key }) => key === keys[i]);
      if (change?.step) this.link(reading, this.changed(change, change.step, keys.slice(i + 1)));
      if (change) return true;
      if (i === keys.length - 1) this.linkStored(id, keys.slice(i), tick, reading);
      const birth = births.get(id);
      const focus = [...(birth?.path ?? []), ...keys.slice(i)];
      const exit = birth?.step.frame.exits.findLast(({ step }) => step === birth.step);
      const { type = '', file = reading.step.frame.path } = heap.at(id, tick)?.object ?? {};
      const field = i === keys.length - 1 ? this.flows.fieldOf(file, type, keys[i] ?? '') : undefined;
      if (field && isWrittenIn(field.constant.value, value, heap.at(value, tick)?.object.text)) {
        this.link(reading, this.declared(field, 'field', [], value, tick));
      }
      if (birth?.assignment) this.link(reading, this.assigned(birth.step, birth.assignment, focus));
      else if (birth?.change) this.link(reading, this.changed(birth.change, birth.step, focus));
      else if (exit) this.link(reading, this.result(exit, focus));
      if (birth) break;
    }
    return false;
  }

  /** What library code came to may rest on the project's functions that it called meanwhile. */
  protected linkCallees(focus: Focus, reading: Reading): void {
    const { cause, step } = reading;
    const isDoubtful = reading.how === 'maybe' || cause.kind === 'call';
    const during: Reading = { ...reading, how: isDoubtful ? 'maybe' : 'during' };
    for (const frame of unnamedCallees(step).slice(-mostPerRead)) {
      for (const exit of frame.exits.filter((each) => each.tick <= step.end).slice(-3)) {
        const isSame = cause.value !== undefined && this.run.heap.partAt(exit.value, focus, exit.tick) === cause.value;
        const isHeld = this.run.heap.partAt(exit.value, focus.slice(-1), exit.tick) !== undefined;
        this.link(during, this.result(exit, isSame ? focus : isHeld ? focus.slice(-1) : []));
      }
      const last = frame.steps.at(-1);
      if (last && frame.ending === 'raised') this.link(during, this.raised(last));
      for (const reply of repliesOf(frame).slice(-mostPerRead)) this.link(during, this.replied(reply, focus));
      this.linkDelegates(frame, focus, during);
    }
  }

  /** A wrapper hands the response on to the true handler, and an error to the one that answers for it. */
  private linkDelegates(wrapper: Frame, focus: Focus, reading: Reading): void {
    const { heap } = this.run;
    const handed = [...wrapper.given.values()].filter(
      (value) => heap.at(value, wrapper.start)?.object.file === undefined,
    );
    const inner = framesWithin(wrapper);
    const isDelegate = (frame: Frame) =>
      !callOf(frame) && [...frame.given.values()].some((value) => typeof value === 'number' && handed.includes(value));
    for (const reply of inner.filter(isDelegate).flatMap(repliesOf).slice(-mostPerRead))
      this.link(reading, this.replied(reply, focus));
    const last = inner.findLast(({ ending }) => ending === 'raised')?.steps.at(-1);
    if (last) this.link({ ...reading, how: 'maybe' }, this.raised(last));
  }

  /** What comes out of a database or a text is another object. One that had the same field before may be its source. */
  private linkStored(id: number, keys: Focus, tick: number, reading: Reading): void {
    const [key = ''] = keys;
    const { step } = this.run.births.get(id) ?? {};
    const isWritten = step?.site?.terms.flatMap(allTermsOf).some(({ kind }) => kind === 'record');
    if (isWritten || /^\d+$/.test(key) || this.followed.has(`${id} ${key}`)) return;
    this.followed.add(`${id} ${key}`);
    for (const twin of this.run.heap.earlierTwins(id, key, tick).slice(-mostTwins))
      this.linkParts(twin, keys, tick, { ...reading, how: 'maybe' });
  }

  /** A handler answers by calling a method of what it was given, as in `response.json(body)`. */
  private replied({ step, call }: Reply, focus: Focus): Cause {
    const [item] = call.given;
    const whole = item && valueGiven(this.run, item.term, step);
    // The client may have wrapped it, as in `response.body`.
    const holds = (keys: Focus) =>
      this.run.heap.partAt(whole, keys, step.end) !== undefined || (item && narrow(item.term, keys)[0] !== item.term);
    const inner = [focus, focus.slice(1)].find((keys) => keys.length > 0 && holds(keys)) ?? [];
    return this.atStep(step, { kind: 'call', subject: '', focus: inner }, (reading) => {
      if (item && inner.length > 0) this.trace(item.term, inner, reading);
      else this.traceInputs(call, reading);
    });
  }

  /** An effect or an error also depends on the decisions that led to its function being called. */
  private linkCallers(reading: Reading): void {
    for (
      let step = reading.step.frame.caller, depth = 0;
      step && depth < mostPerRead;
      step = step.frame.caller, depth++
    ) {
      for (const each of deciders(step)) this.link({ ...reading, how: 'decision' }, this.decision(each));
    }
  }

  private atStep(
    step: Step,
    fields: Pick<Cause, 'kind' | 'subject' | 'focus' | 'value' | 'whole' | 'held'> & { tick?: number },
    findLinks: (reading: Reading) => void,
    identity: object = step,
  ): Cause {
    const { frame, line, site } = step;
    const span = { startLine: line, endLine: site?.endLine ?? line };
    const cause: Cause = { path: frame.path, line, span, step, tick: step.end, inputs: [], links: [], ...fields };
    return this.once(identity, cause, () => {
      findLinks({ cause, step, how: 'value' });
      const decided: Reading = { cause, step, how: 'decision' };
      // What shares a line with a test depends on that test.
      const isGuarded = site?.header && !site.header.isLoop && cause.kind !== 'decision' && cause.kind !== 'argument';
      for (const each of isGuarded ? [step] : deciders(step)) this.link(decided, this.decision(each));
    });
  }
}
