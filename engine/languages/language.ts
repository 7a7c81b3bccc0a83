import type { DoctorCheck } from '../reports/doctor';
import type { Workspace } from '../workspace/workspace';
import type { ContractChecks } from './contract-checks';
import type { Contracts } from './contracts';
import type { Definition } from './definitions';
import type { Reporting } from './evaluating';
import type { Flow } from './flow/flow';
import type { LineSpan } from './line-span';
import type { Linking } from './linking';
import type { Merging } from './merging';
import type { Mutation } from './mutation';
import type { Observing } from './observing';
import type { Running } from './running';
import type { Structure } from './structure';
import type { Testing } from './testing';
import type { TopLevel } from './top-level';

/** What Inquest can do with one language. Features ask for a capability, never for a language by name. */
export interface Language {
  name: string;
  extensions: string[];
  /** What editors call it, each with the extension that a text with no file is given. */
  editorIds: Record<string, string>;
  /** The folder of the project that a file or folder belongs to. */
  projectOf(folder: string): string;
  loadSyntax(): Promise<Syntax>;
  testing?: Testing;
  running: Running;
  contracts?: Contracts;
  contractChecks?: ContractChecks;
  observing?: Observing;
  structure?: Structure;
  merging?: Merging;
  diagnose(workspace: Workspace, signal?: AbortSignal): Promise<DoctorCheck[]>;
}

export interface Syntax {
  /** The dotted name by which a file is imported. */
  moduleName(path: string): string;
  /** In the order of the text, so an outer function comes before those inside it. */
  functions(text: string): FunctionOutline[];
  /** All that lies outside any function, in the order of the text. */
  definitions(text: string): Definition[];
  linking: Linking;
  /** Without it, a large file is compared whole. */
  topLevel?: TopLevel;
  /** The lines of the innermost statement at this line, less any block that it opens. */
  statementAt(text: string, line: number): LineSpan;
  /** The text with a statement before this line that tells a test session the expression's value. */
  reportingAt(text: string, line: number, expression: string): Reporting;
  /** Where statements cannot stand at the end of a file: the file in two parts, between which they can. */
  aroundStatements?(text: string): [before: string, after: string];
  /** Small edits to the statements within a span, of the kinds that mend common slips. */
  mutations(text: string, span: LineSpan): Mutation[];
  /** The constants written in a piece of code, strings without their quotes. */
  literals(text: string): string[];
  /** The calls in a piece of code whose arguments are all written out, without their white space. */
  constantCalls(text: string): string[];
  /** What each statement reads and writes. */
  flow(text: string): Flow;
  /** For a language that runs code whose parts do not fit together, where another would refuse it. */
  wiring?(text: string): Wiring;
}

/** How the code of a file is joined up. */
export interface Wiring {
  /** The functions, constants and imports that nothing uses or exports, each with the lines that could use it. */
  unused: { name: string; line: number; parameters: string[]; scope: LineSpan }[];
  /** `given` holds the text of each argument. */
  calls: { name: string; line: number; given: string[] }[];
  /** The most arguments that the function at a line can use. One that takes any number is left out. */
  limits: { line: number; most: number }[];
  /** `owner` is the name before the dot. A field is `listed` in a literal, and `declared` in a class. */
  fields: { name: string; line: number; owner: string; use: 'read' | 'set' | 'listed' | 'declared' }[];
}

/** Its span takes in decorators and annotations. */
export interface FunctionOutline extends LineSpan {
  /** With the classes and functions around it: `Cart.total`. */
  name: string;
  /** With their brackets. */
  parameters: string;
  doc: string;
}

export type { Mutation };
