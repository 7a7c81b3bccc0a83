import type { Difference } from '../../shared-structure/merging/align';
import type { Copy } from '../../shared-structure/merging/copy';
import type { Dialect } from '../../shared-structure/merging/dialect';
import { indentAt, insertion, lineEnd, listed, styleOf, type TextEdit } from '../../shared-structure/merging/layout';
import {
  allSame,
  ancestors,
  closest,
  descendants,
  hasWord,
  holds,
  namedIn,
  refuse,
} from '../../shared-structure/merging/nodes';
import { argumentsOf, inPlaceOf, type Plan, type Shared, sharedCode } from '../../shared-structure/merging/plan';
import type { Source, Variable } from '../../shared-structure/merging/source';
import { childAt, type PlainNode } from '../../shared-structure/plain-tree';
import { wordsIn } from '../../top-level';

const classBody = /^(class|interface|enum)_body$/;
const nowhere = { start: 0, end: 0 };

export const classOf = ({ holder }: Copy): PlainNode | undefined => closest(holder, classBody);
export const modifiersOf = (node: PlainNode | undefined): PlainNode | undefined =>
  node?.children.find(({ type }) => type === 'modifiers');
const styleIn = (copy: Copy) => styleOf(copy.source.text, copy.unit, 100, false);

export const writeMerge: Dialect['write'] = (plan) => {
  const { copies, callsHome, name, outputs } = plan;
  const [home] = copies;
  const staysInClass = allSame(copies.map(classOf));
  for (const copy of copies) refuseUnmovable(copy, plan, staysInClass);
  if (outputs.length > 1)
    refuse(
      `The block gives back ${outputs.map((each) => `\`${each.name}\``).join(' and ')}, and a method has one result.`,
    );
  const edits = new Map(copies.map(({ source }): [Source, TextEdit[]] => [source, []]));
  const body = staysInClass ? classOf(home) : ancestors(home.holder).findLast(({ type }) => classBody.test(type));
  const members = copies.flatMap(({ holder, source }) =>
    source === home.source ? [holder, ...ancestors(holder)] : [],
  );
  const last = members
    .filter((node) => node !== body && closest(node, classBody) === body && node.type !== 'enum_body_declarations')
    .sort((a, b) => a.start - b.start)
    .at(-1);
  if (!body || !last || last.type === 'enum_constant')
    refuse(`${home.original.name} is in no class that could take a new method.`);
  if (!callsHome) {
    const isStatic = !staysInClass || copies.some(({ holder }) => hasWord(modifiersOf(holder), 'static'));
    const modifiers = `${edits.size === 1 ? 'private ' : ''}${isStatic ? 'static ' : ''}`;
    const code = definition(plan, modifiers, indentAt(home.source.text, last.start), staysInClass);
    edits.get(home.source)?.push(insertion(lineEnd(home.source.text, last.end), `\n\n${code}`));
  }
  const owner = home.source.textOf(childAt(body.parent ?? body, 'name') ?? nowhere);
  for (const [at, copy] of copies.entries()) {
    const target =
      copy.source === home.source && holds(body, copy.span) && (staysInClass || !callsHome) ? name : `${owner}.${name}`;
    if (at > 0 || !callsHome) edits.get(copy.source)?.push(inPlaceOf(copy, call(plan, copy, at, target)));
  }
  return { name, edits: new Map([...edits].filter(([, each]) => each.length > 0)) };
};

function refuseUnmovable(copy: Copy, { differences }: Plan, staysInClass: boolean): void {
  const { source } = copy;
  const handedOver = differences.flatMap(({ places }) => places.flat());
  const nodes = copy.statements.flatMap((node) => descendants(node)).filter((node) => !handedOver.includes(node));
  const isInstanceMember = (leaf: PlainNode) => {
    const { isLocal, scope, declarations: [first] = [] } = source.variables.get(leaf) ?? {};
    const member = first && closest(first, /^(field|method)_declaration$/);
    return !isLocal && scope && !holds(copy.span, scope) && member && !hasWord(modifiersOf(member), 'static');
  };
  const bound = nodes.find(
    (node) =>
      node.type === 'explicit_constructor_invocation' ||
      (!staysInClass && (/^(this|super)$/.test(node.type) || isInstanceMember(node))),
  );
  if (bound)
    refuse(`${copy.at(bound)} uses \`${wordsIn(source.textOf(bound))[0]}\`, which ties the code to its class.`);
  if (closest(copy.statements[0] ?? copy.holder, source.dialect.callable) !== copy.holder)
    refuse(`The block of ${copy.original.name} is in a lambda, whose types are not written.`);
}

