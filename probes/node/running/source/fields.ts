import { endOf, isClass, isField, isFunction, isMember, keyOf, type Node, parentOf, startOf, walk } from './ast';
import { ownName } from './names';
import type { Source } from './parse';

interface Declared {
  isPrivate: boolean;
  /** Its type and first value, as written. */
  form: string;
}

const plainName = (name: string) => name.replace(/^[#_]+/, '');

function fieldsIn({ tree, text }: Source): Map<string, Declared> {
  const fields = new Map<string, Declared>();
  const spelled = (node: Node | null | undefined) =>
    node ? text.slice(startOf(node), endOf(node)).replace(/[\s'"]/g, '') : '';
  const add = (name: string | undefined, node: Node, value?: Node | null) => {
    if (name === undefined || isFunction(value)) return;
    const known = fields.get(name);
    const isPrivate =
      known?.isPrivate || /^[#_]/.test(name) || ('accessibility' in node && node.accessibility === 'private');
    fields.set(name, { isPrivate, form: known?.form || kindOf(value, spelled) });
  };
  walk(tree, (node) => {
    if (isField(node)) add(keyOf(node), node, node.value);
    if (node.type === 'TSParameterProperty') add(spelled(node.parameter).split(/[:=?]/)[0], node);
    const isAssigned =
      node.type === 'AssignmentExpression' && isMember(node.left) && node.left.object.type === 'ThisExpression';
    if (isAssigned) add(keyOf(node.left), node, isInConstructor(node) ? node.right : undefined);
  });
  return fields;
}

/** Only what says how the field is represented: a literal, or the class that it is made of. */
function kindOf(value: Node | null | undefined, spelled: (node: Node) => string): string {
  if (value?.type === 'NewExpression') return spelled(value.callee);
  if (value?.type === 'ArrayExpression' || value?.type === 'ObjectExpression') return value.type;
  return value && /^(String|Numeric|Boolean|Null)Literal$/.test(value.type) ? value.type : '';
}

function isInConstructor(node: Node): boolean {
  let owner = parentOf(node);
  while (owner && !isFunction(owner) && !isClass(owner)) owner = parentOf(owner);
  return owner !== undefined && /^(constructor$|[A-Z]\w*$)/.test(ownName(owner) ?? '');
}

/** How the fields of the file's classes correspond in two versions. A private field is its own version's business. */
export class Fields {
  private readonly versions: Map<string, Declared>[];
  private readonly renamed = new Map<string, string>();

  /** For each version, the imported files that were edited too, and then the file itself. */
  constructor(sources: Source[][]) {
    this.versions =
      sources.length > 1 ? sources.map((files) => new Map(files.flatMap((each) => [...fieldsIn(each)]))) : [];
    const [gone = [], come = []] = this.versions.map((own, side) =>
      [...own].filter(([name]) => !this.versions[1 - side]?.has(name)),
    );
    for (const [name, { isPrivate }] of come) {
      const [earlier] = gone.find(([other, field]) => plainName(other) === plainName(name) && field.isPrivate) ?? [];
      if (earlier && isPrivate) this.renamed.set(name, earlier);
    }
    const left = [gone, come].map((all) =>
      all.filter(([name, { isPrivate }]) => isPrivate && ![...this.renamed].flat().includes(name)),
    );
    const [lost = [], gained = []] = left;
    if (lost.length !== gained.length) return;
    for (const [at, [name, { form }]] of gained.entries()) {
      const [earlier, field] = lost[at] ?? [];
      if (earlier && field?.form === form) this.renamed.set(name, earlier);
    }
  }

  /** Its name in the first version. */
  nameOf(name: string): string {
    return this.renamed.get(name) ?? name;
  }

  /** A private field that only one version has. */
  isOneSided(name: string): boolean {
    const found = this.counterparts(name);
    return found.length === 1 && found[0]?.isPrivate === true;
  }

  /** No one invented value would suit both versions, so each keeps the value that its constructor gives it. */
  differs(name: string): boolean {
    const [old, now] = this.counterparts(name);
    return old !== undefined && (!now || (old.form !== now.form && old.form !== '' && now.form !== ''));
  }

  private counterparts(name: string): Declared[] {
    const earlier = this.nameOf(name);
    const later = [...this.renamed].find(([, each]) => each === earlier)?.[0] ?? name;
    return [this.versions[0]?.get(earlier), this.versions[1]?.get(later)].flatMap((each) => each ?? []);
  }
}
