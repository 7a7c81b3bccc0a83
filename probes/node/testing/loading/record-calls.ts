import type { Recording } from '../../../../engine/languages/recording';
import {
  childrenOf,
  endOf,
  type FunctionNode,
  firstLine,
  isFunction,
  type Node,
  namesBoundBy,
  parseSource,
  startOf,
  withInsertions,
} from './syntax';
import { StepTracer } from './trace-steps';

export const recorderName = '__cov_boundaries';
// A module may be loaded where no test runs, as in a runner's own process.
const prelude = `\n;function __cov_h(){return globalThis.${recorderName}??new Proxy({},{get:()=>(...a)=>a.length>3?void 0:a.at(-1)})}`;
const stepper = 'const __cov_s=(...a)=>(__cov_k?.step(...a),a[3]);';
const runsNothing = /^(FunctionDeclaration|TS.*(Declaration|Function)|TypeAlias|BlockStatement|EmptyStatement)$/;
const isStatement = ({ type }: Node) => /(Statement|^VariableDeclaration)$/.test(type) && !runsNothing.test(type);
const descendants = (node: Node): Node[] => [node, ...childrenOf(node).flatMap(descendants)];

/** Has the watched functions tell of their calls, and the changed lines of what they did. No line moves. */
export function recordCalls(text: string, path: string, recording: Recording): string | undefined {
  const program = parseSource(text, path);
  if (!program) return undefined;
  const writer = new Writer(recording, program, text);
  writer.visit(program, program);
  const hidden = descendants(program).flatMap((node) => {
    const isHidden = 'accessibility' in node && node.accessibility && node.accessibility !== 'public';
    return isHidden ? namesBoundBy('key' in node ? node.key : node) : [];
  });
  const declaration = `__cov_h().declare(${JSON.stringify(writer.goals)},${JSON.stringify(hidden)});`;
  return `${withInsertions(text, writer.insertions)}${prelude}${declaration}`;
}

class Writer {
  readonly insertions: [number, string][] = [];
  /** For each thing that a run could show of the changed lines, the line that it belongs to. */
  readonly goals: number[] = [];
  private readonly unseen: Map<number, Recording['functions'][number]>;
  private readonly moduleNames: string[];
  private line = 0;
  private outermost?: { locals: Set<string> };
  private isWatched = false;

  constructor(
    private readonly recording: Recording,
    program: Node,
    private readonly text: string,
  ) {
    this.unseen = new Map(recording.functions.entries());
    this.moduleNames = childrenOf(program).flatMap((node) =>
      node.type === 'ImportDeclaration'
        ? node.specifiers.map(({ local }) => local.name)
        : namesBoundBy(node.type === 'ExportNamedDeclaration' ? node.declaration : node),
    );
  }

  private get isChanged(): boolean {
    return this.outermost !== undefined && this.recording.changedLines.includes(this.line);
  }

  private addGoals(count: number): number {
    return this.goals.push(...Array<number>(count).fill(this.line)) - count;
  }

  visit(node: Node, parent: Node): void {
    if (isFunction(node)) this.visitFunction(node);
    else if (isStatement(node)) this.visitStatement(node, parent);
    else if (node.type === 'YieldExpression' && node.argument && this.isWatched) {
      this.wrap(node.argument, node, ` __cov_h().${node.delegate ? 'delegated' : 'yielded'}(__cov_k,`, ')');
    } else if (node.type === 'BinaryExpression' && /^[<>]=?$/.test(node.operator) && this.isChanged) {
      const goal = this.addGoals(1);
      this.wrap(node.left, node, ` __cov_h().left(${goal},`, ')');
      this.wrap(node.right, node, ` __cov_h().right(${goal},`, ')');
    } else this.visitChildren(node);
  }

  private visitChildren(node: Node): void {
    for (const child of childrenOf(node)) {
      const isTest = node.type !== 'SwitchCase' && 'test' in node && node.test === child;
      if (isTest || (node.type === 'LogicalExpression' && node.left === child)) this.visitCondition(child, node);
      else this.visit(child, node);
    }
  }

  /** Each of its parts has to be seen true, and false. */
  private visitCondition(node: Node, parent: Node): void {
    if (node.type === 'ParenthesizedExpression' || node.type === 'LogicalExpression') {
      for (const child of childrenOf(node)) this.visitCondition(child, node);
    } else if (!this.isChanged || node.type.endsWith('Literal')) this.visit(node, parent);
    else this.wrap(node, parent, ` __cov_h().decide(${this.addGoals(2)},(`, '))');
  }

