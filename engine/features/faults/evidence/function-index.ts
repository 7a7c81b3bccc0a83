import { basename } from 'node:path';
import type { Definition } from '../../../languages/definitions';
import type { FunctionOutline, Syntax } from '../../../languages/language';
import type { LineSpan } from '../../../languages/line-span';
import { LimitError } from '../../../workspace/limits';
import type { ProblemError } from '../../../workspace/problem-error';
import type { Workspace } from '../../../workspace/workspace';
import type { Candidate } from '../case-file';

/** A function, a statement outside any function, or a line of a file that holds no code. */
export interface Unit extends Omit<Candidate, 'ochiai'> {
  path: string;
  topLevel: boolean;
}

/** A name that is given a value, after any modifiers or type before it. */
const assignment = /^[^=(:\n]*?(?<![\p{L}\d_.])([\p{L}_][\p{L}\d_]*)\s*(?::[^=\n]+)?=(?!=)/u;

interface FileIndex {
  text: string;
  /** Why the file is taken for empty. */
  refusal?: ProblemError;
  lines: string[];
  moduleName: string;
  outlines: FunctionOutline[];
  values?: Definition[];
}

/** Finds the function at a line. Each file is parsed once, and each function is always the same object. */
export class FunctionIndex {
  private readonly files = new Map<string, FileIndex>();
  private readonly units = new Map<string, Unit>();
  private readonly statements = new Map<string, LineSpan>();
  private readonly byOutline = new Map<FunctionOutline, Unit>();

  constructor(
    private readonly workspace: Workspace,
    private readonly syntax: Syntax,
    /** Whether a file is in the syntax's language. */
    readonly isCode: (path: string) => boolean,
  ) {}

  /** The innermost function that holds the line. */
  functionAt(path: string, line: number): Unit | undefined {
    const outline = this.indexOf(path).outlines.findLast(
      ({ startLine, endLine }) => startLine <= line && line <= endLine,
    );
    if (outline && !this.byOutline.has(outline)) this.byOutline.set(outline, this.unitOf(path, outline, outline));
    return outline && this.byOutline.get(outline);
  }

  /** That function, or else the statement at the line. */
  unitAt(path: string, line: number): Unit {
    return this.functionAt(path, line) ?? this.unitOf(path, this.statementAt(path, line));
  }

  /** The constants and fields of a file. */
  valuesIn(path: string, wanted: (name: string) => boolean): Unit[] {
    const values = this.valuesOf(path).filter(({ name }) => wanted(name));
    return values.map(({ startLine }) => this.unitAt(path, startLine)).filter(({ topLevel }) => topLevel);
  }

  functionNames(path: string): string[] {
    return this.indexOf(path).outlines.map(({ name }) => name);
  }

  statementAt(path: string, line: number): LineSpan {
    if (!this.isCode(path)) return { startLine: line, endLine: line };
    const place = `${line}:${path}`;
    const span = this.statements.get(place) ?? this.syntax.statementAt(this.indexOf(path).text, line);
    this.statements.set(place, span);
    return span;
  }

  /** Set for a file that is beyond the limits, and so has no functions. */
  refusalOf(path: string): ProblemError | undefined {
    return this.indexOf(path).refusal;
  }

  textAt(path: string, startLine: number, endLine = startLine): string {
    return this.indexOf(path)
      .lines.slice(startLine - 1, endLine)
      .join('\n');
  }

  private unitOf(path: string, { startLine, endLine }: LineSpan, outline?: FunctionOutline): Unit {
    const location = this.workspace.locate(path, startLine, endLine);
    const id = `${location.file}:${startLine}`;
    const known = this.units.get(id);
    if (known) return known;
    const { moduleName } = this.indexOf(path);
    const source = this.textAt(path, startLine, endLine);
    const name = outline?.name ?? this.nameAt(path, startLine, source);
    const qualified = moduleName ? `${moduleName}.${name}` : name;
    const container = qualified.slice(0, qualified.lastIndexOf('.'));
    const signature = qualified + (outline?.parameters ?? '');
    const unit = {
      id,
      name,
      container,
      signature,
      location,
      source,
      doc: outline?.doc ?? '',
      path,
      topLevel: !outline,
    };
    this.units.set(id, unit);
    return unit;
  }

  private nameAt(path: string, line: number, source: string): string {
    if (!this.isCode(path)) return basename(path);
    const value = this.valuesOf(path).findLast(({ startLine, endLine }) => startLine <= line && line <= endLine);
    return value?.name || assignment.exec(source)?.[1] || '(top level)';
  }

  private valuesOf(path: string): Definition[] {
    const index = this.indexOf(path);
    index.values ??= this.syntax.definitions(index.text).filter(({ kind }) => kind === 'value');
    return index.values;
  }

  private indexOf(path: string): FileIndex {
    const index = this.files.get(path) ?? this.read(path);
    this.files.set(path, index);
    return index;
  }

  private read(path: string): FileIndex {
    const empty = { text: '', lines: [''], moduleName: this.syntax.moduleName(path), outlines: [] };
    const text = this.workspace.read(path);
    if (text === undefined) {
      const refusal = this.workspace.whyUnread(path);
      return refusal instanceof LimitError ? { ...empty, refusal } : empty;
    }
    try {
      return {
        ...empty,
        text,
        lines: text.split('\n'),
        outlines: this.isCode(path) ? this.syntax.functions(text) : [],
      };
    } catch (error) {
      if (error instanceof LimitError) return { ...empty, refusal: error.about(this.workspace.relative(path)) };
      throw error;
    }
  }
}

/** A function's name without the classes and functions around it. */
export const ownName = (name: string): string => name.slice(name.lastIndexOf('.') + 1);
