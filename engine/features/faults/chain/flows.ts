import type { Constant, Flow, Routine } from '../../../languages/flow/flow';
import type { LineSpan } from '../../../languages/line-span';
import type { Links, Resolve } from '../../../languages/linking';
import type { StepEvent } from '../../../languages/step-record';
import type { TestProject } from '../evidence/test-project';

export interface Declared {
  path: string;
  constant: Constant;
}

const mostModulesPassed = 5;

/** What the statements of the project's files read and write. Each file is read once. */
export class Flows {
  private readonly flows = new Map<string, Flow>();
  private readonly links = new Map<string, Links>();
  private readonly resolve: Resolve;

  constructor(private readonly project: Pick<TestProject, 'workspace' | 'syntax' | 'functions'>) {
    const { workspace, syntax } = project;
    const read = (path: string) => workspace.read(path);
    this.resolve = syntax.linking.resolver({ root: workspace.root, overlay: workspace.unsaved, read });
  }

  /** The function that a call entered. Undefined where two would fit. */
  routineOf({ file, line, column, name, variables }: Extract<StepEvent, { is: 'enter' }>): Routine | undefined {
    const { routines } = this.of(file);
    if (column !== undefined) return routines.find(({ body }) => body.line === line && body.column === column);
    const around = routines.filter(({ startLine, endLine }) => startLine <= line && line <= endLine);
    if (name) return around.findLast(({ isLambda }) => !isLambda);
    const [best, rival] = around
      .filter(({ isLambda, parameters }) => isLambda && parameters.every((each) => Object.hasOwn(variables, each.name)))
      .sort((a, b) => b.startLine - a.startLine || b.parameters.length - a.parameters.length);
    return rival?.startLine === best?.startLine && rival?.parameters.length === best?.parameters.length
      ? undefined
      : best;
  }

  /** The outermost function within a span. */
  routineAt(path: string, { startLine, endLine }: LineSpan): Routine | undefined {
    return this.of(path).routines.find((each) => each.startLine >= startLine && each.endLine === endLine);
  }

  routinesOf(path: string): Routine[] {
    return this.of(path).routines;
  }

  /** What `name` means in a file, or `name.keys[0]` for a module or a class. `rest` are the keys that lie inside it. */
  constantAt(path: string, name: string, keys: string[], passed = 0): (Declared & { rest: string[] }) | undefined {
    if (passed > mostModulesPassed) return undefined;
    const [first = '', ...others] = keys;
    const field = this.fieldOf(path, name, first);
    if (field) return { ...field, rest: others };
    const { imports, passesOn } = this.linksOf(path);
    const named = this.of(path).constants.filter((each) => each.name === name);
    // Where a name is given several values, it is not known which of them stood.
    const [constant, rival] = named.some(({ owner }) => !owner) ? named.filter(({ owner }) => !owner) : named;
    const imported = imports.get(name);
    const module = imported && this.resolve(imported.module, path);
    if (constant && !(module && constant.owner)) return rival ? undefined : { path, constant, rest: keys };
    const search = (file: string | undefined, inner: string, rest: string[]) =>
      file === undefined ? undefined : this.constantAt(file, inner, rest, passed + 1);
    if (!imported) return passesOn.map((each) => search(this.resolve(each, path), name, keys)).find(Boolean);
    if (imported.name === '*') return search(module, first, others);
    return (
      search(this.resolve(imported.module, path, imported.name), first, others) ??
      search(module, imported.name, keys) ??
      (module && this.fieldOf(module, imported.name, name) ? search(module, name, keys) : undefined)
    );
  }

  fieldOf(path: string, owner: string, name: string): Declared | undefined {
    const constant = this.of(path).constants.find((each) => each.owner === owner && each.name === name);
    return constant && { path, constant };
  }

  private of(path: string): Flow {
    const flow = this.flows.get(path) ?? this.project.syntax.flow(this.textOf(path));
    this.flows.set(path, flow);
    return flow;
  }

  private linksOf(path: string): Links {
    const links = this.links.get(path) ?? this.project.syntax.linking.read(this.textOf(path));
    this.links.set(path, links);
    return links;
  }

  private textOf(path: string): string {
    const { workspace, functions } = this.project;
    return workspace.owns(path) && !functions.refusalOf(path) ? (workspace.read(path) ?? '') : '';
  }
}
