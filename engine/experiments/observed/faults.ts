import type { Mutation, Syntax } from '../../languages/language';
import { brief } from '../../languages/mutation-kit';
import type { FunctionBody, Switch } from '../../languages/observing';
import { observingBudget } from '../thresholds';

/** A small edit that is meant to break a function. */
export interface Fault {
  start: number;
  end: number;
  text: string;
  line: number;
  /** Such as "`>` for `>=`". */
  description: string;
  body: FunctionBody;
}

/** These edits mend a slip that is plain to see, and do little to code that is right. */
const onlyMends = ({ likelihood, description, text, onlyMends }: Mutation) =>
  onlyMends ||
  likelihood > 1 ||
  /^(Return|Keep) /.test(description) ||
  /^\(?await |^Object\.create|(is not None|[!=]= null)$/.test(text);

const linesIn = (text: string) => text.split('\n').length - 1;

/** The first body is the function's own, and the others those of its private helpers. Every place gets a fault before any gets two. */
export function faultsIn(text: string, bodies: FunctionBody[], constants: FunctionBody[], syntax: Syntax): Fault[] {
  const rankedIn = (body: FunctionBody) => {
    const edits = [...syntax.mutations(text, body.span).filter((each) => !onlyMends(each)), ...body.breakages]
      .filter(
        (each) => body.start <= each.start && each.end <= body.end && each.text !== text.slice(each.start, each.end),
      )
      // Leaving a statement out seldom mends anything, but it shows whether anything checks that statement.
      .map((each) => ({ ...each, likelihood: each.description.startsWith('Remove') ? 0.9 : each.likelihood }))
      .sort((a, b) => b.likelihood - a.likelihood);
    const distinct = [...new Map(edits.map((each) => [`${each.start} ${each.end} ${each.text}`, each])).values()];
    const ranked = distinct.map((edit, at) => ({
      fault: faultOf(text, edit, body),
      rank:
        distinct.slice(0, at).filter(({ start, end }) => start === edit.start && end === edit.end).length / 3 -
        edit.likelihood,
    }));
    const most = Math.max(
      observingBudget.leastFaults,
      Math.floor(observingBudget.faultyText / (body.end - body.start)),
    );
    // The unlikeliest edits, such as one variable for any other, only fill up where there are few.
    return ranked
      .sort((a, b) => a.rank - b.rank)
      .filter(({ rank }, at) => at < most && (rank < 0 || at < observingBudget.leastFaults / 2));
  };
  const best = (some: FunctionBody[], most: number) =>
    some
      .flatMap(rankedIn)
      .sort((a, b) => a.rank - b.rank)
      .slice(0, most)
      .map(({ fault }) => fault);
  return [
    ...best(bodies.slice(0, 1), observingBudget.faults),
    ...best(bodies.slice(1), observingBudget.faultsOfHelpers),
    ...best(constants, observingBudget.faultsOfConstants),
  ];
}

function faultOf(text: string, edit: Mutation, body: FunctionBody): Fault {
  const { start, end } = edit;
  const original = brief(text.slice(start, end));
  const swapped = /^Swap (.+)/.exec(edit.description)?.[1];
  const description = edit.description.startsWith('Remove')
    ? `${original} left out`
    : swapped
      ? `${swapped} swapped`
      : `${brief(edit.text)} for ${original}`;
  return { start, end, text: edit.text, line: linesIn(text.slice(0, start)) + 1, description, body };
}

export const withFault = (text: string, { start, end, text: edit }: Pick<Fault, 'start' | 'end' | 'text'>): string =>
  text.slice(0, start) + edit + text.slice(end);

/** One text for many faults, so that it is read and compiled once. A plan's `fault` is a place in `faults`, from 1. */
export class FaultyText {
  readonly faults: Fault[];
  readonly text: string;
  private readonly growths: { line: number; added: number }[] = [];

  constructor(
    private readonly original: string,
    given: Fault[],
  ) {
    const bodies = [...new Set(given.map(({ body }) => body))].sort((a, b) => a.start - b.start);
    this.faults = bodies.flatMap((body) => given.filter((each) => each.body === body));
    this.text = bodies.reduceRight((text, body) => {
      const switched = body.switched(this.switchFor(body));
      const added = linesIn(switched) - linesIn(original.slice(body.start, body.end));
      this.growths.push({ line: body.span.endLine, added });
      return withFault(text, { ...body, text: switched });
    }, original);
  }

  /** Where a line that lies in no body has gone. */
  lineOf(line: number): number {
    return this.growths.reduce((sum, each) => sum + (each.line < line ? each.added : 0), line);
  }

  /** For a language with braces: the faults whose version of a body holds one of these lines. */
  faultsAt(lines: number[]): Fault[] {
    let from = 0;
    return this.faults.filter((fault) => {
      const version = this.versionOf(fault);
      const found = this.text.indexOf(`\n${version}\n`, from);
      if (found < 0) return false;
      from = found + version.length;
      const first = linesIn(this.text.slice(0, found)) + 2;
      return lines.some((line) => first <= line && line <= first + linesIn(version));
    });
  }

  private versionOf(fault: Fault): string {
    const { start, end } = fault.body;
    return this.original.slice(start, fault.start) + fault.text + this.original.slice(fault.end, end);
  }

  /** By halves, so that few steps lead to any version. */
  private switchFor(body: FunctionBody): Switch {
    const own = this.faults.filter((each) => each.body === body);
    const sound = this.original.slice(body.start, body.end);
    const isLast = own.at(-1) === this.faults.at(-1);
    const versions = [sound, ...own.map((each) => this.versionOf(each)), ...(isLast ? [] : [sound])];
    const among = (some: string[], first: number): Switch => {
      const half = Math.floor(some.length / 2);
      if (half === 0) return some[0] ?? sound;
      return {
        limit: first + half,
        below: among(some.slice(0, half), first),
        others: among(some.slice(half), first + half),
      };
    };
    return among(versions, this.faults.indexOf(own[0] as Fault));
  }
}
