import type { Assignment, Routine, Site, Term } from '../../../languages/flow/flow';
import type { ObjectSeen, Seen, StepEvent, Variables } from '../../../languages/step-record';
import { addTo } from '../ranking/source-index';
import type { Flows } from './flows';
import { Heap } from './heap';

/** One call of a function. */
export interface Frame {
  path: string;
  routine?: Routine;
  start: number;
  given: Map<string, Seen>;
  /** The step that was under way when it began. Library code may lie between the two. */
  caller?: Step;
  steps: Step[];
  exits: Exit[];
  ending?: 'returned' | 'raised';
}

export interface Exit {
  step: Step;
  how: 'returned' | 'yielded';
  value?: Seen;
  tick: number;
}

/** One run of a statement. */
export interface Step {
  frame: Frame;
  /** Its place among the frame's steps. */
  position: number;
  line: number;
  site?: Site;
  start: number;
  end: number;
  before: Map<string, Seen>;
  after: Map<string, Seen>;
  callees: Frame[];
  /** The assignments that are known to have happened. */
  assigned: Assignment[];
  sql: string[];
}

/** A part of an object got its value. With no step, nothing that was recorded is known to have done it. */
export interface Change {
  id: number;
  key: string;
  tick: number;
  step?: Step;
  assignment?: Assignment;
}

/** An object was first seen at this path, in what a step assigned, put into another object, or else returned. */
export interface Birth {
  change?: Change;
  step: Step;
  assignment?: Assignment;
  path: string[];
}

