import { firstLine, lastLine, type SyntaxNode } from '../../syntax/grammar';
import { type Assignment, type Constant, type Flow, type Routine, rootOf, type Site, type Term } from './flow';
import type { FlowRules } from './flow-rules';
import { childrenOf, fieldsOf, isAugmented, placeOf, readPattern, readTerm } from './read-terms';

export function readFlow(root: SyntaxNode, rules: FlowRules): Flow {
  // The keywords `function` and `lambda` have the types of what they open.
  const functions = root.descendantsOfType([...rules.functions]).filter(({ isNamed }) => isNamed);
  return { routines: functions.flatMap((node) => readRoutine(node, rules) ?? []), constants: constantsIn(root, rules) };
}

function constantsIn(node: SyntaxNode, rules: FlowRules, owner?: string): Constant[] {
  if (rules.functions.has(node.type)) return [];
  const [target, value] = fieldsOf(node, rules.assignments[node.type]);
  if (!target || !value || rules.loops.has(node.type)) {
    const inner = rules.classes.has(node.type) ? node.childForFieldName('name')?.text : owner;
    return childrenOf(node).flatMap((child) => constantsIn(child, rules, inner));
  }
  if (rules.functions.has(value.type)) return [];
  const [startLine, endLine] = [firstLine(node), lastLine(node)];
  return [{ name: target.text, owner, startLine, endLine, value: readTerm(value, rules) }];
}

function readRoutine(node: SyntaxNode, rules: FlowRules): Routine | undefined {
  const body = node.childForFieldName('body');
  if (!body) return undefined;
  const outer = node.parent?.type === 'decorated_definition' ? node.parent : node;
  const owner = outer.parent?.parent;
  const className = owner && rules.classes.has(owner.type) ? (owner.childForFieldName('name')?.text ?? '') : undefined;
  const [declared] = fieldsOf(node, ['name']);
  const holder = node.parent && fieldsOf(node.parent, ['name', 'key', 'left']).find(Boolean);
  const name = (declared ?? (holder?.equals(node) ? undefined : holder))?.text.replace(/.*\./s, '') ?? '';
  const isConstructor = className !== undefined && name === (rules.constructorName ?? className);

  const list = node.childForFieldName('parameters') ?? node.childForFieldName('parameter');
  const written = list && rules.names.has(list.type) ? [list] : childrenOf(list);
  const bindings = written.map((each) => readPattern(each, rules, [])).filter((each) => each.length > 0);
  const takesSelf =
    !rules.self && className !== undefined && !/@staticmethod\b/.test(outer.text.split('def ')[0] ?? '');
  const self = rules.self ?? (takesSelf ? bindings.shift()?.[0]?.target.text : undefined);
  const parameters = bindings.flatMap((each, position) =>
    each.map(({ target, path, fallback }) => ({ name: target.text, position, path, fallback })),
  );
  const reader = new SiteReader(rules);
  if (rules.statement.test(body.type)) reader.visit(body, []);
  else reader.add(body, [body], []).results.push(readTerm(body, rules));
  return {
    name: isConstructor ? className : name,
    isLambda: rules.lambdas.has(node.type),
    isConstructor,
    startLine: firstLine(outer),
    endLine: lastLine(node),
    body: { line: firstLine(body), column: body.startPosition.column },
    self,
    parameters,
    locals: new Set([...parameters.map((each) => each.name), ...reader.locals()]),
    sites: reader.sites,
  };
}

class SiteReader {
  readonly sites: Site[] = [];
  private readonly declared = new Set<string>();
  private readonly outer = new Set<string>();

  constructor(private readonly rules: FlowRules) {}

  locals(): string[] {
    return [...this.declared].filter((name) => !this.outer.has(name));
  }

