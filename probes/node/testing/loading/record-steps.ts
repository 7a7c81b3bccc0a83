import { hooks } from './instrument';
import {
  childrenOf,
  endOf,
  type FunctionNode,
  firstLine,
  isFunction,
  isSuperCall,
  type Node,
  namesBoundBy,
  parseSource,
  runsNothing,
  startOf,
  withInsertions,
} from './syntax';

const holdsNoValue =
  /^(TS(?!As|Satisfies|NonNull|TypeAssertion|ParameterProperty)|.*TypeAnnotation$|TypeParameter|PrivateName|MetaProperty)/;
/** Compilers and runners look for these by name, or they mean something else inside an arrow function. */
const reservedNames = /^(arguments|undefined|eval|require|module|exports|__proto__|jest|vi|expect)$/;
const isStatement = ({ type }: Node) => /Statement$|^(SwitchCase|CatchClause|VariableDeclaration)$/.test(type);

/** Has every statement in a function tell `Steps` that it starts, and how to read the variables that it names. */
export function recordSteps(text: string, path: string): string | undefined {
  const program = parseSource(text, path);
  if (!program) return undefined;
  const writer = new StepWriter(JSON.stringify(path));
  writer.visit(program, false);
  return withInsertions(text, writer.insertions);
}

class StepWriter {
  readonly insertions: [number, string][] = [];

  constructor(private readonly file: string) {}

  visit(node: Node, isInFunction: boolean): void {
    if (isFunction(node)) this.visitFunction(node);
    else if (!isInFunction || node.type === 'ClassBody') for (const child of childrenOf(node)) this.visit(child, false);
    else if (node.type === 'ReturnStatement' && node.argument) this.wrap(node.argument, ' __cov_r=(0,', ')');
    else if (node.type === 'YieldExpression' && node.argument) {
      this.wrap(node.argument, ' (__cov_r=(0,', '),__cov_f?.pause(__cov_r),__cov_r)');
    } else for (const child of childrenOf(node)) this.visitChild(child, node);
  }

  private visitChild(child: Node, parent: Node): void {
    const isListed = parent.type === 'BlockStatement' || (parent.type === 'SwitchCase' && child !== parent.test);
    const isLoop = /^(For(In|Of)?|(Do)?While)Statement$/.test(parent.type);
    const isBody = isLoop && 'body' in parent && parent.body === child;
    if (isListed) {
      if (!runsNothing.test(child.type)) this.insertions.push([startOf(child), `${mark(child)};`]);
      this.visit(child, true);
    } else if (isBody || (parent.type === 'IfStatement' && child !== parent.test)) {
      // By the time that the body starts, the variables of its turn have their values.
      const bound = 'left' in parent ? namesBoundBy(parent.left) : undefined;
      const turn = bound ? `${mark(parent, firstLine(parent), bound)};` : '';
      this.wrap(child, `{${turn}${child.type === 'BlockStatement' ? '' : `${mark(child)};`}`, '}');
    } else if (
      isLoop &&
      ((parent as { test?: Node }).test === child || (parent as { update?: Node }).update === child)
    ) {
      const line = firstLine(parent.type === 'DoWhileStatement' ? child : parent);
      this.wrap(child, `(${mark(parent, line)},`, ')');
    } else this.visit(child, true);
  }

  private visitFunction(node: FunctionNode): void {
    const { body } = node;
    for (const child of childrenOf(node)) if (child !== body) this.visit(child, false);
    const self = node.type.endsWith('Method') || (node.type !== 'ArrowFunctionExpression' && usesThis(body));
    const given = readers([...(self ? ['this'] : []), ...node.params.flatMap(namesBoundBy)]);
    const place = `${this.file},${firstLine(body)},${body.loc?.start.column}`;
    const opening = `;let __cov_r;const __cov_f=${hooks}.step(${place},${given});`;
    const closing = '}catch(__cov_e){__cov_f?.raise();throw __cov_e}finally{__cov_f?.leave(__cov_r)}';
    if (body.type !== 'BlockStatement') {
      this.wrap(body, `{${opening}try{${mark(body)};return __cov_r=(0,`, `)${closing}}`);
      return;
    }
    const directive = body.directives.at(-1);
    const top = directive ? endOf(directive) : startOf(body) + 1;
    // Compilers put a class's fields after its `super()`, and look for that at the top level.
    const superCall = body.body.find(isSuperCall);
    this.insertions.push([top, opening], [superCall ? endOf(superCall) : top, ';try{']);
    for (const statement of body.body) this.visitChild(statement, body);
    this.insertions.push([endOf(body) - 1, closing]);
  }

  private wrap(node: Node, before: string, after: string): void {
    this.insertions.push([startOf(node), before]);
    this.visit(node, true);
    this.insertions.push([endOf(node), after]);
  }
}

const usesThis = (node: Node): boolean => node.type === 'ThisExpression' || childrenOf(node).some(usesThis);

/** A variable is read through a function, since it may have no value yet. */
const readers = (names: string[]) =>
  `{${[...new Set(names)].flatMap((name) => (reservedNames.test(name) ? [] : `${name}:()=>${name}`))}}`;

function mark(node: Node, line = firstLine(node), later?: string[]): string {
  const statement = node.type === 'LabeledStatement' ? node.body : node;
  return `__cov_f?.at(${line},${readers(namesIn(statement))}${later ? `,${JSON.stringify(later)}` : ''})`;
}

/** The variables in a statement's own text, less its blocks and functions. */
function namesIn(node: Node): string[] {
  if (node.type === 'Identifier') return [node.name];
  if (node.type === 'ThisExpression') return ['this'];
  if (isFunction(node) || /^(Class|Break|Continue)/.test(node.type) || holdsNoValue.test(node.type)) return [];
  const isLabelled = 'computed' in node && !node.computed;
  const label = isLabelled ? ('property' in node ? node.property : 'key' in node ? node.key : undefined) : undefined;
  const isInHead = (child: Node) => node.type.startsWith('For') && 'body' in node && node.body !== child;
  return childrenOf(node)
    .filter((child) => child !== label && (!isStatement(child) || isInHead(child)))
    .flatMap(namesIn);
}
