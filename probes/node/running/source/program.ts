import { compileFunction } from 'node:vm';
import { parseExpression } from '@babel/parser';
import { transform } from 'sucrase';
import type { Span } from '../../../../engine/languages/observations';
import { type Asserts, ownAsserts, type ProgramSource } from '../../../../engine/languages/running';
import {
  ancestorsOf,
  awaits,
  declaredBy,
  dottedName,
  endOf,
  type FunctionNode,
  holds,
  isClass,
  isField,
  isFunction,
  isMember,
  type Node,
  parentOf,
  rootName,
  startOf,
  unexported,
} from './ast';
import { Conditions } from './conditions';
import { decoratorsOf, withoutDecorators } from './decorators';
import { earlierStatements } from './earlier';
import { Emitter } from './emit';
import { findFunction, ownName } from './names';
import { Outliner } from './outline';
import { parseSource, Rejection, type Source } from './parse';
import { select, statementsOf } from './selection';
import { Units } from './units';

type Code = (this: unknown, hooks: object, given: unknown[]) => unknown;

/** One version of the code to run: a selection or a function, with the statements of its file that it may need. */
export class Program {
  readonly source: Source;
  readonly units: Units;
  readonly outline: Outliner;
  readonly conditions: Conditions;
  /** The selected code. With a `target` there is none. */
  readonly fragment: Node[];
  readonly target: FunctionNode | undefined;
  /** The statement that makes the target. */
  readonly home: Node | undefined;
  /** The statements outside the fragment that can run. */
  readonly needed: Node[];
  readonly words: Set<string>;
  readonly labels: Map<number, string>;
  readonly asserts: Asserts | undefined;
  private lines: string[] | undefined;
  private readonly makeCode: (scope: object) => Code[];

  constructor(
    readonly number: number,
    given: ProgramSource,
  ) {
    const { path, text, selection, function: name, line, withEarlier, pins = {} } = given;
    this.asserts = ownAsserts(given);
    const chosen = name === undefined ? select(path, text, selection) : undefined;
    this.source = chosen?.source ?? parseSource(path, text);
    const selected = chosen?.nodes ?? [];
    this.fragment = [...(withEarlier ? earlierStatements(selected, Object.keys(pins)) : []), ...selected];
    this.target = name === undefined ? undefined : findFunction(this.source, name, line);
    this.home = this.target && [this.target, ...ancestorsOf(this.target)].find(isInBlock);
    this.units = new Units(this.source.tree, this.home ?? selected[0], this.fragment);
    const roots = this.home ? [this.home] : this.fragment;
    const owner = ownerOf(this.target ?? this.fragment[0]);
    const ownerStatements = this.units.byName.get(owner?.split('.')[0] ?? '') ?? [];
    const typed = namedByTypes(this.source, roots[0])
      .flatMap(declaredBy)
      .flatMap((each) => this.units.byName.get(each) ?? []);
    const { statements, words } = this.units.neededBy([
      ...[...Object.values(pins), ...(this.asserts?.before ?? []), ...(this.asserts?.after ?? [])].flatMap(parsed),
      ...roots,
      ...ownerStatements,
      ...typed,
    ]);
    this.needed = [...new Set([...(this.home ? roots : []), ...ownerStatements, ...typed, ...statements])];
    this.words = words;
    const isSelected = (node: Node) => !!chosen && chosen.start <= startOf(node) && startOf(node) < chosen.end;
    // A selection that starts inside a statement, such as the middle of a long call, still means that statement.
    const isPartial = !selected.some(isSelected) && !selected.some((each) => holdsSelected(each, isSelected));
    this.outline = new Outliner((node) => isSelected(node) || (isPartial && selected.includes(node)));
    this.outline.addBlock(this.fragment);
    for (const statement of this.needed) this.outline.addBlock([statement]);
    this.conditions = new Conditions(this.source.text, this.target ? this.outline.numbers : new Map());
    const emitter = new Emitter(withoutDecorators(this.source), this.outline, this.conditions.parts, this.source.text);
    this.labels = emitter.labels;
    this.makeCode = this.compile(emitter);
  }

  /** The fragment's code, then that of each `needed` statement. Their free names are looked up in `scope`. */
  instantiate(scope: object): Code[] {
    return this.makeCode(scope);
  }

  /** On one line. */
  textAt({ startLine, endLine, startColumn = 1, endColumn }: Span): string {
    this.lines ??= this.source.text.split(/\r\n|[\n\r\u2028\u2029]/);
    const lines = this.lines.slice(startLine - 1, endLine);
    const cut = lines.with(-1, lines.at(-1)?.slice(0, endColumn && endColumn - 1) ?? '').join('\n');
    return cut.slice(startColumn - 1).replace(/\s*\n\s*/g, ' ');
  }