  /** `above` holds the headers around the statement, the innermost last. */
  visit(node: SyntaxNode, above: Site[]): void {
    const { rules } = this;
    if (rules.functions.has(node.type) || rules.classes.has(node.type)) return;
    if (rules.outerNames?.has(node.type)) for (const { text } of childrenOf(node)) this.outer.add(text);
    const isLoop = rules.loops.has(node.type);
    const afterHead = node.childForFieldName('body')?.startIndex ?? 0;
    const isBody = (child: SyntaxNode) =>
      rules.functions.has(child.type) ||
      rules.classes.has(child.type) ||
      (rules.branches.has(child.type) && /block|body/.test(node.type)) ||
      (rules.statement.test(child.type) && !(isLoop && child.startIndex < afterHead));
    const children = childrenOf(node);
    const isResult = rules.results.has(node.type);
    const heads = children.filter((child) => isResult || !isBody(child));
    const jumps = rules.jumps.has(node.type);
    let inside = above;
    if (heads.length > 0 || jumps) {
      const site = this.add(node, heads, above);
      site.opensBlock ||= heads.length < children.length;
      if (isLoop || rules.branches.has(node.type)) {
        const then = node.childForFieldName('consequence');
        const [, items] = fieldsOf(node, rules.assignments[node.type]);
        site.header ??= { isLoop, tests: [], endLine: lastLine(node), mayWrite: new Set(), mayLeave: false };
        site.header.tests.push(...(items ? [items] : heads).map((each) => readTerm(each, rules)));
        if (then) site.header.guarded ??= { startLine: firstLine(then), endLine: lastLine(then) };
        inside = above.includes(site) ? above : [...above, site];
      }
    }
    for (const { header } of jumps ? above.toReversed() : []) {
      if (header) header.mayLeave = true;
      if (header?.isLoop && /^(break|continue)/.test(node.type)) break;
    }
    for (const child of children) if (!heads.includes(child)) this.visit(child, inside);
  }

  add(node: SyntaxNode, heads: SyntaxNode[], above: Site[]): Site {
    const { rules } = this;
    const startLine = firstLine(node.type === 'do_statement' ? (heads[0] ?? node) : node);
    const endLine = lastLine(heads.at(-1) ?? node);
    const last = this.sites.at(-1);
    const shared = last && last.startLine <= startLine && startLine <= last.endLine ? last : undefined;
    const site = shared ?? { startLine, endLine, terms: [], assignments: [], results: [], within: above.at(-1) };
    if (!shared) this.sites.push(site);
    site.endLine = Math.max(site.endLine, endLine);
    const terms = heads.map((head) => readTerm(head, rules));
    site.terms.push(...terms);

    const isPlain = !shared && heads.length === childrenOf(node).length;
    const own = [node, ...heads.flatMap((head) => this.nodesIn(head))];
    for (const each of new Set(own)) {
      const [result] = rules.results.has(each.type) ? childrenOf(each) : [];
      if (result) site.results.push(readTerm(result, rules));
      site.assignments.push(...this.assignmentsOf(each, isPlain && heads.includes(each)));
    }
    const receivers = terms.flatMap((term) => (term.kind === 'call' && isPlain && term.receiver) || []);
    for (const target of [...site.assignments.map((each) => each.target), ...receivers]) {
      for (const { header } of above) header?.mayWrite.add(target.text).add(rootOf(target) ?? '');
    }
    return site;
  }

  private nodesIn(node: SyntaxNode): SyntaxNode[] {
    if (this.rules.functions.has(node.type) || this.rules.classes.has(node.type)) return [];
    return [node, ...childrenOf(node).flatMap((child) => this.nodesIn(child))];
  }

  private assignmentsOf(node: SyntaxNode, isCertain: boolean): Assignment[] {
    const { rules } = this;
    const isStep = node.type === 'update_expression';
    const [target, given] = isStep ? childrenOf(node) : fieldsOf(node, rules.assignments[node.type]);
    if (!target) return [];
    const isWhole = !rules.loops.has(node.type) && node.type !== 'as_pattern';
    const bindings = readPattern(target, rules, isWhole ? [] : undefined);
    for (const { target } of rules.declarations.has(node.type) ? bindings : []) this.declared.add(target.text);
    const source = isStep || isAugmented(node) ? node : node.type === 'as_pattern' ? childrenOf(node)[0] : given;
    const { text, line } = placeOf(node);
    const value: Term = source ? readTerm(source, rules) : { text, line, kind: 'literal' };
    return bindings.map(({ target, path }) => ({ target, value, path, isCertain }));
  }
}
