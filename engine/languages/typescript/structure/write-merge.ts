import type { Project } from '../../merging';
import type { Difference } from '../../shared-structure/merging/align';
import type { Copy } from '../../shared-structure/merging/copy';
import type { Dialect } from '../../shared-structure/merging/dialect';
import {
  aboveComments,
  indentAt,
  insertion,
  lineEnd,
  listed,
  styleOf,
  type TextEdit,
} from '../../shared-structure/merging/layout';
import { placeAtTop } from '../../shared-structure/merging/modules';
import { allSame, closest, descendants, hasWord, holds, refuse } from '../../shared-structure/merging/nodes';
import { argumentsOf, inPlaceOf, type Plan, sharedCode } from '../../shared-structure/merging/plan';
import type { Source } from '../../shared-structure/merging/source';
import { childAt, type PlainNode } from '../../shared-structure/plain-tree';
import { isTypeScript } from './checked-types';
import { agreed, typeOfDifference, typeOfVariable, typeParametersFor } from './merged-types';
import { exporting, importing, isModule, ownerOfThis, ownWord, quoteOf, semicolonOf, usesThis } from './modules';

const isTyped = ({ source }: Copy): boolean => isTypeScript(source.path);
const styleIn = (copy: Copy) => styleOf(copy.source.text, copy.unit, 80, semicolonOf(copy.source) !== '');