  private visitStatement(node: Node, parent: Node): void {
    const outer = this.line;
    const isInHead = parent.type.startsWith('For') && 'body' in parent && parent.body !== node;
    const isPart = isInHead || parent.type === 'LabeledStatement';
    if (!isInHead) this.line = firstLine(node);
    const isGoal = this.isChanged && !isPart;
    const isBare = !/^(BlockStatement|SwitchCase|StaticBlock)$/.test(parent.type);
    if (isGoal) this.insertions.push([startOf(node), `${isBare ? '{' : ';'}__cov_h().reach(${this.addGoals(1)});`]);
    // Nothing here sees what such a statement does, so this goal is never met.
    if (isGoal && actsElsewhere(node, this.outermost?.locals)) this.addGoals(1);
    if (node.type === 'ReturnStatement' && node.argument && this.isWatched) {
      this.wrap(node.argument, node, ' __cov_h().returned(__cov_k,(', '))');
    } else this.visitChildren(node);
    if (isGoal && isBare) this.insertions.push([endOf(node), '}']);
    this.line = outer;
  }

  private visitFunction(node: FunctionNode): void {
    const { body } = node;
    const outer = { line: this.line, outermost: this.outermost, isWatched: this.isWatched };
    // The first function in a span is the one that is meant, and the others lie inside it.
    const [watch] =
      [...this.unseen].find(([, span]) => span.startLine <= firstLine(node) && firstLine(node) <= span.endLine) ?? [];
    if (watch !== undefined) this.unseen.delete(watch);
    // An instance does not exist before its constructor's `super`. Its methods show what the constructor did.
    this.isWatched = watch !== undefined && !('kind' in node && node.kind === 'constructor');
    const all = this.isWatched || !this.outermost ? descendants(node) : [];
    const locals = new Set(
      all
        .flatMap((each): Node[] => (isFunction(each) ? each.params : each.type === 'VariableDeclaration' ? [each] : []))
        .flatMap(namesBoundBy),
    );
    this.outermost ??= { locals };
    const opening = this.isWatched ? this.openingOf(node, watch ?? 0, all, locals) : '';
    const closing = '}catch(__cov_e){__cov_k?.raise(__cov_e);throw __cov_e}finally{__cov_k?.leave()}';
    if (body.type === 'BlockStatement') {
      const directive = body.directives.at(-1);
      if (opening) this.insertions.push([directive ? endOf(directive) : startOf(body) + 1, opening]);
      const { traced } = this.recording;
      if (opening && traced) {
        const tracer = new StepTracer(this.text, traced, new Set([...locals, 'this']));
        tracer.visit(body);
        this.insertions.push([directive ? endOf(directive) : startOf(body) + 1, stepper], ...tracer.insertions);
      } else this.visitChildren(body);
      if (opening) this.insertions.push([endOf(body) - 1, closing]);
    } else {
      if (!outer.outermost) this.line = firstLine(body);
      const reach = this.isChanged ? `__cov_h().reach(${this.addGoals(1)}),` : '';
      if (opening) this.wrap(body, node, `{${opening}return __cov_h().returned(__cov_k,(${reach}`, `))${closing}}`);
      else this.wrap(body, node, `(${reach}`, ')');
    }
    Object.assign(this, outer);
  }

  private openingOf(node: FunctionNode, watch: number, all: Node[], locals: Set<string>): string {
    const names = node.params.flatMap(namesBoundBy);
    const hasThis = all.some(({ type }) => type === 'ThisExpression') || node.type.startsWith('Class');
    const mentioned = new Set(all.flatMap((each) => (each.type === 'Identifier' ? each.name : [])));
    // A compiler takes a name that stands for a type, or for a constant enum, out of the module. Reading it then throws.
    const variables = this.moduleNames.filter(
      (name) => mentioned.has(name) && !locals.has(name) && isUsedAsValue(name, all),
    );
    const inputs = hasThis ? ['this', ...names] : names;
    const given = `${watch},${JSON.stringify(inputs)},[${inputs}],{${variables.map((name) => `${name}:()=>${name}`)}}`;
    return `;const __cov_k=__cov_h().call(${given});if(__cov_k)[${hasThis ? ',' : ''}${names}]=__cov_k.inputs;try{`;
  }

  private wrap(node: Node, parent: Node, before: string, after: string): void {
    this.insertions.push([startOf(node), before]);
    this.visit(node, parent);
    this.insertions.push([endOf(node), after]);
  }
}

const isUsedAsValue = (name: string, all: Node[]) =>
  all.some(
    (node) =>
      /(Expression|Statement|Declarator)$/.test(node.type) &&
      childrenOf(node).some((child) => child.type === 'Identifier' && child.name === name),
  );

/** It is there for an effect on something that the function was not given, or it sets a field that cannot be seen. */
function actsElsewhere(statement: Node, locals = new Set<string>()): boolean {
  if (statement.type !== 'ExpressionStatement') return false;
  let root: Node = statement.expression;
  for (let [first] = childrenOf(root); first; [first] = childrenOf(root)) root = first;
  const isOwn = root.type === 'ThisExpression' || (root.type === 'Identifier' && locals.has(root.name));
  return !isOwn || descendants(statement).some(({ type }) => type === 'PrivateName');
}