/** The text of a key, from the value that stands for it. */
export const keyFrom = (value: Seen | undefined): string | undefined =>
  typeof value === 'string' ? value.replace(/^(['"])(.*)\1$/s, '$2') : undefined;

/** A recorded run, with what each statement was seen to do. */
export class Replay {
  readonly heap = new Heap();
  readonly steps: Step[] = [];
  readonly frames = new Map<number, Frame>();
  readonly changes = new Map<number, Change[]>();
  readonly births = new Map<number, Birth>();
  /** By name, the steps that assigned a variable. */
  readonly assigners = new Map<string, Step[]>();
  /** By object, the statements that did nothing but call a method of it. */
  readonly touches = new Map<number, Step[]>();
  /** For a generator, the step that last asked it for a value. */
  private readonly resumers = new Map<Frame, Step | undefined>();
  private tick = 0;
  private current?: Step;
  private noticed: [ObjectSeen, string[]][] = [];

  constructor(events: StepEvent[], flows: Flows) {
    for (const event of events) {
      if (event.is === 'object')
        this.noticed.push([event, this.heap.note(event, this.tick - Number(event.isLate ?? false))]);
      else if (event.is === 'sql') this.current?.sql.push(event.text);
      else {
        if (event.is === 'enter') this.enter(event, flows.routineOf(event));
        else this.advance(event);
        this.tick++;
      }
    }
  }

  /** A name or a part of one, as a variable and the keys that lead on from it. The keys end where one is not known. */
  pathOf(term: Term, step: Step): { name: string; keys: string[]; isWhole: boolean } | undefined {
    if (term.kind === 'name') {
      const { routine, given } = step.frame;
      const self = step.before.get('this') ?? given.get('this');
      const isVariable = step.before.has(term.name) || routine?.locals.has(term.name);
      const isField = !isVariable && this.heap.at(self, step.end)?.parts.has(term.name);
      return { name: isField ? 'this' : term.name, keys: isField ? [term.name] : [], isWhole: true };
    }
    const owner = term.kind === 'part' ? this.pathOf(term.of, step) : undefined;
    if (!owner?.isWhole || term.kind !== 'part') return owner;
    const key = term.key ?? (term.by && keyFrom(this.valueOf(term.by, step)));
    return key === undefined ? { ...owner, isWhole: false } : { ...owner, keys: [...owner.keys, key] };
  }

  /** What a name or a part of one held as the step began. */
  valueOf(term: Term, step: Step): Seen | undefined {
    const path = this.pathOf(term, step);
    return path?.isWhole ? this.heap.partAt(step.before.get(path.name), path.keys, step.start) : undefined;
  }

  /** What the target of an assignment held as the step ended. */
  valueAfter(target: Term, step: Step): Seen | undefined {
    const path = this.pathOf(target, step);
    return path?.isWhole ? this.heap.partAt(step.after.get(path.name), path.keys, step.end) : undefined;
  }

  private enter(event: Extract<StepEvent, { is: 'enter' }>, routine: Routine | undefined): void {
    const caller = this.current;
    const given = new Map(Object.entries(event.variables));
    const frame = { path: event.file, routine, start: this.tick, given, caller, steps: [], exits: [] };
    this.frames.set(event.frame, frame);
    caller?.callees.push(frame);
    this.attributeChanges(caller);
  }

  private advance(event: Extract<StepEvent, { is: 'line' | 'leave' }>): void {
    const frame = this.frames.get(event.frame);
    if (!frame) return;
    const last = frame.steps.at(-1);
    this.attributeChanges(last);
    if (last) last.end = this.tick;
    for (const [name, value] of Object.entries(event.variables)) last?.after.set(name, value);
    const isResumed = last !== undefined && frame.exits.at(-1)?.step === last;
    if (isResumed && this.current && this.current.frame !== frame && !this.current.callees.includes(frame)) {
      this.current.callees.push(frame);
    }
    if (isResumed && this.current?.frame !== frame) this.resumers.set(frame, this.current);
    if (event.is === 'leave') this.leave(frame, event);
    else this.begin(frame, event.line, event.variables);
  }

  private begin(frame: Frame, line: number, variables: Variables): void {
    const last = frame.steps.at(-1);
    const site = frame.routine?.sites.find(({ startLine, endLine }) => startLine <= line && line <= endLine);
    // A statement is heard of again for each of its lines, and a loop on one line for each turn.
    const isTurn = site?.header?.isLoop && site.header.endLine === site.startLine;
    if (last && !isTurn && (site ? last.site === site : last.line === line) && frame.exits.at(-1)?.step !== last) {
      for (const [name, value] of Object.entries(variables)) {
        if (!last.before.has(name) && !site?.assignments.some(({ target }) => target.text === name)) {
          last.before.set(name, value);
        }
      }
      this.current = last;
      return;
    }
    if (last) this.finish(last);
    this.current = {
      frame,
      position: frame.steps.length,
      line: site?.startLine ?? line,
      site,
      start: this.tick,
      end: this.tick,
      before: new Map(Object.entries(variables)),
      after: new Map(),
      callees: [],
      assigned: [],
      sql: [],
    };
    frame.steps.push(this.current);
    this.steps.push(this.current);
  }

  private leave(frame: Frame, { how, value }: Extract<StepEvent, { is: 'leave' }>): void {
    const step = frame.steps.at(-1);
    if (how !== 'yielded') frame.ending = how;
    if (step && how !== 'raised') {
      if (how === 'returned') this.finish(step);
      // A generator that has run out has no more to tell than its yields.
      // A `finally` block, or the end of a `with`, runs after the statement that returned.
      const isCleanUp = how === 'returned' && !step.site?.results.length;
      const giver = (isCleanUp && frame.steps.findLast(({ site }) => site?.results.length && !site.header)) || step;
      if (how === 'yielded' || frame.exits.length === 0) {
        frame.exits.push({ step: giver, value, tick: this.tick, how });
        this.noteBirths(value, { step: giver }, this.tick);
      }
    }
    let outer = this.resumers.get(frame) ?? frame.caller;
    while (outer?.frame.ending) outer = outer.frame.caller;
    this.current = outer?.frame.steps.at(-1) ?? this.steps.findLast((each) => !each.frame.ending);
  }

  /** A step is held to have changed an object only if the object was seen both as it began and since. */
  private attributeChanges(step: Step | undefined): void {
    for (const [{ id, since = -1 }, keys] of this.noticed.splice(0)) {
      const writer = step && since >= step.start ? step : undefined;
      for (const key of keys) {
        const change = { id, key, tick: this.tick, step: writer };
        addTo(this.changes, id, change);
        const part =
          writer?.site?.assignments.every(({ target }) => target.kind === 'name') &&
          this.heap.partAt(id, [key], this.tick);
        if (writer && part !== false) this.noteBirths(part, { step: writer, change }, this.tick);
      }
    }
  }

  private finish(step: Step): void {
    const { site, callees } = step;
    const wasCut = callees.at(-1)?.ending === 'raised';
    for (const assignment of site?.assignments ?? []) {
      const { target, isCertain } = assignment;
      const path = this.pathOf(target, step);
      const value = this.valueAfter(target, step);
      const isSeen = value !== undefined && value !== this.valueOf(target, step);
      if (!path || !(isSeen || (isCertain && !wasCut))) continue;
      step.assigned.push(assignment);
      this.noteBirths(value, { step, assignment });
      if (path.isWhole && path.keys.length === 0) addTo(this.assigners, path.name, step);
      else {
        const keys = path.isWhole ? path.keys : [...path.keys, '*'];
        const id = this.heap.partAt(step.after.get(path.name), keys.slice(0, -1), step.end);
        const key = keys.at(-1) ?? '*';
        if (typeof id === 'number') addTo(this.changes, id, { id, key, tick: step.end, step, assignment });
      }
    }
    const [only, another] = site?.assignments.length === 0 && site.results.length === 0 ? site.terms : [];
    let receiver = only?.kind === 'call' && !another && !site?.header ? only.receiver : undefined;
    while (receiver?.kind === 'call') receiver = receiver.receiver;
    const id = receiver && this.valueOf(receiver, step);
    if (typeof id === 'number' && this.heap.at(id, step.end)?.object.shape === 'opaque') addTo(this.touches, id, step);
  }

  private noteBirths(
    value: Seen | undefined,
    { step, assignment, change }: Omit<Birth, 'path'>,
    tick = step.end,
  ): void {
    const isNew = (id: number) => !this.births.has(id) && (this.heap.firstSeen(id) ?? 0) > step.start;
    for (const [id, path] of this.heap.within(value, tick, isNew))
      this.births.set(id, { step, assignment, change, path });
  }
}
