import type { Project } from '../../merging';
import type { PlainNode } from '../plain-tree';
import type { Copy } from './copy';
import { allSame, ancestors, holds, refuse } from './nodes';
import type { Variable } from './source';

/** A value in which the copies differ. Each list in `places` has a node for each copy. */
export interface Difference {
  places: PlainNode[][];
  /** What each copy hands over. */
  values: string[];
  /** A `fragment` of a template and the name of a `member` are handed over as strings. */
  kind: 'value' | 'fragment' | 'member';
}

interface Alignment {
  /** Each list holds one variable under its name in each copy. */
  variables: Variable[][];
  differences: Difference[];
}

export const isConstant = (leaf: PlainNode, { source }: Copy): boolean =>
  source.tree.tokens[leaf.from]?.kind === 'literal' ||
  /^(true|false|none|null|null_literal|undefined)$/.test(leaf.type);

/** The text of a template between its fields. */
export const isFragment = ({ type }: PlainNode): boolean => type === 'string_content' || type === 'string_fragment';

/** Lays the copies side by side. They must be the same code, but for their variables' names and single values. */
export function align(copies: Copy[], project: Project): Alignment {
  const [first] = copies;
  const alignment: Alignment = { variables: [], differences: [] };
  if (!first) return alignment;
  refuseOtherCode(first, copies);
  const rows = new Map<Variable | undefined, Variable[]>();
  for (const at of first.leaves.keys()) {
    const column = copies.flatMap((copy) => (copy.leaves[at] ? [{ copy, leaf: copy.leaves[at] }] : []));
    const texts = column.map(({ copy, leaf }) => copy.source.textOf(leaf));
    const locals = column.flatMap(({ copy, leaf }) =>
      [copy.source.variables.get(leaf)].flatMap((each) => (each?.isLocal ? [each] : [])),
    );
    const [{ leaf } = { leaf: first.holder }] = column;
    const other = column.find((_, index) => texts[index] !== texts[0]) ?? column[1];
    const differ = (why: string): never => {
      const theirs = other?.copy.source.textOf(other.leaf);
      const where = `${first.at(leaf)} and ${other?.copy.at(other.leaf)}`;
      const contrast =
        theirs === texts[0]
          ? `\`${theirs}\` means different things in ${where}`
          : `${where} have \`${texts[0]}\` and \`${theirs}\``;
      return refuse(`${contrast}, ${why}.`);
    };
    if (leaf.type.startsWith('shorthand') && !allSame(texts)) differ('which name different properties');
    if (locals.length === copies.length) {
      const row = rows.get(locals[0]) ?? locals;
      const isTaken =
        row === locals && alignment.variables.some((known) => known.some((each, index) => each === locals[index]));
      if (isTaken || row.some((each, index) => each !== locals[index]))
        differ('which are not the same variable under two names');
      if (row === locals) alignment.variables.push(row);
      rows.set(locals[0], row);
      continue;
    }
    if (locals.length > 0) differ('and only one is a variable of its function');
    const isName = first.source.isName(leaf);
    const meanings = column.map(({ copy, leaf }, index) =>
      isName ? copy.source.dialect.meaningOf(leaf, copy.source, project) : spelled(texts[index] ?? '', leaf),
    );
    if (allSame(meanings) && (!isName || allSame(texts))) continue;
    const valued = column.flatMap(({ copy, leaf }) => valueAt(leaf, copy) ?? []);
    const isMember = valued.length < column.length;
    if (isMember && !column.every(({ copy, leaf }) => isMemberByName(leaf, copy)))
      differ('and no parameter can stand there');
    const nodes = isMember ? column.map(({ leaf }) => leaf) : valued;
    const kind = isMember ? 'member' : isFragment(leaf) ? 'fragment' : 'value';
    const values = nodes.map((node, index) => copies[index]?.source.textOf(node) ?? '');
    // `Colour.RED` and `Shade.DARK` differ twice, and are one value.
    alignment.differences = alignment.differences
      .map((each) => ({ ...each, places: each.places.filter(([own]) => !own || !holds(nodes[0] ?? leaf, own)) }))
      .filter(({ places }) => places.length > 0);
    const known = alignment.differences.find(
      (each) => each.values.join('\0') === values.join('\0') && each.kind === kind,
    );
    if (known) known.places.push(nodes);
    else alignment.differences.push({ places: [nodes], values, kind });
  }
  return alignment;
}

