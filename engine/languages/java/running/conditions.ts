import type { SyntaxNode } from '../../../syntax/grammar';
import type { Asserts } from '../../running';
import { gistOf } from '../build/compile-problem';
import type { CompileError } from '../build/compiler';
import { headerLine } from '../syntax/definitions';
import { dottedName, field, hasModifier, isMethod, type Member, membersOf, nameOf } from '../syntax/pieces';
import { parametersOf } from '../syntax/variables';

/** A condition as a method beside the one that it is about, so that it means just what it would mean there. */
interface ConditionMethod {
  method: string;
  asserts: Asserts;
  /** The `target` is a constructor that a record has without declaring it. */
  moment: 'before' | 'kept' | 'after' | 'target';
  source: string;
  /** The end of its class's body. */
  at: number;
  /** Why it does not compile. It is then left out. */
  error?: string;
}

/** The conditions of a file's methods. */
export class ConditionMethods {
  private readonly methods: ConditionMethod[];

  constructor(
    root: SyntaxNode,
    private readonly original: string,
    all: Asserts[],
  ) {
    const members = membersOf(root);
    this.methods = all.flatMap((asserts, number): ConditionMethod[] => {
      const declared = members.find(
        (each) => isMethod(each) && dottedName(each) === asserts.function && headerLine(each.node) === asserts.line,
      );
      const record = members.find(
        (each) =>
          each.node.type === 'record_declaration' && `${dottedName(each)}.${nameOf(each.node)}` === asserts.function,
      );
      const member = declared ?? (record && { node: record.node, owners: [...record.owners, record.node] });
      if (!member) return [];
      const at = (field(member.owners.at(-1), 'body')?.endIndex ?? 1) - 1;
      const conditions = (['before', 'kept', 'after'] as const).flatMap((moment) =>
        (moment === 'kept' ? asserts.kept.map(({ value }) => value) : asserts[moment]).map((condition, index) => {
          const method = `${moment}$${number}$${index}`;
          return {
            method,
            asserts,
            moment,
            at,
            source: `${headerOf(member, method, asserts, moment)} { return ${condition}; }`,
          };
        }),
      );
      const source = `public ${nameOf(member.node)} { /* ${number} */ }`;
      return declared ? conditions : [...conditions, { method: '', asserts, moment: 'target', at, source }];
    });
  }

  /** The file with those that may compile, each on a line of its own. What lies before them keeps its lines. */
  get text(): string {
    const kept = this.methods.filter(({ error }) => !error);
    const ends = [...new Set(kept.map(({ at }) => at))].sort((a, b) => b - a);
    return ends.reduce((text, end) => {
      const added = kept.filter(({ at }) => at === end).map(({ source }) => `\n${source.replace(/\s*\n\s*/g, ' ')}`);
      // An enum's constants may have no semicolon after them.
      return `${text.slice(0, end)};${added.join('')}\n${text.slice(end)}`;
    }, this.original);
  }

  /** The line of a function's header in `text`. */
  lineOf(wanted: Asserts): number {
    const added = this.methodsOf(wanted).find(({ moment }) => moment === 'target');
    if (added) return this.text.split('\n').indexOf(added.source) + 1;
    const { line } = wanted;
    const start = this.original.split('\n', line - 1).join('\n').length;
    const earlier = this.methods.filter(({ at, error }) => !error && at < start);
    return line + earlier.length + new Set(earlier.map(({ at }) => at)).size;
  }

  /** Leaves out those that a compilation of `text` refused. False if it refused none. */
  drop(errors: CompileError[]): boolean {
    const lines = this.text.split('\n');
    const refused = errors.flatMap((error) => {
      const own = this.methods.find(({ method }) => method && lines[error.line - 1]?.includes(` ${method}(`));
      return own ? [{ own, error }] : [];
    });
    for (const { own, error } of refused) own.error ??= gistOf(error);
    return refused.length > 0;
  }

  /** What probes/java/running/Assertions.java reads. */
  describe(asserts: Asserts): object {
    const own = this.methodsOf(asserts);
    const at = (wanted: string) =>
      own.filter(({ moment }) => moment === wanted).map(({ method, error }) => ({ method, error }));
    return { before: at('before'), kept: at('kept'), after: at('after') };
  }

  private methodsOf({ function: name, line }: Asserts): ConditionMethod[] {
    return this.methods.filter(({ asserts }) => asserts.function === name && asserts.line === line);
  }
}

function headerOf(member: Member, method: string, { variables, result, kept }: Asserts, moment: string): string {
  const { node, owners } = member;
  const owner = owners.at(-1);
  const isConstructor = node.type !== 'method_declaration';
  const declared = (each: SyntaxNode | undefined) => field(each, 'type_parameters')?.namedChildren ?? [];
  const generics = [...new Set([...(isConstructor ? declared(owner) : []), ...declared(node)].map(({ text }) => text))];
  const own = declared(owner).map((each) => each.namedChildren.find(({ type }) => type === 'type_identifier')?.text);
  const resultType = isConstructor
    ? nameOf(owner) + (own.length > 0 ? `<${own.join(', ')}>` : '')
    : `${field(node, 'type')?.text}${field(node, 'dimensions')?.text ?? ''}`;
  const parameters = [
    ...parametersOf(member).map(({ type, name }, at) => `${type} ${variables[at] ?? name}`),
    ...(moment === 'after' ? kept.map(({ name }) => `String ${name}`) : []),
    ...(moment === 'after' && resultType !== 'void' ? [`${resultType} ${result}`] : []),
  ];
  const isStatic = isConstructor || hasModifier(node, 'static');
  const modifiers =
    owner?.type === 'interface_declaration' ? (isStatic ? 'static' : 'default') : `private${isStatic ? ' static' : ''}`;
  const returned = moment === 'kept' ? 'String' : 'boolean';
  const header = `${modifiers} ${generics.length > 0 ? `<${generics.join(', ')}> ` : ''}${returned} ${method}`;
  return `${header}(${parameters.join(', ')}) throws Throwable`;
}
