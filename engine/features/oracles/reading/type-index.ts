import type { ContractOutline, Contracts, DocumentedFunction, Member, TypeOutline } from '../../../languages/contracts';
import { isContainer, type ValueType } from '../../../languages/oracle-tree';
import { LimitError } from '../../../workspace/limits';
import { ProblemError } from '../../../workspace/problem-error';
import type { Workspace } from '../../../workspace/workspace';

/** A type's declaration. A standard type has no `file`. */
interface Declared {
  outline: TypeOutline;
  file?: ContractOutline;
}

const mostOutlinesKept = 400;
/** Type variables, and types of which a compiler knows no more that an assertion could use. */
const saysAll = /^(\p{Lu}|Date|unknown|object)$/u;
const mostReExports = 4;
const outlines = new Map<string, { text: string; outline: ContractOutline | LimitError }>();

/** Finds the types that files name, in the project or the standard library, with all that they inherit. */
export class TypeIndex {
  private readonly found = new Map<string, Declared | undefined>();
  private readonly ancestries = new Map<TypeOutline, Declared[]>();
  private readonly resolved = new Map<ValueType, ValueType>();
  private readonly declarations = new Map<ValueType, Declared[]>();
  private readonly members = new Map<Declared[], Member[]>();

  constructor(
    readonly contracts: Contracts,
    private readonly workspace: Workspace,
  ) {}

  outline(path: string): Promise<ContractOutline | undefined> {
    return this.outlineOrRefusal(path).then((read) => (read instanceof ProblemError ? undefined : read));
  }

  /** Outlines outlast the request, so that typing in one file does not parse its neighbours again. */
  async outlineOrRefusal(path: string): Promise<ContractOutline | ProblemError> {
    const text = this.workspace.read(path);
    if (text === undefined) return this.workspace.whyUnread(path);
    const kept = outlines.get(path);
    const refuse = (error: unknown) => {
      if (error instanceof LimitError) return error;
      throw error;
    };
    const entry =
      kept?.text === text ? kept : { text, outline: await this.contracts.outline(path, text).catch(refuse) };
    outlines.delete(path);
    outlines.set(path, entry);
    if (outlines.size > mostOutlinesKept) outlines.delete(outlines.keys().next().value ?? '');
    return entry.outline instanceof LimitError ? entry.outline.about(this.workspace.relative(path)) : entry.outline;
  }

  /** The type with what its declaration adds. Only a type that comes from here has members and ancestors. */
  async resolve(type: ValueType, from: ContractOutline): Promise<ValueType> {
    const known = this.resolved.get(type);
    if (known) return known;
    const declared = await this.find(type.name, from);
    const ancestry = declared ? await this.ancestryOf(declared, from) : [];
    const result = { ...type, declaredIn: declared?.file?.path };
    if (declared?.file) {
      const bases = ancestry.flatMap(({ outline }) => [outline.type, ...outline.supertypes]);
      const container = bases.find((each) => isContainer(each) && !this.isShadowed(each, ancestry));
      const { kind = 'object', element, key } = container ?? {};
      // The element's type is spelled for the declaring class, which is right only within it.
      const isOwn = declared.outline.type === type;
      Object.assign(result, { kind, element: isOwn ? element : undefined, key: isOwn ? key : undefined });
    } else if (type.element) result.element = await this.resolve(type.element, from);
    this.declarations.set(result, ancestry);
    this.resolved.set(type, result);
    return result;
  }

  /** The function with a compiler's types in the place of those of which its declaration says too little. */
  async withInferred(target: DocumentedFunction, from: ContractOutline): Promise<DocumentedFunction> {
    const isVague = (type: ValueType): boolean =>
      type.kind === 'object'
        ? this.ancestry(type).length === 0 && !saysAll.test(type.name)
        : isContainer(type) && type.element !== undefined && isVague(type.element);
    const { parameters, result } = target;
    const inferred =
      [result, ...parameters.map(({ type }) => type)].some(isVague) &&
      this.contracts.inferTypes?.(target, from.path, this.workspace);
    if (!inferred) return target;
    const better = async (type: ValueType, told = type) => {
      if (!isVague(type)) return type;
      return this.resolve(
        { ...told, name: told.name || type.name, text: type.text, optional: told.optional || type.optional },
        from,
      );
    };
    const typed = parameters.map(async (each, at) => ({
      ...each,
      type: await better(each.type, inferred.parameters[at]),
    }));
    return { ...target, parameters: await Promise.all(typed), result: await better(result, inferred.result) };
  }