  private compile(emitter: Emitter): (scope: object) => Code[] {
    const { fragment, source } = this;
    const bound = (nodes: Node[]) =>
      nodes.flatMap(declaredBy).map((name) => `$iq.bind("${name}", () => ${name}, ($) => { ${name} = $; });`);
    const shared = fragment.filter((node) => parentOf(node) === source.tree);
    const yields = fragment.some((node) => holds(node, ({ type }) => type === 'YieldExpression'));
    const head = `${fragment.some(awaits) ? 'async ' : ''}function${yields ? '*' : ''}`;
    const strict = source.isStrict ? '"use strict";' : '';
    const functions = [
      `${head} () {${strict}${bound(shared).join('')}\n${emitter.body(fragment)}\n}`,
      ...this.needed.map((node) => `function () {${strict}${bound([node]).join('')}\n${emitter.body([node])}\n}`),
    ];
    const wrapped = functions.map((each) => `function ($iq, $given) { return (${each}).apply(this, $given); }`);
    try {
      const code = withoutTypes(`[${wrapped.map((each) => each.replace('{', `{${strict}`)).join(',\n')}]`, source);
      return compileFunction(`with ($scope) return ${code.trimStart()}`, ['$scope']) as (scope: object) => Code[];
    } catch (error) {
      throw new Rejection((error as Error).message.replace(/ \(\d+:\d+\)$/, ''), null);
    }
  }
}

/** A pin that does not parse is reported by the run that needs it. */
function parsed(text: string): Node[] {
  try {
    return [parseExpression(text)];
  } catch {
    return [];
  }
}

const isInBlock = (node: Node): boolean => statementsOf(parentOf(node) ?? node)?.includes(node) ?? false;

const holdsSelected = (root: Node, isSelected: (node: Node) => boolean): boolean =>
  isClass(root) ||
  isFunction(root) ||
  /^(Export|Switch)/.test(root.type) ||
  holds(root, (each) => isInBlock(each) && isSelected(each));

/** The name of the class whose instance `this` is at a node, or in it if it is a function. */
export function ownerOf(node: Node | undefined): string | undefined {
  const binder = binderOf(node);
  const parent = binder && parentOf(binder);
  if (parent?.type === 'ClassBody') return ownName(parentOf(parent) ?? parent);
  const holder =
    parent?.type === 'ObjectProperty' ? parentOf(parent) : parent?.type === 'ObjectExpression' ? parent : binder;
  const place = holder && parentOf(holder);
  return place?.type === 'AssignmentExpression'
    ? /^(.*)\.prototype\b/.exec(
        dottedName(place.left) ?? (isMember(place.left) ? dottedName(place.left.object) : '') ?? '',
      )?.[1]
    : undefined;
}

/** The function or field that decides what `this` is at a node. */
export const binderOf = (node: Node | undefined): Node | undefined =>
  node &&
  [node, ...ancestorsOf(node)].find(
    (each) => isField(each) || (isFunction(each) && each.type !== 'ArrowFunctionExpression'),
  );

function withoutTypes(code: string, { path, isTypeScript }: Source): string {
  const hasElements = !/\.[cm]?ts$/.test(path) && /<\/|\/>/.test(code);
  if (!isTypeScript && !hasElements) return code;
  return transform(code, {
    transforms: [...(isTypeScript ? ['typescript' as const] : []), ...(hasElements ? ['jsx' as const] : [])],
    jsxPragma: '$iq.element',
    jsxFragmentPragma: '$iq.fragment',
    production: true,
    disableESTransforms: true,
  }).code;
}

/** The classes and schemas of the file that the types around some code lead to. The code itself need not name them. */
function namedByTypes({ tree, text, isTypeScript }: Source, anchor: Node | undefined): Node[] {
  const wordsOf = (node: Node) => text.slice(startOf(node), endOf(node)).match(/(typeof )?[\w$]+/g) ?? [];
  const top = isTypeScript && anchor && [anchor, ...ancestorsOf(anchor)].find((each) => parentOf(each) === tree);
  const found = new Set(top ? [top] : []);
  for (const each of found) {
    const words = new Set(wordsOf(each));
    for (const other of tree.body) {
      const node = unexported(other);
      const isType =
        /^(ClassDeclaration|TS(Interface|TypeAlias)Declaration)$/.test(node.type) && words.has(ownName(node) ?? '');
      if (isType || declaredBy(other).some((name) => words.has(`typeof ${name}`))) found.add(other);
    }
  }
  return [...found].filter((each) => each !== top);
}

/** The statements of the target's decorators, if they all lie in its own file. */
export function wrappingOf({ target, units, outline }: Program): number[] | undefined {
  const names = (target ? decoratorsOf(target) : []).map(({ expression }) => rootName(expression) ?? '');
  if (!names.every((name) => units.byName.has(name))) return undefined;
  const homes = names.flatMap((name) => units.byName.get(name) ?? []);
  return [...outline.numbers].flatMap(([node, number]) =>
    ancestorsOf(node).some((each) => homes.includes(each)) ? [number] : [],
  );
}
