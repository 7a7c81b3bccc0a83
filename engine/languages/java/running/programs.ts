import { basename } from 'node:path';
import type { Grammar } from '../../../syntax/grammar';
import { ProblemError } from '../../../workspace/problem-error';
import type { Workspace } from '../../../workspace/workspace';
import { type Asserts, type Outline, ownAsserts, type ProgramSource } from '../../running';
import { gistOf } from '../build/compile-problem';
import { digestOf } from '../jvm/cache';
import { headerLine } from '../syntax/definitions';
import { importsOf, packageOf } from '../syntax/header';
import { dottedName, type Member } from '../syntax/pieces';
import { type Clues, cluesOf } from './clues';
import { ConditionMethods } from './conditions';
import { callerName, withCaller } from './given-call';
import { type Marked, mark } from './mark';
import { inClass, isPasted, withMissing } from './pasted';
import { importFor } from './related';
import { markingFor, withoutTheRest, withPins, withSelection } from './selection';
import type { Slots } from './slots';
import type { Version, Versions } from './versions';

/** A source, marked and compiled. */
export interface Program {
  source: ProgramSource;
  marked: Marked;
  /** Its place among the marked functions. */
  target: number | undefined;
  clues: Clues;
  version: Version;
  /** The methods that hold the conditions of its `asserts`. */
  conditions?: object;
}

const mostRemembered = 8;
/** A declaration may show that another is missing. */
const roundsOfGuessing = 3;

/** Turns sources into what the probe can run. */
export class Programs {
  private readonly markedTexts = new Map<string, Marked>();
  private lastConditions: { key: string; methods: ConditionMethods } | undefined;

  constructor(
    private readonly grammar: Grammar,
    private readonly versions: Versions,
  ) {}

  /** All its methods are marked, so one compilation serves whichever is compared. */
  async whole(workspace: Workspace, source: ProgramSource): Promise<Pick<Program, 'marked' | 'version'>> {
    const { text } = source;
    const marked = this.markedTexts.get(text) ?? this.grammar.read(text, (root) => mark(root, text));
    this.markedTexts.set(text, marked);
    for (const oldest of [...this.markedTexts.keys()].slice(0, -mostRemembered)) this.markedTexts.delete(oldest);
    return { marked, version: await this.compile(workspace, source, marked.text) };
  }

  compile(workspace: Workspace, { path, neighbours }: ProgramSource, text: string): Promise<Version> {
    const others = Object.entries(neighbours ?? {}).filter(([file]) => file.endsWith('.java'));
    return this.versions.compile({
      workspace,
      path,
      overlay: new Map([...others, [path, text]]),
      isBaseline: neighbours !== undefined,
    });
  }

  async ofFunction(workspace: Workspace, source: ProgramSource): Promise<Program> {
    const asserts = ownAsserts(source);
    if (asserts) return this.withConditions(workspace, source, asserts);
    if (source.call === undefined) return this.ofTarget(workspace, source);
    const [giving = '', silent = ''] = withCaller(this.grammar, source.text, source.call);
    const attempt = async (text: string) => {
      const program = await this.ofTarget(workspace, { ...source, text });
      return { ...program, target: program.marked.functions.findIndex(({ name }) => name === callerName) };
    };
    const program = await attempt(giving);
    return program.version.errors.some(({ message }) => message.includes('void')) ? attempt(silent) : program;
  }

  private async withConditions(workspace: Workspace, source: ProgramSource, asserts: Asserts): Promise<Program> {
    const key = digestOf([source.text, source.asserts]);
    if (this.lastConditions?.key !== key) {
      const methods = this.grammar.read(
        source.text,
        (root) => new ConditionMethods(root, source.text, source.asserts ?? []),
      );
      this.lastConditions = { key, methods };
    }
    const { methods } = this.lastConditions;
    for (;;) {
      const program = await this.ofTarget(workspace, {
        ...source,
        text: methods.text,
        line: methods.lineOf(asserts),
      });
      if (methods.drop(program.version.errors.filter(({ file }) => file === source.path))) continue;
      const nullable = [...program.clues.nullable, ...asserts.lax.flatMap((name) => [name, `${name}[]`])];
      return { ...program, clues: { ...program.clues, nullable }, conditions: methods.describe(asserts) };
    }
  }

  private async ofTarget(workspace: Workspace, source: ProgramSource): Promise<Program> {
    const { marked, version } = await this.whole(workspace, source);
    const { function: name, line, text } = source;
    const namesakes = marked.functions.filter(({ dotted }) => dotted === name);
    const own = namesakes.find((each) => each.line === line) ?? namesakes.at(-1);
    const isTarget = (each: Member) => dottedName(each) === name && headerLine(each.node) === own?.line;
    const clues = this.grammar.read(text, (root) => cluesOf(root, isTarget));
    return { source, marked, version, clues, target: own && marked.functions.indexOf(own) };
  }