/** Formatters swap quotation marks, and the case of the letters in a number. */
function spelled(text: string, leaf: PlainNode): string {
  if (/^(number|integer|float)$|_(integer|point)_literal$/.test(leaf.type)) return text.toLowerCase();
  return isFragment(leaf) || /^\w*["'].*["'].*["']$/s.test(text) ? text : text.replace(/^(\w*)'|'$/g, '$1"');
}

function refuseOtherCode(first: Copy, copies: Copy[]): void {
  const shapeOf = (copy: Copy) => (leaf: PlainNode) => {
    const depth = ancestors(leaf).filter(
      (node) => holds(copy.span, node) && copy.source.dialect.rules.blocks.has(node.type) && !holds(node, copy.span),
    ).length;
    return `${leaf.named ? '' : leaf.type} ${leaf.parent?.type} ${depth}`;
  };
  const shape = first.leaves.map(shapeOf(first));
  for (const copy of copies.slice(1)) {
    const own = copy.leaves.map(shapeOf(copy));
    const at = [...shape, ''].findIndex((each, index) => each !== (own[index] ?? ''));
    if (at < 0) continue;
    const [here, there] = [first, copy].map((each) => each.at(each.leaves[at] ?? each.leaves.at(-1) ?? each.span));
    refuse(
      `${here} and ${there} differ in more than names and constants.`,
      'Make them alike first. `inquest clones explain` shows where they differ.',
    );
  }
}

/** The expression that a parameter would replace. Its value must be the same whenever it is worked out. */
function valueAt(leaf: PlainNode, copy: Copy): PlainNode | undefined {
  const { source } = copy;
  const { parent } = leaf;
  const isSteady = (name: PlainNode) => {
    const variable = source.variables.get(name);
    return (
      source.isName(name) &&
      /^(identifier)$/.test(name.type) &&
      !variable?.isLocal &&
      (variable?.uses.filter((use) => source.writes(use)).length ?? 0) <= 1 &&
      !source.writes(name)
    );
  };
  const owner = parent?.children.length === 3 && parent.children[2] === leaf ? parent.children[0] : undefined;
  const isNamedConstant =
    owner &&
    source.tree.tokens[leaf.from]?.kind === 'member' &&
    isSteady(owner) &&
    /^[A-Z][A-Z\d_]*$/.test(source.textOf(leaf));
  const node = isNamedConstant ? parent : isConstant(leaf, copy) || isSteady(leaf) ? leaf : undefined;
  if (
    !node ||
    /^(string_(start|end)|escape_sequence|regex|jsx_text)$/.test(node.type) ||
    (/^(key|left|name)$/.test(node.field) && !/^(binary|boolean)_/.test(node.parent?.type ?? ''))
  )
    return undefined;
  if (source.textOf(node).includes('\n') || (isFragment(node) && /[`\\{}]|".*'|'.*"/.test(source.textOf(node))))
    return undefined;
  return isFixed(node, copy) ? undefined : node;
}

const isMemberByName = (leaf: PlainNode, copy: Copy): boolean =>
  copy.source.dialect.isMemberByName?.(leaf, copy.source) === true && !isFixed(leaf, copy);

function isFixed(node: PlainNode, { source }: Copy): boolean {
  const statement = ancestors(node).findIndex((each) => source.dialect.rules.blocks.has(each.type));
  const path = ancestors(node)
    .slice(0, statement)
    .map(({ type }) => type);
  return source.dialect.fixedPlaces.test(`${path.join(' ')} `);
}
