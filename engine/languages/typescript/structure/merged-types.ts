import type { Project } from '../../merging';
import { type Difference, isFragment } from '../../shared-structure/merging/align';
import type { Copy } from '../../shared-structure/merging/copy';
import { allSame, ancestors, closest, descendants, holds, namedIn, refuse } from '../../shared-structure/merging/nodes';
import type { Plan, Shared } from '../../shared-structure/merging/plan';
import type { Source, Variable } from '../../shared-structure/merging/source';
import { childAt, type PlainNode } from '../../shared-structure/plain-tree';
import { wordsIn } from '../../top-level';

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

/** Inquest has no type checker, so it passes on what is written, and what a plain initial value shows. */
export function typeOfVariable({ variables }: Shared, { copies }: Plan, project: Project): string {
  const types = copies.map((copy, at) => {
    const variable = variables[at];
    const type = variable && writtenType(variable, copy.source);
    if (!variable || !type)
      return refuse(
        `The type of \`${variable?.name}\` in ${copy.original.name} is not written, and the new function needs it.`,
        annotate,
      );
    const check = /^(number|string|boolean|any)$/.test(type)
      ? undefined
      : variable.uses.find((use) => use.start < copy.span.start && narrows(use, copy));
    if (check)
      refuse(`${copy.at(check)} may narrow the type of \`${variable.name}\`, which the new function would not know.`);
    return type;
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
  if (!declaration) return undefined;
  const [annotation, value] = [childAt(declaration, 'type'), childAt(declaration, 'value')];
  const written = annotation && source.textOf(annotation).replace(/^:\s*/, '');
  if (written)
    return declaration.type === 'optional_parameter' && !value
      ? `${written.includes('=>') ? `(${written})` : written} | undefined`
      : written;
  if (declaration.type === 'for_in_statement') {
    const list = source.variables.get(childAt(declaration, 'right') ?? declaration);
    const isOf = declaration.children.some(({ type }) => type === 'of');
    return isOf && list ? /^(?:readonly )?([\w.]+)\[\]$/.exec(writtenType(list, source) ?? '')?.[1] : undefined;
  }
  return value && typeOfValue(value, source);
}

function typeOfValue(value: PlainNode, source: Source): string | undefined {
  const text = source.textOf(value);
  if (value.type === 'as_expression')
    return text.endsWith(' const') ? undefined : source.textOf(namedIn(value).at(-1) ?? value);
  if (value.type === 'new_expression')
    return /^new ([\w.]+<.*>|(?!Map|Set|Array|Promise|Weak)[A-Z]\w*)\(/.exec(text)?.[1];
  if (value.type === 'binary_expression' && /^[-*/%]$/.test(value.children[1]?.type ?? '')) return 'number';
  if (
    /^[\w.]+\.length$|^-[\d.]+$/.test(text) ||
    (value.type === 'call_expression' && /^Math\.\w+$/.test(source.textOf(value.children[0] ?? value)))
  )
    return 'number';
  return /^(null|undefined)$/.test(text) ? undefined : constantTypes[value.type];
}

export function typeOfDifference({ places, values }: Difference, { copies }: Plan): string {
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
export function typeParametersFor(code: string, home: Copy, staysInClass: boolean): string {
  const owners = [home.holder, ...ancestors(home.holder)].filter(
    (node) => !(staysInClass && holds(node, closest(home.holder, /^class_body$/) ?? node)),
  );
  const all = owners
    .flatMap((node) => namedIn(childAt(node, 'type_parameters')))
    .map((node) => home.source.textOf(node));
  const isNamedIn = (text: string) => (parameter: string) =>
    wordsIn(text).includes(wordsIn(parameter.replace(/^const /, ''))[0] ?? '');
  const used = all.filter(isNamedIn([code, ...all.filter(isNamedIn(code))].join(' ')));
  return used.length > 0 ? `<${used.join(', ')}>` : '';
}
