import type { LineSpan } from '../line-span';

/** What a file's statements read and write, in terms that all languages share. */
export interface Flow {
  routines: Routine[];
  constants: Constant[];
}

/** An expression, reduced to where its value comes from. */
export type Term = { text: string; line: number } & (
  | { kind: 'literal' }
  | { kind: 'name'; name: string }
  /** `a.b` and `a['b']` have a key, and `a[i]` has `by`. */
  | { kind: 'part'; of: Term; key?: string; by?: Term }
  | { kind: 'call'; name: string; callee?: Term; receiver?: Term; given: Item[] }
  | { kind: 'record'; isList: boolean; items: Item[] }
  /** Its value is that of one of the options. `test` always runs. */
  | { kind: 'choice'; test: Term; options: Term[] }
  | { kind: 'mixed'; terms: Term[] }
);
export type Call = Extract<Term, { kind: 'call' }>;

/** An argument, a field or an element. */
export interface Item {
  key?: string;
  isSpread?: boolean;
  term: Term;
}

export interface Assignment {
  target: Term;
  value: Term;
  /** The part of the value that a pattern takes. Undefined where it is not known which. */
  path?: string[];
  /** It has happened whenever its site has run to the end. */
  isCertain: boolean;
}

/** A statement less the blocks that it opens, or all the statements that share a line. */
export interface Site extends LineSpan {
  terms: Term[];
  assignments: Assignment[];
  /** What it returns or yields. */
  results: Term[];
  opensBlock?: boolean;
  /** Set for the header of a branch or a loop. */
  header?: Header;
  /** The innermost header that decides whether it runs. */
  within?: Site;
}

interface Header {
  isLoop: boolean;
  tests: Term[];
  /** For an `if`: the lines that run when its test holds. */
  guarded?: LineSpan;
  endLine: number;
  /** The names that the statements under it assign, or call a method of. */
  mayWrite: Set<string>;
  /** A statement under it jumps, so it also decides whether those after it run. */
  mayLeave: boolean;
}

export interface Parameter {
  name: string;
  position: number;
  path?: string[];
  fallback?: Term;
}

export interface Routine extends LineSpan {
  /** Its own, or that of the variable or field that it is given to. A constructor has that of its class. */
  name: string;
  isLambda: boolean;
  isConstructor: boolean;
  body: { line: number; column: number };
  /** The name by which it knows the object that it was called on. */
  self?: string;
  parameters: Parameter[];
  locals: Set<string>;
  sites: Site[];
}

/** A name that is given its value outside any function. */
export interface Constant extends LineSpan {
  name: string;
  /** The class that it is a field of. */
  owner?: string;
  value: Term;
}

export function termsIn(term: Term): Term[] {
  switch (term.kind) {
    case 'part':
      return term.by ? [term.of, term.by] : [term.of];
    case 'call':
      return [term.receiver ?? term.callee ?? [], term.given.map((item) => item.term)].flat();
    case 'record':
      return term.items.map((item) => item.term);
    case 'choice':
      return [...new Set([term.test, ...term.options])];
    case 'mixed':
      return term.terms;
    default:
      return [];
  }
}

/** A term and all inside it, in the order in which they finish running. */
export const allTermsOf = (term: Term): Term[] => [...termsIn(term).flatMap(allTermsOf), term];

export const rootOf = (term: Term): string | undefined =>
  term.kind === 'name' ? term.name : term.kind === 'part' ? rootOf(term.of) : undefined;