const gapIn = ({ text }: Source): string => (/^\s*(async )?function \w+ \(/m.test(text) ? ' ' : '');

export const writeMerge: Dialect['write'] = (plan, project) => {
  const { copies, callsHome } = plan;
  const [home] = copies;
  const method = callsHome ? undefined : commonMethod(copies);
  for (const copy of copies) refuseUnmovable(copy, plan, method !== undefined);
  const edits = new Map(copies.map(({ source }): [Source, TextEdit[]] => [source, []]));
  const name = method && !isTyped(home) && !plan.isNameGiven ? `_${plan.name}` : plan.name;
  const own = edits.get(home.source) ?? [];
  const [isAsync, star] = [waits(plan), plan.exits[0].yields ? '*' : ''];
  if (method) {
    const head = `${isTyped(home) ? 'private ' : ''}${hasWord(method, 'static') ? 'static ' : ''}${isAsync ? 'async ' : ''}${star}${name}`;
    const code = definition(plan, head, indentAt(home.source.text, method.start), true, project);
    own.push(insertion(lineEnd(home.source.text, method.end), `\n\n${code}`));
  } else if (plan.nest) {
    const { text, tree } = home.source;
    const head = `${isAsync ? 'async ' : ''}function${star} ${name}${gapIn(home.source)}`;
    const code = definition(plan, head, indentAt(text, plan.nest.start), false, project);
    own.push(insertion(aboveComments(text, plan.nest.start, tree.tokens[plan.nest.from - 1]?.end ?? 0), `${code}\n\n`));
  } else if (!callsHome) {
    const isExported = edits.size > 1;
    const exportWord = isExported && isModule(home.source) ? 'export ' : '';
    const head = `${exportWord}${isAsync ? 'async ' : ''}function${star} ${name}${gapIn(home.source)}`;
    own.push(insertion(placeAtTop(copies, home.source), `${definition(plan, head, '', false, project)}\n\n`));
    if (isExported && !isModule(home.source)) own.push(exporting(name, home.source));
  }
  const owner =
    method && hasWord(method, 'static')
      ? home.source.textOf(childAt(method.parent?.parent ?? method, 'name') ?? method)
      : 'this';
  for (const [at, copy] of copies.entries()) {
    const values = argumentsOf(plan, at, quoteOf(copy.source));
    const target = method ? `${usesThis(home) ? 'this' : owner}.${name}` : usesThis(home) ? `${name}.call` : name;
    const given = !method && usesThis(home) ? ['this', ...values] : values;
    if (at > 0 || !callsHome) edits.get(copy.source)?.push(inPlaceOf(copy, call(plan, copy, at, target, given)));
  }
  for (const [source, theirs] of edits)
    if (source !== home.source) theirs.push(importing(name, home.source.path, source, project));
  return { name, edits: new Map([...edits].filter(([, each]) => each.length > 0)) };
};

/** The last method that has a copy, if all are in one class. Code that needs no instance and no privates leaves it. */
function commonMethod(copies: Plan['copies']): PlainNode | undefined {
  const methods = copies.map(({ statements, holder }) => ownerOfThis(statements[0] ?? holder));
  const isShared =
    methods.every((each) => each?.type === 'method_definition' && each.parent?.type === 'class_body') &&
    allSame(methods.map((each) => each?.parent)) &&
    allSame(methods.map((each) => hasWord(each, 'static')));
  const [home] = copies;
  const inClass = isShared ? home.source.textOf(methods[0]?.parent ?? home.span) : '';
  const namesPrivate = home.leaves.some(
    (leaf) =>
      leaf.type === 'private_property_identifier' ||
      (leaf.type === 'property_identifier' &&
        new RegExp(`(private|protected) [\\w ]*\\b${home.source.textOf(leaf).replaceAll('$', '')}\\b`).test(inClass)),
  );
  return isShared && (usesThis(home) || namesPrivate)
    ? methods.toSorted((a, b) => (a?.start ?? 0) - (b?.start ?? 0)).at(-1)
    : undefined;
}

function refuseUnmovable(copy: Copy, { copies, nest }: Plan, staysInClass: boolean): void {
  const { source, statements } = copy;
  const nodes = statements.flatMap((node) => descendants(node));
  const isApart = !allSame(copies.map((each) => each.source));
  const bound =
    ownWord(
      copy,
      staysInClass
        ? /^(arguments|eval)$/
        : isTyped(copy)
          ? /^(arguments|eval|super|this)$/
          : /^(arguments|eval|super)$/,
    ) ??
    nodes.find(
      ({ type, parent }) =>
        (type === 'super' && parent?.type === 'call_expression') ||
        (type === 'private_property_identifier' && !staysInClass) ||
        type === 'meta_property' ||
        (type === 'import' && isApart) ||
        type === 'using',
    );
  if (bound)
    refuse(
      `${copy.at(bound)} uses \`${source.textOf(bound)}\`, which ties the code ` +
        `to its ${/^(this|super|#)/.test(source.textOf(bound)) ? 'class' : 'place'}.`,
    );
  if (/\.captureStackTrace\b|^['"]use /.test(source.textOf(copy.span)))
    refuse(`${copy.original.name} says something of its own function, which a new one would change.`);
  const isInConstructor = source.textOf(childAt(copy.holder, 'name') ?? copy.holder) === 'constructor';
  if (isTyped(copy) && isInConstructor && /\bthis\.#?\w+ = /.test(source.textOf(copy.span)))
    refuse(`${copy.original.name} sets fields, which the compiler wants to see set in the constructor itself.`);
  const type = nodes.find(
    (leaf) =>
      leaf.type === 'type_identifier' &&
      source.variables.get(leaf)?.isLocal &&
      !(nest && holds(source.variables.get(leaf)?.scope ?? leaf, nest.parent ?? nest)) &&
      !holds(copy.span, source.variables.get(leaf)?.declarations[0] ?? leaf),
  );
  if (type) refuse(`${copy.at(type)} uses the type ${source.textOf(type)}, which is declared inside its function.`);
}

/** The rest of an asynchronous function stays one, so that its type and the way that it fails do. */
const waits = ({ exits: [exits], copies }: Plan): boolean =>
  exits.awaits || (copies.every(({ holder }) => hasWord(holder, 'async')) && (exits.returnsValue || exits.yields));

function definition(plan: Plan, head: string, indent: string, staysInClass: boolean, project: Project): string {
  const {
    copies,
    inputs,
    outputs,
    scratch,
    differences,
    exits: [exits],
  } = plan;
  const [home] = copies;
  const [inner, end] = [indent + home.unit, semicolonOf(home.source)];
  const typed = (name: string, type: () => string) => (isTyped(home) ? `${name}: ${type()}` : name);
  const parameters = [
    ...inputs.map((each) => typed(each.name, () => typeOfVariable(each, plan, project))),
    ...differences.map((each) => typed(each.name, () => typeOfDifference(each, plan))),
  ];
  const declared = copies.map(({ holder, source }) =>
    source.textOf(childAt(holder, 'return_type') ?? { start: 0, end: 0 }).replace(/^:\s*/, ''),
  );
  if (declared.some((type) => /^asserts |^\w+ is /.test(type)))
    refuse('The copies are type guards, whose meaning would not pass through another function.');
  const returns = exits.leavesFunction && (home.isWhole || (exits.returnsValue && !exits.yields));
  const isVoid = !exits.returnsValue && !exits.yields && outputs.length === 0 && declared[0] !== '';
  const plain = plan.earlyValue === undefined ? 'void' : 'boolean';
  const result = isVoid
    ? waits(plan)
      ? `Promise<${plain}>`
      : plain
    : returns && declared.some(Boolean)
      ? agreed(
          declared.map((type) => type || (declared.find(Boolean) ?? '')),
          'The result',
          copies,
          project,
        )
      : '';
  const code = sharedCode(plan, inner, filling);
  const names = outputs.map(({ name }) => name).join(', ');
  const body = [
    ...scratch.map((each) => `${inner}let ${typed(each.name, () => typeOfVariable(each, plan, project))}${end}`),
    home.isExpression ? `${inner}return ${code.trimStart()}${end}` : code,
    ...(outputs.length > 0 ? [`${inner}return ${outputs.length > 1 ? `{ ${names} }` : names}${end}`] : []),
    ...(plan.earlyValue === undefined ? [] : [`${inner}return false${end}`]),
  ];
  const generics = typeParametersFor([...parameters, result, ...body].join(' '), plan, staysInClass);
  return [
    listed(indent, head + generics, parameters, `${result && `: ${result}`} {`, styleIn(home)),
    ...body,
    `${indent}}`,
  ].join('\n');
}

function filling(name: string, { parent, end }: PlainNode, kind: Difference['kind']): string | TextEdit[] {
  const [owner, dot] = kind === 'member' ? (parent?.children ?? []) : [];
  if (owner) return [{ start: owner.end, end, text: `${dot?.type === '.' ? '' : '?.'}[${name}]` }];
  return kind === 'fragment' ? `\${${name}}` : parent?.type === 'jsx_attribute' ? `{${name}}` : name;
}

function call(plan: Plan, copy: Copy, at: number, target: string, values: string[]): string {
  const { leavesFunction, isLast, returnsValue, yields } = plan.exits[at] ?? plan.exits[0];
  const end = semicolonOf(copy.source);
  if (copy.isExpression) return listed(copy.indent, target, values, '', styleIn(copy));
  const isAsync = plan.callsHome ? hasWord(copy.holder, 'async') : waits(plan);
  const returns = leavesFunction && (returnsValue || !isLast);
  const isPassedOn = returns && !closest(copy.statements[0] ?? copy.holder, /^try_statement$/);
  const invoked = `${yields ? 'yield* ' : isAsync && !isPassedOn ? 'await ' : ''}${target}`;
  if (plan.earlyValue !== undefined) {
    const leaves = `return ${plan.earlyValue}`.trimEnd();
    return listed(copy.indent, `if (${invoked}`, values, `) ${leaves}${end}`, styleIn(copy));
  }
  if (returns) return listed(copy.indent, `return ${invoked}`, values, end, styleIn(copy));
  const taken = plan.outputs.flatMap(({ name, variables, passages }) =>
    variables[at] && passages[at]?.goesOut
      ? [{ name, variable: variables[at], isDeclared: passages[at].isDeclaredWithin }]
      : [],
  );
  if (taken.length === 0) return listed(copy.indent, invoked, values, end, styleIn(copy));
  if (!allSame(taken.map(({ isDeclared }) => isDeclared)))
    refuse(
      `${copy.at(copy.span)} declares some of its results and assigns others, which would take several statements to hand back.`,
    );
  const { source } = copy;
  const keyword = taken.some(({ variable }) => source.dialect.isHoisted(variable, source))
    ? 'var'
    : taken.some(({ variable }) => variable.uses.some((use) => !holds(copy.span, use) && source.writes(use)))
      ? 'let'
      : 'const';
  const fields = taken.map(({ name, variable }) => (name === variable.name ? name : `${name}: ${variable.name}`));
  const pattern = plan.outputs.length > 1 ? `{ ${fields.join(', ')} }` : taken[0]?.variable.name;
  if (taken[0]?.isDeclared)
    return listed(copy.indent, `${keyword} ${pattern} = ${invoked}`, values, end, styleIn(copy));
  const [open, close] = plan.outputs.length > 1 ? [end ? '(' : ';(', ')'] : ['', ''];
  return listed(copy.indent, `${open}${pattern} = ${invoked}`, values, close + end, styleIn(copy));
}
