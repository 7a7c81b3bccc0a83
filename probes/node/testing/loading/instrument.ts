import {
  childrenOf,
  endOf,
  type FunctionNode,
  firstLine,
  isFunction,
  isSuperCall,
  lastLine,
  lastOwnLine,
  type Node,
  namesBoundBy,
  parseSource,
  runsNothing,
  startOf,
  withInsertions,
} from './syntax';

/** Jest lets the factory of a mock use outside names that start like this. */
export const hooksName = '__cov_inquest';
// A function may be turned to text and run elsewhere, so it must do without the hooks.
export const hooks = `globalThis.${hooksName}?`;
const leavesBlock = /^(Return|Throw|Break|Continue)Statement$/;
const maxVariables = 20;

interface Watched {
  index: number;
  startLine: number;
  endLine: number;
}

/** Inside a function. `variables` are those with a value by now, and are known only where values are recorded. */
interface Place {
  variables?: string[];
  /** The body is an expression, so it has no `__cov_u` of its own. */
  bare?: boolean;
}

/**
 * Puts counters into a file before the project's own compiler sees it. No line moves, so the runner's source maps
 * still lead to the original lines. Undefined for text that does not parse.
 */
export function instrument(text: string, path: string, watched: Watched[]): string | undefined {
  const program = parseSource(text, path);
  if (!program) return undefined;
  const writer = new Writer(text, JSON.stringify(path), [...watched]);
  writer.visit(program, program, undefined);
  return withInsertions(text, writer.insertions);
}

class Writer {
  readonly insertions: [number, string][] = [];

  constructor(
    private readonly text: string,
    private readonly file: string,
    private readonly watched: Watched[],
  ) {}

  visit(node: Node, parent: Node, place: Place | undefined): void {
    if (isFunction(node)) this.visitFunction(node, parent);
    else if (!place || node.type === 'ClassBody') this.visitChildren(node, undefined);
    else if (node.type === 'BlockStatement') this.visitBlock(node.body, node, place);
    else if (node.type === 'SwitchCase') {
      if (node.test) this.visit(node.test, node, place);
      this.visitStatements(node.consequent, node, place);
    } else if (place.variables && node.type === 'ReturnStatement' && node.argument) {
      this.wrap(node.argument, node, place, ' __cov_r=(0,', ')');
    } else if (place.variables && node.type === 'YieldExpression' && node.argument && !node.delegate) {
      this.wrap(node.argument, node, place, ' (__cov_r=(0,', '),__cov_c?.pause(__cov_r),[__cov_r,__cov_r=void 0][0])');
    } else this.visitChildren(node, place);
  }

  private visitChildren(node: Node, place: Place | undefined): void {
    const branches = branchesOf(node);
    for (const child of childrenOf(node)) {
      const isBranch = branches.includes(child);
      const inner = place && (isBranch || node.type === 'CatchClause') ? withNames(place, boundInHead(node)) : place;
      if (inner && isBranch && child.type !== 'BlockStatement') {
        const opening = `{${take(startOf(child))};${mark(child, inner)}`;
        this.wrap(child, node, inner, opening, `${closingMark(child, inner)}}`);
      } else if (place && !place.bare && armsOf(node).includes(child)) {
        this.wrap(child, node, place, `(${take(startOf(child))},`, ')');
      } else this.visit(child, node, child.type === 'BlockStatement' ? inner : place);
    }
    if (place && node.type === 'IfStatement' && !node.alternate) {
      this.insertions.push([endOf(node), `else{${take(startOf(node) + 1)}}`]);
    }
  }