function definition(plan: Plan, modifiers: string, indent: string, staysInClass: boolean): string {
  const {
    copies,
    inputs,
    outputs: [output],
    scratch,
    differences,
    exits: [exits],
    name,
  } = plan;
  const [home] = copies;
  const inner = indent + home.unit;
  const isFinal = (parameter: string) =>
    /\(\s*final /.test(home.source.textOf(childAt(home.holder, 'parameters') ?? nowhere)) &&
    !inputs.some((each) => each.name === parameter && each.passages[0]?.isWritten);
  const declared = (type: string, name: string) => `${isFinal(name) ? 'final ' : ''}${type} ${name}`;
  const parameters = [
    ...inputs.map((each) => declared(typeOf(each, plan), each.name)),
    ...differences.map((each) => declared(typeOfDifference(each, plan), each.name)),
  ];
  const results = copies.map(resultOf);
  const returns = exits.leavesFunction && results.some((type) => type !== 'void');
  const plain = plan.earlyValue === undefined ? 'void' : 'boolean';
  const result = output ? typeOf(output, plan) : returns ? agreed(results, 'The result') : plain;
  const body = [
    ...scratch.map((each) => `${inner}${typeOf(each, plan)} ${each.name};`),
    sharedCode(plan, inner, (each) => each),
    ...(output ? [`${inner}return ${output.name};`] : []),
    ...(plan.earlyValue === undefined ? [] : [`${inner}return false;`]),
  ];
  const owners = [home.holder, ...(staysInClass && !modifiers.includes('static') ? [] : ancestors(home.holder))];
  const used = wordsIn([result, ...parameters, ...body].join(' '));
  const all = owners
    .flatMap((node) => namedIn(childAt(node, 'type_parameters')))
    .map((node) => (wordsIn(home.source.textOf(node))[0] ? home.source.textOf(node) : ''));
  const generics = all.filter(
    (each, at) =>
      used.includes(wordsIn(each)[0] ?? '') && all.findIndex((other) => wordsIn(other)[0] === wordsIn(each)[0]) === at,
  );
  // What only some of the callers declare, the shared code cannot throw.
  const [own = [], ...others] = copies.map(({ holder, source }) =>
    namedIn(holder.children.find(({ type }) => type === 'throws')).map((node) => source.textOf(node)),
  );
  const thrown = own.filter((type) => others.every((each) => each.includes(type)));
  const head = `${modifiers}${generics.length > 0 ? `<${generics.join(', ')}> ` : ''}${result} ${name}`;
  return [
    listed(indent, head, parameters, `${thrown.length > 0 ? ` throws ${thrown.join(', ')}` : ''} {`, styleIn(home)),
    ...body,
    `${indent}}`,
  ].join('\n');
}

const resultOf = ({ holder, source }: Copy): string => source.textOf(childAt(holder, 'type') ?? nowhere) || 'void';

function agreed(types: string[], what: string): string {
  if (!allSame(types)) refuse(`${what} has different types in the copies: ${[...new Set(types)].join(', ')}.`);
  return types[0] ?? '';
}

function writtenType({ name, declarations: [leaf] }: Variable, source: Source): string {
  const declaration = leaf?.parent?.type === 'variable_declarator' ? leaf.parent.parent : leaf?.parent;
  const node =
    declaration &&
    (childAt(declaration, 'type') ??
      childAt(declaration, 'right') ??
      namedIn(declaration).find(({ type }) => type !== 'modifiers'));
  const type = node && node !== leaf && declaration?.type !== 'inferred_parameters' ? source.textOf(node) : 'var';
  if (type === 'var' || type.includes('|'))
    refuse(
      `The type of \`${name}\` is not written as one type, and the new method needs it.`,
      'Write its type there, and ask again.',
    );
  return (
    type +
    (declaration?.type === 'spread_parameter'
      ? '[]'
      : source.textOf(childAt(leaf?.parent ?? source.root, 'dimensions') ?? nowhere))
  );
}

const typeOf = ({ name, variables }: Shared, { copies }: Plan): string =>
  agreed(
    variables.map((variable, at) => writtenType(variable, (copies[at] ?? copies[0]).source)),
    `\`${name}\``,
  );

function typeOfDifference({ places: [nodes = []], values }: Difference, { copies }: Plan): string {
  const types = nodes.map((node, at) => {
    const [{ source }, value = ''] = [copies[at] ?? copies[0], values[at]];
    if (node.type.endsWith('integer_literal')) return /l$/i.test(value) ? 'long' : 'int';
    if (node.type.endsWith('floating_point_literal')) return /f$/i.test(value) ? 'float' : 'double';
    const plain = { string_literal: 'String', character_literal: 'char', true: 'boolean', false: 'boolean' }[node.type];
    const field = source.variables.get(node);
    const isConstant = field?.declarations.some((each) =>
      hasWord(modifiersOf(closest(each, /^field_declaration$/)), 'final'),
    );
    if (plain || (field && isConstant)) return plain ?? (field ? writtenType(field, source) : '');
    const spelt = values.map((each) => `\`${each}\``).join(' and ');
    return refuse(`The copies differ in ${spelt}, whose type is not written here or whose value may change.`);
  });
  return agreed(types, `\`${values[0]}\``);
}

function call(plan: Plan, copy: Copy, at: number, target: string): string {
  const { leavesFunction, isLast } = plan.exits[at] ?? plan.exits[0];
  if (plan.earlyValue !== undefined) {
    const head = listed(copy.indent, `if (${target}`, argumentsOf(plan, at, '"'), ') {', styleIn(copy));
    return `${head}\n${copy.indent}${copy.unit}${`return ${plan.earlyValue}`.trimEnd()};\n${copy.indent}}`;
  }
  const [output] = plan.outputs;
  const passage = output?.passages[at];
  const result =
    output && passage?.goesOut
      ? `${passage.isDeclaredWithin ? `${typeOf(output, plan)} ` : ''}${output.variables[at]?.name} = `
      : '';
  const returns = leavesFunction && resultOf(copy) !== 'void';
  const line = listed(
    copy.indent,
    (returns ? 'return ' : result) + target,
    argumentsOf(plan, at, '"'),
    ';',
    styleIn(copy),
  );
  return leavesFunction && !returns && !isLast ? `${line}\n${copy.indent}return;` : line;
}
