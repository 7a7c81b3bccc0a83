import {
  ancestorsOf,
  awaits,
  bare,
  boundIn,
  declaredBy,
  dottedName,
  holds,
  isCall,
  isClass,
  isErased,
  isFunction,
  isMember,
  type Node,
  parentOf,
  rootName,
  unexported,
  walk,
  wordsIn,
} from './ast';
import { statementsOf } from './selection';

export interface Import {
  from: string;
  /** `*` for the whole module. */
  name: string;
}

const extenders = /^(Object\.(assign|define\w+|setPrototypeOf|freeze)|(util\.)?inherits)$/;

/**
 * The statements around a piece of code that can give its free names their values. Each is run only when one of its
 * names is first read, together with the later statements that fill that value in.
 */
export class Units {
  readonly byName = new Map<string, Node[]>();
  readonly imports = new Map<string, Import>();
  /** Where each name is declared, also if its value has to be invented. */
  readonly declarations = new Map<string, Node>();
  /** The variables that some function assigns, and that may therefore hold anything by now. */
  readonly reassigned = new Set<string>();

  /** `anchor` is the code in question. The `excluded` statements run by themselves. */
  constructor(root: Node, anchor: Node | undefined, excluded: Node[]) {
    const levels = anchor ? ancestorsOf(anchor).reverse() : [root];
    let isLocal = false;
    for (const level of levels) {
      if (isFunction(level)) isLocal ||= !isModuleWrapper(level);
      for (const id of ownBindings(level)) this.hide(id.name, id);
      const statements = statementsOf(level) ?? [];
      this.addLevel(statements, excluded, isLocal);
    }
    walk(root, (node) => {
      const target = assignedBy(node);
      if (target?.type === 'Identifier' && ancestorsOf(node).some((each) => isFunction(each) && !isModuleWrapper(each)))
        this.reassigned.add(target.name);
    });
  }

  /** The statements that these need, however indirectly, and all the names in any of them. */
  neededBy(nodes: Node[]): { statements: Node[]; words: Set<string> } {
    const words = new Set<string>();
    const statements = new Set<Node>();
    for (const node of nodes) wordsIn(node, words);
    for (const word of words) {
      for (const statement of this.byName.get(word) ?? []) {
        if (!statements.has(statement)) wordsIn(statement, words);
        statements.add(statement);
      }
    }
    return { statements: [...statements], words };
  }

  private hide(name: string, declaration: Node): void {
    this.byName.delete(name);
    this.imports.delete(name);
    this.declarations.set(name, declaration);
  }

  private addLevel(statements: Node[], excluded: Node[], isLocal: boolean): void {
    const own = new Set<string>();
    for (const statement of statements) {
      const node = unexported(statement);
      this.addImports(node);
      const ids = node.type === 'VariableDeclaration' ? node.declarations.flatMap(({ id }) => boundIn(id)) : [];
      if (node.type === 'TSDeclareFunction' && node.id) this.declarations.set(node.id.name, node);
      for (const name of declaredBy(statement)) if (!own.has(name)) this.hide(name, node);
      for (const id of ids) this.declarations.set(id.name, id);
      if (excluded.includes(statement) || awaits(statement) || (isLocal && !isFixed(node))) continue;
      for (const name of declaredBy(statement)) {
        own.add(name);
        this.byName.set(name, [...(this.byName.get(name) ?? []), statement]);
      }
    }
    for (const statement of isLocal ? [] : statements) {
      if (excluded.includes(statement) || declaredBy(statement).length > 0 || awaits(statement)) continue;
      for (const name of filledBy(statement)) {
        if (name === 'exports' || name === 'module') this.byName.set(name, this.byName.get(name) ?? []);
        else if (!own.has(name)) continue;
        this.byName.get(name)?.push(statement);
      }
    }
  }

  private addImports(node: Node): void {
    if (node.type === 'TSImportEqualsDeclaration' && node.moduleReference.type === 'TSExternalModuleReference')
      this.imports.set(node.id.name, { from: node.moduleReference.expression.value, name: '*' });
    if (node.type !== 'ImportDeclaration') return;
    for (const each of node.specifiers) {
      const imported = each.type === 'ImportSpecifier' ? each.imported : undefined;
      const whole = each.type === 'ImportDefaultSpecifier' ? 'default' : '*';
      const name = imported ? (imported.type === 'Identifier' ? imported.name : imported.value) : whole;
      this.imports.set(each.local.name, { from: node.source.value, name });
    }
  }
}

/** A function that is called where it is written, at the top of a file, or that is handed to such a one. */
export function isModuleWrapper(node: Node): boolean {
  const [parent, ...rest] = ancestorsOf(node);
  const call = parent && isMember(parent) ? rest[0] : parent;
  if (!isCall(call) || rest.some((each) => isFunction(each) && !isModuleWrapper(each))) return false;
  return isFunction(isMember(call.callee) ? call.callee.object : call.callee) || dottedName(call.callee) === 'define';
}

function ownBindings(node: Node) {
  if (isFunction(node)) return node.params.flatMap(boundIn);
  if (node.type === 'CatchClause') return boundIn(node.param ?? null);
  const head = node.type === 'ForStatement' ? node.init : /^For/.test(node.type) && 'left' in node ? node.left : null;
  return head?.type === 'VariableDeclaration' ? head.declarations.flatMap(({ id }) => boundIn(id)) : [];
}

/** Inside a function, only these are sure to have the same value whenever the selection is reached. */
function isFixed(node: Node): boolean {
  if (node.type !== 'VariableDeclaration') return !isErased(node);
  const isConstant = (value: Node) => isFunction(value) || isClass(value) || /[^e]Literal$/.test(value.type);
  return node.kind === 'const' && node.declarations.every(({ init }) => init && isConstant(bare(init)));
}

const assignedBy = (node: Node): Node | undefined =>
  node.type === 'AssignmentExpression' ? node.left : node.type === 'UpdateExpression' ? node.argument : undefined;

/** The variables whose values a statement sets or adds to. */
function filledBy(statement: Node): Set<string> {
  const names = new Set<string>();
  const note = (node: Node): boolean => {
    let target = assignedBy(node);
    if (
      isCall(node) &&
      parentOf(node)?.type === 'ExpressionStatement' &&
      !/^(exports|module)\b/.test(dottedName(node.callee) ?? '')
    ) {
      const isExtending = extenders.test(dottedName(node.callee) ?? '');
      target = isExtending
        ? node.arguments[0]
        : isMember(node.callee) && dottedName(node.callee)
          ? node.callee
          : undefined;
      const [callback] = node.arguments;
      if (isFunction(callback) && /forEach$/.test(dottedName(node.callee) ?? 'forEach')) holds(callback.body, note);
    }
    const name = target && rootName(target);
    if (name) names.add(name);
    return false;
  };
  holds(statement, note);
  return names;
}