  private visitFunction(node: FunctionNode, parent: Node): void {
    const { body } = node;
    for (const child of childrenOf(node)) if (child !== body) this.visit(child, node, undefined);
    const line = firstLine(node);
    const call = parent.type === 'CallExpression' ? parent : node;
    const enter = `${hooks}.enter(${this.file},${line},${firstLine(call)},${lastLine(call)})`;
    // The first function in a span is the one that is meant, and the others lie inside it.
    const position = this.watched.findLastIndex(({ startLine, endLine }) => startLine <= line && line <= endLine);
    const [watch] = position < 0 ? [] : this.watched.splice(position, 1);
    const parameters = node.params.flatMap(namesBoundBy);
    const place = { variables: watch && parameters };
    const self = node.type.startsWith('Class') && 'kind' in node && node.kind !== 'constructor' ? ['this:this'] : [];
    const begin =
      watch && `let __cov_r;const __cov_c=${hooks}.call(${watch.index},${line},{${[...self, ...parameters]}});`;
    const opening = `;const __cov_u=${enter};${begin ?? ''}${surplusCheck(node, this.text)}`;
    const closing = '}catch(__cov_e){__cov_c?.raise(__cov_e);throw __cov_e}finally{__cov_c?.leave(__cov_r)}';

    if (body.type !== 'BlockStatement') {
      if (watch) this.wrap(body, node, place, `{${opening}try{${mark(body, place)}return __cov_r=(0,`, `)${closing}}`);
      else this.wrap(body, node, { bare: true }, `(${enter}.at(${firstLine(body)},${lastOwnLine(body)}),`, ')');
      return;
    }
    const directive = body.directives.at(-1);
    const top = directive ? endOf(directive) : startOf(body) + 1;
    this.insertions.push([top, opening]);
    // Compilers put a class's fields after its `super()`, and look for that at the top level.
    const superCall = body.body.find(isSuperCall);
    if (watch) this.insertions.push([superCall ? endOf(superCall) : top, ';try{']);
    this.visitBlock(body.body, body, place);
    if (watch) this.insertions.push([endOf(body) - 1, closing]);
  }

  private visitBlock(statements: Node[], block: Node, place: Place): void {
    const inner = this.visitStatements(statements, block, place);
    const last = statements.at(-1);
    // An empty loop needs a counter too, or it could not be stopped.
    this.insertions.push([endOf(block) - 1, last ? closingMark(last, inner) : mark(block, inner)]);
  }

  private visitStatements(statements: Node[], parent: Node, outer: Place): Place {
    // A name that the block declares has no value until then, whatever it meant outside.
    const declared = outer.variables && statements.flatMap(namesBoundBy);
    let place: Place = { variables: outer.variables?.filter((name) => !declared?.includes(name)) };
    for (const statement of statements) {
      if (!runsNothing.test(statement.type)) this.insertions.push([startOf(statement), mark(statement, place)]);
      this.visit(statement, parent, place);
      place = withNames(place, namesBoundBy(statement));
    }
    return place;
  }

  private wrap(node: Node, parent: Node, place: Place, before: string, after: string): void {
    this.insertions.push([startOf(node), before]);
    this.visit(node, parent, place);
    this.insertions.push([endOf(node), after]);
  }
}

const withNames = (place: Place, names: string[]): Place =>
  place.variables ? { variables: [...new Set([...place.variables, ...names])].slice(-maxVariables) } : place;

function mark(node: Node, { variables }: Place): string {
  const counter = `__cov_u?.at(${firstLine(node)},${lastOwnLine(node)});`;
  return variables ? `${counter}__cov_c?.at(${firstLine(node)},{${variables}});` : counter;
}

/** A branch that may have no line of its own is known by its offset. */
const take = (offset: number) => `__cov_u?.take(${offset})`;

const closingMark = (last: Node, { variables }: Place) =>
  variables && !leavesBlock.test(last.type) ? `;__cov_c?.note({${variables}});` : '';

/** Callbacks and overrides drop arguments on purpose. A constructor that does so is out of step with its caller. */
function surplusCheck(node: FunctionNode, text: string): string {
  if (node.type !== 'ClassMethod' || node.kind !== 'constructor') return '';
  const takesAll =
    node.params.at(-1)?.type === 'RestElement' || /\barguments\b/.test(text.slice(startOf(node), endOf(node)));
  return takesAll ? '' : `if(arguments[${node.params.length}]!==void 0)__cov_u?.drop();`;
}

function branchesOf(node: Node): (Node | null | undefined)[] {
  if (node.type === 'IfStatement') return [node.consequent, node.alternate];
  return /^(For(In|Of)?|(Do)?While)Statement$/.test(node.type) && 'body' in node ? [node.body as Node] : [];
}

function armsOf(node: Node): Node[] {
  if (node.type === 'ConditionalExpression') return [node.consequent, node.alternate];
  return node.type === 'LogicalExpression' ? [node.right] : [];
}

function boundInHead(node: Node): string[] {
  if (node.type === 'CatchClause') return namesBoundBy(node.param);
  const head = node.type === 'ForStatement' ? node.init : 'left' in node ? node.left : undefined;
  return head?.type === 'VariableDeclaration' ? namesBoundBy(head) : [];
}
