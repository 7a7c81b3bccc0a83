import type { Project } from '../../merging';
import { type Difference, isFragment } from '../../shared-structure/merging/align';
import type { Copy } from '../../shared-structure/merging/copy';
import { allSame, ancestors, closest, descendants, holds, namedIn, refuse } from '../../shared-structure/merging/nodes';
import type { Plan, Shared } from '../../shared-structure/merging/plan';
import type { Source, Variable } from '../../shared-structure/merging/source';
import { childAt, type PlainNode } from '../../shared-structure/plain-tree';
import { wordsIn } from '../../top-level';
import { inferredType } from '../types/inferred-type';
import { quoteOf } from './modules';

const constantTypes: Record<string, string> = {
  number: 'number',
  string: 'string',
  string_fragment: 'string',
  template_string: 'string',
  true: 'boolean',
  false: 'boolean',
  null: 'null',
  undefined: 'undefined',
};
const annotate = 'Write its type there, and ask again.';

/** The type as it is written, where that is still its type. Otherwise the compiler says what it is in the copy. */
export function typeOfVariable({ variables }: Shared, { copies }: Plan, project: Project): string {
  const types = copies.map((copy, at) => {
    const variable = variables[at];
    const written = variable && writtenType(variable, copy.source);
    const isPlain = /^(number|string|boolean|any)$/.test(written ?? '');
    if (written && (isPlain || !variable.uses.some((use) => use.start < copy.span.start && narrows(use, copy))))
      return written;
    const use = variable?.uses.find((each) => holds(copy.span, each));
    const type = (use && inferredType(copy.source, use.start)) ?? written;
    return (
      type ??
      refuse(
        `The type of \`${variable?.name}\` in ${copy.original.name} is not written, and the new function needs it.`,
        annotate,
      )
    );
  });
  return agreed(types, `\`${variables[0]?.name}\``, copies, project);
}

/** One type, which must read and mean the same in all copies. */
export function agreed(types: string[], what: string, copies: Plan['copies'], project: Project): string {
  const meanings = copies.map((copy, at) =>
    wordsIn(types[at] ?? '')
      .map((word) => {
        const [declaration] = copy.source.topLevel(word)?.declarations ?? [];
        return declaration ? copy.source.dialect.meaningOf(declaration, copy.source, project) : word;
      })
      .join(),
  );
  if (!allSame(types.map((type) => type.replace(/\s+/g, ''))))
    refuse(`${what} has different types in the copies: ${[...new Set(types)].join(' and ')}.`);
  if (!allSame(meanings))
    refuse(
      `The type of ${what}, ${types[0]}, is declared apart in each file.`,
      'Import it from one place, and ask again.',
    );
  return types[0] ?? '';
}

function narrows(use: PlainNode, { source }: Copy): boolean {
  const isTest = (node: PlainNode) =>
    node.field === 'condition' ||
    (node.field === 'value' && node.parent?.type === 'switch_statement') ||
    (node.type === 'call_expression' && /^(assert|invariant)/.test(source.textOf(node)));
  return [use, ...ancestors(use)].some(isTest) || (source.writes(use) && use.parent?.type === 'assignment_expression');
}

function writtenType({ declarations: [leaf] }: Variable, source: Source): string | undefined {
  const declaration = leaf?.parent?.type === 'rest_pattern' ? leaf.parent.parent : leaf?.parent;
  const annotation = declaration && childAt(declaration, 'type');
  if (!declaration || !annotation) return undefined;
  const written = source.textOf(annotation).replace(/^:\s*/, '');
  return declaration.type === 'optional_parameter' && !childAt(declaration, 'value')
    ? `${written.includes('=>') ? `(${written})` : written} | undefined`
    : written;
}

export function typeOfDifference({ places, values, kind }: Difference, { copies }: Plan): string {
  const quote = quoteOf(copies[0].source);
  if (kind === 'member') return [...new Set(values)].map((value) => quote + value + quote).join(' | ');
  const nodes = places[0] ?? [];
  // A short word that is handed on may be one of a union, which `string` does not fit.
  const isWord =
    places.some(
      ([node]) =>
        node &&
        !isFragment(node) &&
        /^(arguments|pair|return_statement|subscript_expression|assignment_expression)$/.test(node.parent?.type ?? ''),
    ) && values.every((value) => /^['"][\w-]{1,20}['"]$/.test(value));
  const types = nodes.map((node, at) => {
    if (isWord) return values[at];
    if (constantTypes[node.type]) return constantTypes[node.type];
    const isGlobal = !copies[at]?.source.variables.has(
      descendants(node).find(({ children }) => children.length === 0) ?? node,
    );
    if (!isGlobal && copies[at]?.source !== copies[0].source)
      refuse(
        `\`${values[at]}\` in ${copies[at]?.original.name} belongs to its own file, so the new function could not name its type.`,
      );
    return `typeof ${values[at]}`;
  });
  return [...new Set(types)].join(' | ');
}

/** The type parameters of the functions and classes around the home that these words need, with their brackets. */
export function typeParametersFor(code: string, { copies: [home], nest }: Plan, staysInClass: boolean): string {
  const owners = [home.holder, ...ancestors(home.holder)].filter(
    (node) =>
      !(staysInClass
        ? holds(node, closest(home.holder, /^class_body$/) ?? node)
        : nest?.parent && holds(node, nest.parent)),
  );
  const all = owners
    .flatMap((node) => namedIn(childAt(node, 'type_parameters')))
    .map((node) => home.source.textOf(node));
  const isNamedIn = (text: string) => (parameter: string) =>
    wordsIn(text).includes(wordsIn(parameter.replace(/^const /, ''))[0] ?? '');
  const used = all.filter(isNamedIn([code, ...all.filter(isNamedIn(code))].join(' ')));
  return used.length > 0 ? `<${used.join(', ')}>` : '';
}
