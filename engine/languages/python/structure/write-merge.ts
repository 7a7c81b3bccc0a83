import { basename, dirname, join, relative, sep } from 'node:path';
import type { Project } from '../../merging';
import type { Difference } from '../../shared-structure/merging/align';
import type { Copy } from '../../shared-structure/merging/copy';
import type { Dialect } from '../../shared-structure/merging/dialect';
import {
  indentAt,
  insertion,
  lineEnd,
  lineStart,
  listed,
  startsLine,
  styleOf,
  type TextEdit,
} from '../../shared-structure/merging/layout';
import { placeAtTop } from '../../shared-structure/merging/modules';
import {
  allSame,
  ancestors,
  closest,
  descendants,
  hasWord,
  namedIn,
  refuse,
} from '../../shared-structure/merging/nodes';
import { argumentsOf, inPlaceOf, type Plan, type Shared, sharedCode } from '../../shared-structure/merging/plan';
import type { Source } from '../../shared-structure/merging/source';
import { childAt, type PlainNode } from '../../shared-structure/plain-tree';

/** These look at the function that they are in, or at its callers. */
const boundToFrame =
  /\b(?<!\.)(locals|globals|eval|exec)\(|\b(vars|dir)\(\)|_getframe|currentframe|stacklevel|__tracebackhide__/;
const boundToClass = /\bsuper\(\)|\b__class__\b(?<!\.__class__)|\b__[a-zA-Z]\w*(?<!__)\b/;
const styleIn = ({ source, unit }: Copy) => ({ ...styleOf(source.text, unit, 79), packs: true });
const quotes = (source: Source) => (source.text.split("'").length > source.text.split('"').length ? "'" : '"');

export const writeMerge: Dialect['write'] = (plan, project) => {
  const { copies, callsHome } = plan;
  const [home] = copies;
  const method = callsHome ? undefined : commonMethod(plan);
  for (const copy of copies) refuseUnmovable(copy, plan, method !== undefined);
  const edits = new Map(copies.map(({ source }): [Source, TextEdit[]] => [source, []]));
  const name = plan.isNameGiven || callsHome || edits.size > 1 ? plan.name : `_${plan.name}`;
  if (method) {
    const indent = indentAt(home.source.text, method.start);
    edits
      .get(home.source)
      ?.push(insertion(lineEnd(home.source.text, method.end), `\n\n${definition(plan, name, indent)}`));
  } else if (!callsHome)
    edits.get(home.source)?.push(insertion(placeAtTop(copies, home.source), `${definition(plan, name, '')}\n\n\n`));
  for (const [at, copy] of copies.entries())
    if (at > 0 || !callsHome)
      edits.get(copy.source)?.push(inPlaceOf(copy, call(plan, copy, at, name, method !== undefined)));
  for (const [source, own] of edits)
    if (source !== home.source) own.push(importing(name, home.source.path, source, project));
  return { name, edits: new Map([...edits].filter(([, own]) => own.length > 0)) };
};

/** The last method that has a copy, if all are in one class and work on their instance. */
function commonMethod({ copies, inputs: [first] }: Plan): PlainNode | undefined {
  const methods =
    first?.variables.map(({ name, scope }) =>
      name === 'self' && scope.parent?.type !== 'decorated_definition'
        ? scope
        : name === 'self'
          ? scope.parent
          : undefined,
    ) ?? [];
  const isShared =
    methods.length === copies.length && methods.every((each) => each?.parent?.parent?.type === 'class_definition');
  return isShared && allSame(methods.map((each) => each?.parent))
    ? methods.toSorted((a, b) => (a?.start ?? 0) - (b?.start ?? 0)).at(-1)
    : undefined;
}

function refuseUnmovable(copy: Copy, { exits: [exits], copies, differences }: Plan, staysInClass: boolean): void {
  const { source, leaves } = copy;
  const code = leaves
    .map((leaf) => (source.tree.tokens[leaf.from]?.kind === 'literal' ? '""' : source.textOf(leaf)))
    .join(' ')
    .replace(/ ?([().]) ?/g, '$1');
  const bound =
    boundToFrame.exec(code) ??
    (!staysInClass && closest(copy.holder, /^class_definition$/) ? boundToClass.exec(code) : undefined);
  if (bound) refuse(`${copy.original.name} uses \`${bound[0]}\`, which means something else in another function.`);
  const inBlock = copy.statements.flatMap((node) => descendants(node));
  const statement = [
    ...descendants(copy.holder).filter(({ type }) => /^(global|nonlocal)_statement$/.test(type)),
    ...inBlock.filter(
      ({ type, children }) => type === 'delete_statement' && !/subscript|attribute/.test(children[1]?.type ?? ''),
    ),
  ][0];
  if (statement)
    refuse(`${copy.at(statement)} has \`${source.textOf(statement)}\`, which ties the code to its function.`);
  if (exits.yields && hasWord(copy.holder, 'async'))
    refuse(`${copy.original.name} is an asynchronous generator, which cannot hand its work to another.`);
  if (
    inBlock.some(({ type }) => type === 'relative_import') &&
    !allSame(copies.map((each) => dirname(each.source.path)))
  )
    refuse(`${copy.original.name} has a relative import, which means something else in another folder.`);
  const isTranslated = differences.some(({ places }) =>
    places.some(([node]) =>
      /^(_|n?gettext\w*)$/.test(copies[0].source.textOf(node?.parent?.parent?.children[0] ?? { start: 0, end: 0 })),
    ),
  );
  if (isTranslated) refuse('The copies differ in a translated text, which has to stay within its call to be found.');
}

function definition(plan: Plan, name: string, indent: string): string {
  const {
    copies,
    inputs,
    outputs,
    differences,
    exits: [exits],
  } = plan;
  const [home] = copies;
  const isTyped =
    descendants(childAt(home.holder, 'parameters') ?? home.holder).some(({ type }) => type === 'type') ||
    childAt(home.holder, 'return_type') !== undefined;
  const annotated = (name: string, type: string | undefined) => (isTyped && type ? `${name}: ${type}` : name);
  const parameters = [
    ...inputs.map((input) => annotated(input.name, typeOf(input, plan))),
    ...differences.map(({ name, places: [nodes = []], values, kind }) =>
      annotated(
        name,
        kind === 'member'
          ? 'str'
          : agreed(nodes.map((node, at) => (/^\w*b['"]/i.test(values[at] ?? '') ? 'bytes' : constantTypes[node.type]))),
      ),
    ),
  ];
  const declared = agreed(copies.map((copy) => portable(childAt(copy.holder, 'return_type'), copy, plan)));
  const results = outputs.map((output) => typeOf(output, plan));
  const given =
    outputs.length > 0
      ? results.length === 1
        ? results[0]
        : undefined
      : exits.returnsValue || exits.yields
        ? declared
        : plan.earlyValue === undefined
          ? 'None'
          : 'bool';
  const result = isTyped && given && (home.isWhole || !exits.yields) ? ` -> ${given}` : '';
  const inner = indent + home.unit;
  return [
    listed(indent, `${exits.awaits ? 'async ' : ''}def ${name}`, parameters, `${result}:`, styleIn(home)),
    sharedCode(plan, inner, filling),
    ...(plan.earlyValue === undefined ? [] : [`${inner}return False`]),
    ...(outputs.length > 0 ? [`${inner}return ${outputs.map((each) => each.name).join(', ')}`] : []),
  ].join('\n');
}

function filling(name: string, { parent, end }: PlainNode, kind: Difference['kind']): string | TextEdit[] {
  const owner = kind === 'member' ? parent?.children[0] : undefined;
  if (!owner) return kind === 'fragment' ? `{${name}}` : name;
  return [insertion(owner.start, 'getattr('), { start: owner.end, end, text: `, ${name})` }];
}

const constantTypes: Record<string, string> = {
  string: 'str',
  string_content: 'str',
  integer: 'int',
  float: 'float',
  true: 'bool',
  false: 'bool',
};
const agreed = (types: (string | undefined)[]): string | undefined => (allSame(types) ? types[0] : undefined);

const typeOf = ({ variables }: Shared, plan: Plan): string | undefined =>
  agreed(
    variables.map(({ declarations }, at) => {
      const [first] = declarations;
      const isSteady = declarations.length === 1 || first?.parent?.type === 'assignment';
      return first?.parent && isSteady ? portable(childAt(first.parent, 'type'), plan.copies[at], plan) : undefined;
    }),
  );

/** An annotation that means the same at the top of the home's file, before the class that the copy is in. */
function portable(annotation: PlainNode | undefined, copy: Copy | undefined, { copies }: Plan): string | undefined {
  if (!annotation || !copy) return undefined;
  const { source } = copy;
  const place = placeAtTop(copies, copies[0].source);
  const isKnown = (leaf: PlainNode) => {
    const variable = source.variables.get(leaf);
    if (source.textOf(leaf) === 'Self') return false;
    return (
      !variable ||
      (variable.scope === source.root &&
        (source !== copies[0].source || (variable.declarations[0]?.start ?? 0) < place))
    );
  };
  const isGeneric = [copy.holder, ...ancestors(copy.holder)].some((node) => childAt(node, 'type_parameters'));
  return !isGeneric && descendants(annotation).every(isKnown)
    ? source.textOf(annotation).replace(/\s*\n\s*/g, ' ')
    : undefined;
}

function call(plan: Plan, copy: Copy, at: number, name: string, isMethod: boolean): string {
  const { leavesFunction, isLast, returnsValue, awaits, yields } = plan.exits[at] ?? plan.exits[0];
  const values = argumentsOf(plan, at, quotes(copy.source));
  const waits = plan.callsHome ? hasWord(copy.holder, 'async') : awaits;
  const target = `${yields ? 'yield from ' : waits ? 'await ' : ''}${isMethod ? `${values.shift()}.` : ''}${name}`;
  if (plan.earlyValue !== undefined) {
    const leaves = `${copy.indent}${copy.unit}return ${plan.earlyValue}`.trimEnd();
    return `${listed(copy.indent, `if ${target}`, values, ':', styleIn(copy))}\n${leaves}`;
  }
  const results = plan.outputs.map(({ variables, passages }) => (passages[at]?.goesOut ? variables[at]?.name : '_'));
  const returns = leavesFunction && (returnsValue || !isLast);
  const head = returns
    ? `return ${yields ? '(' : ''}`
    : results.some((each) => each !== '_')
      ? `${results.join(', ')} = `
      : '';
  return listed(copy.indent, head + target, values, returns && yields ? ')' : '', styleIn(copy));
}

function importing(name: string, from: string, source: Source, project: Project): TextEdit {
  const resolve = project.linking.resolver(project.files);
  const statements = namedIn(source.root);
  const firstOther = statements.findIndex(({ type }) => /_definition$/.test(type));
  const imports = statements
    .slice(0, firstOther < 0 ? undefined : firstOther)
    .filter(({ type }) => /import_/.test(type));
  const moduleOf = (node: PlainNode) => source.textOf(childAt(node, 'module_name') ?? { start: 0, end: 0 });
  const items = imports
    .find((node) => moduleOf(node) && resolve(moduleOf(node), source.path) === from)
    ?.children.filter(({ field }) => field === 'name');
  const last = items?.at(-1);
  if (last)
    return insertion(
      last.end,
      startsLine(source.text, last.start) ? `,\n${indentAt(source.text, last.start)}${name}` : `, ${name}`,
    );
  const stem = basename(from) === '__init__.py' ? dirname(from) : from.replace(/\.py$/, '');
  const steps = relative(dirname(source.path), stem).split(sep).filter(Boolean);
  const nearby =
    '.'.repeat(1 + steps.filter((step) => step === '..').length) + steps.filter((step) => step !== '..').join('.');
  const absolute = project.moduleName(from);
  const [top] = absolute.split('.');
  const isInPackage =
    project.files.read(join(dirname(source.path), '__init__.py')) !== undefined &&
    project.moduleName(source.path).split('.')[0] === top;
  const writesInFull = imports.some((node) => moduleOf(node).split('.')[0] === top);
  const module = (isInPackage && !writesInFull ? [nearby, absolute] : [absolute]).find(
    (each) => /^[\p{L}\p{N}_.]+$/u.test(each) && resolve(each, source.path) === from,
  );
  if (!module)
    refuse(
      `${basename(source.path)} has no way to import ${basename(from)}.`,
      'Move the shared code by hand, into a file that both can import.',
    );
  const line = `from ${module} import ${name}`;
  const previous = imports.at(-1);
  if (!previous) return insertion(lineStart(source.text, statements[0]?.start ?? 0), `${line}\n\n\n`);
  const isOwn = moduleOf(previous) !== '' && resolve(moduleOf(previous), source.path) !== undefined;
  return insertion(lineEnd(source.text, previous.end), `${isOwn ? '\n' : '\n\n'}${line}`);
}