  /** The type's own declaration, then its supertypes, nearest first. */
  ancestry(type: ValueType): Declared[] {
    return this.declarations.get(this.resolved.get(type) ?? type) ?? [];
  }

  /** Those that an assertion may use. */
  membersOf(type: ValueType): Member[] {
    if (type.fields) return type.fields;
    const ancestry = this.ancestry(type);
    const known = this.members.get(ancestry);
    if (known || ancestry.length === 0) return known ?? [];
    const byName = new Map<string, Member>();
    for (const member of ancestry.flatMap(({ outline }) => outline.members)) {
      const key = `${member.name}/${member.parameters?.length}`;
      const nearer = byName.get(key);
      byName.set(key, nearer ? { ...nearer, doc: nearer.doc || member.doc } : member);
    }
    const members = [...byName.values()].filter(({ isPure }) => isPure);
    this.members.set(ancestry, members);
    return members;
  }

  /** Makes the members of these members known too, for chains. */
  async resolveMembers(type: ValueType, wanted: (member: Member) => boolean): Promise<void> {
    for (const { outline, file } of this.ancestry(type)) {
      if (!file) continue;
      for (const member of outline.members) if (member.isPure && wanted(member)) await this.resolve(member.type, file);
    }
  }

  isSubtype(type: ValueType, other: ValueType): boolean {
    return this.ancestry(type).some(({ outline }) =>
      [outline.type, ...outline.supertypes].some(({ name }) => name === other.name),
    );
  }

  async find(name: string, from: ContractOutline): Promise<Declared | undefined> {
    if (!/^[\p{L}_$][\p{L}\p{N}_$]*$/u.test(name)) return undefined;
    const key = `${from.path}\0${name}`;
    if (!this.found.has(key)) {
      const own = /^\p{Ll}/u.test(name) ? undefined : await this.findInProject(name, from, mostReExports);
      const standard = own ? undefined : this.contracts.standardType(name, from);
      this.found.set(key, own ?? (standard && { outline: standard }));
    }
    return this.found.get(key);
  }

  private async findInProject(name: string, from: ContractOutline, hops: number): Promise<Declared | undefined> {
    const outline = from.types.find(({ type }) => type.name === name);
    if (outline) return { outline, file: from };
    if (hops === 0) return undefined;
    for (const place of this.contracts.locate(name, from, this.workspace)) {
      if (place.path === from.path || this.workspace.read(place.path) === undefined) continue;
      const file = this.workspace.owns(place.path) ? await this.outline(place.path) : undefined;
      const declared = file && (await this.findInProject(place.name, file, hops - 1));
      if (declared) return declared;
    }
    return undefined;
  }

  private async ancestryOf(declared: Declared, from: ContractOutline): Promise<Declared[]> {
    const known = this.ancestries.get(declared.outline);
    if (known) return known;
    const ancestry = [declared];
    for (const { outline, file } of ancestry) {
      for (const supertype of outline.supertypes) {
        const parent = await this.find(supertype.name, file ?? { ...from, path: '', imports: [], types: [] });
        if (parent && !ancestry.some((each) => each.outline === parent.outline)) ancestry.push(parent);
      }
    }
    this.ancestries.set(declared.outline, ancestry);
    return ancestry;
  }

  /** A project's own `Stack` or `Set` is no standard container. */
  private isShadowed(type: ValueType, ancestry: Declared[]): boolean {
    return ancestry.some(({ outline, file }) => file && outline.type !== type && outline.type.name === type.name);
  }
}