  async ofSelection(workspace: Workspace, source: ProgramSource): Promise<Program> {
    const { selection, pins = {}, withEarlier = false } = source;
    const rewrite = <T>(text: string, change: (root: Parameters<typeof isPasted>[0], text: string) => T) =>
      this.grammar.read(text, (root) => change(root, text));
    const isBare = rewrite(source.text, isPasted);
    let text = rewrite(source.text, (root, own) => (isBare ? inClass : withSelection)(root, own, selection));
    let isGuessed = false;
    for (let round = 0; isBare && round < roundsOfGuessing; round++) {
      const { errors } = await this.compile(workspace, source, text);
      const declared = rewrite(text, (root, own) =>
        withMissing(root, own, errors, (name) => importFor(workspace, name)),
      );
      if (!declared) break;
      [text, isGuessed] = [declared, true];
    }
    if (!withEarlier && !isBare) text = rewrite(text, withoutTheRest);
    const prepare = async (own: string): Promise<Program> => {
      const { marked, clues, line } = rewrite(own, (root) => {
        const marking = markingFor(root, own, withEarlier);
        const made = mark(root, own, marking);
        const isTarget = ({ node }: Member) => headerLine(node) === (marking.line ?? headerLine(node));
        return { marked: made, clues: { ...cluesOf(root, isTarget), nullable: [] }, line: marking.line };
      });
      const target = line === undefined ? undefined : marked.functions.findLastIndex((each) => each.line === line);
      return { source, marked, clues, target, version: await this.compile(workspace, source, marked.text) };
    };
    const plain = await prepare(text);
    const [misfit] = plain.version.errors;
    if (misfit && isGuessed) {
      const cause = `Line ${misfit.line} does not compile with the types that were guessed for what the fragment lacks: ${gistOf(misfit)}.`;
      throw new ProblemError(
        'syntax-error',
        cause,
        'Declare those variables above it, or select the code in its own file.',
      );
    }
    if (misfit || Object.keys(pins).length === 0) return plain;
    const pinned = await prepare(rewrite(text, (root, own) => withPins(root, own, pins)));
    const [error] = pinned.version.errors;
    if (!error) return pinned;
    const cause = `The value pinned for ${Object.keys(pins).join(' or ')} does not compile: ${gistOf(error)}.`;
    throw new ProblemError(
      'bad-pin',
      cause,
      'Give an expression of the right type that would work in this file. Put text in quotes: "text".',
    );
  }
}

export function outlineOf({ marked, target, clues }: Program, slots: Slots, parameters: string[]): Outline {
  const functions = marked.functions.map(({ dotted, statement = -1 }) => ({ name: dotted, statement }));
  return {
    statements: marked.statements.map(({ line, endLine, selected, role, parent, previous, words }) => ({
      line,
      endLine,
      selected,
      role,
      parent,
      previous,
      slots: slots.under(words),
    })),
    functions,
    target: target ?? null,
    parameters,
    literals: clues.literals,
    conditions: marked.conditions,
  };
}

/** What probes/java/running/Program.java reads. */
export function requestFor(programs: Program[], slots: Slots): object {
  const all = programs.map(({ clues }) => clues);
  const qualified = (text: string, name: string) => [packageOf(text), name].filter(Boolean).join('.');
  const neighbours = programs.flatMap(({ source }) => Object.entries(source.neighbours ?? {}));
  return {
    libraries: programs.at(-1)?.version.libraries,
    words: all.flatMap(({ words }) => [...words]),
    nullable: slots.nullable,
    commands: all.flatMap(({ commands }) => commands),
    caught: Object.assign({}, ...all.map(({ caught }) => caught)),
    editedClasses: [
      ...programs.flatMap(({ source, clues }) => clues.classes.map((name) => qualified(source.text, name))),
      ...neighbours.map(([file, text]) => qualified(text, basename(file, '.java'))),
    ],
    editedBeside: editedBeside(programs),
    versions: programs.map(({ source, marked, target, version, conditions }) => ({
      conditions,
      classes: version.classes,
      folders: version.folders,
      fileName: basename(source.path),
      package: packageOf(source.text),
      imports: importsOf(source.text),
      isSelection: source.function === undefined,
      statements: marked.statements.map(({ words: _, ...rest }) => rest),
      functions: marked.functions.map(({ guarded: _, ...rest }) => rest),
      guarded: marked.functions[target ?? -1]?.guarded,
      siteLines: marked.sites.map(({ line }) => line),
      target,
    })),
  };
}

/** The methods other than the target that differ between the versions, or that call one which does. */
function editedBeside([old, now]: Program[]): string[] {
  const [before, after] = [old?.clues.methods, now?.clues.methods];
  if (!before || !after) return [];
  const edited = new Set(
    [...after].filter(([name, { form }]) => before.get(name)?.form !== form).map(([name]) => name),
  );
  for (const name of edited)
    for (const [other, { calls }] of after)
      if (calls.has(name.split('.').at(-1) ?? '') && !/(^|\.)(\w+)\.\2$/.test(name)) edited.add(other);
  edited.delete(now?.source.function ?? '');
  return [...edited].map((name) => name.split('.').slice(-2).join('.'));
}
