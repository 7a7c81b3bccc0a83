import type { Project } from '../../merging';
import { wordsIn } from '../../top-level';
import { bodyOf } from '../functions';
import { childAt, type PlainNode } from '../plain-tree';
import { align, type Difference } from './align';
import type { Copy } from './copy';
import { type Exits, earlyValueOf, exitsOf, type Passage, passageOf } from './flow';
import { applyEdits, keptBreak, reindent, startsLine, type TextEdit } from './layout';
import { freeName, wordsForFunction, wordsForValue } from './names';
import { allSame, ancestors, holds, namedIn, refuse } from './nodes';
import type { Variable } from './source';

/** One variable. Both lists have an item for each copy, and `name` is the home's. */
export interface Shared {
  name: string;
  variables: Variable[];
  passages: Passage[];
}

export interface Plan {
  /** The first is the home: its file gets the new function, in its words. */
  copies: [Copy, ...Copy[]];
  name: string;
  isNameGiven: boolean;
  /** The home stays as it is, and the others call it. */
  callsHome: boolean;
  inputs: Shared[];
  outputs: Shared[];
  /** Those that are declared outside and set within, which the new function has to declare for itself. */
  scratch: Shared[];
  differences: (Difference & { name: string })[];
  exits: [Exits, ...Exits[]];
  /** What the callers return if the new function gives true. Undefined unless the copies return early. */
  earlyValue: string | undefined;
  /** The statement before which the new function stands, if it is to share the variables of a function around it. */
  nest: PlainNode | undefined;
}

const most = { differences: 4, members: 2, parameters: 8, results: 3 };
const least = { tokens: 16, perParameter: 4 };

export function planMerge(
  copies: Plan['copies'],
  project: Project,
  givenName: string | undefined,
  isCallable: (home: Copy, plan: Plan) => boolean,
): Plan {
  const [home, ...others] = copies;
  const { dialect } = home.source;
  const { variables, differences } = align(copies, project);
  const earlyValue = earlyValueOf(copies, copies.map(exitsOf));
  const leaving = (copy: Copy): Exits =>
    earlyValue === undefined ? exitsOf(copy) : { ...exitsOf(copy), leavesFunction: false, returnsValue: false };
  const exits: Plan['exits'] = [leaving(home), ...others.map(leaving)];
  const { nest, seen } = nestOf(copies, variables);
  const shared = variables
    .filter((row) => !seen.includes(row))
    .map((row) => ({
      name: row[0]?.name ?? '',
      variables: row,
      passages: row.flatMap((variable, at) =>
        copies[at] ? [passageOf(copies[at], variable, exits[at]?.leavesFunction ?? false)] : [],
      ),
    }));
  const outputs = shared.filter(({ passages }) => passages.some(({ goesOut }) => goesOut));
  const inputs = shared
    .filter((each) => each.passages.some(({ comesIn, isSet }) => comesIn || (outputs.includes(each) && !isSet)))
    .sort((a, b) => (a.variables[0]?.declarations[0]?.start ?? 0) - (b.variables[0]?.declarations[0]?.start ?? 0));
  for (const { passages, variables } of inputs) {
    const at = passages.findIndex(({ isReady }) => !isReady);
    if (at >= 0)
      refuse(
        `\`${variables[at]?.name}\` may have no value yet where the shared code starts ` +
          `in ${copies[at]?.original.name}, so it cannot be handed over.`,
      );
  }
  if (earlyValue !== undefined && outputs.length > 0)
    refuse(`The block returns early and also sets \`${outputs[0]?.name}\`, and a function for both would read worse.`);
  if (differences.filter(({ kind }) => kind === 'member').length > most.members)
    refuse(
      'The copies differ in the names of many fields or methods. Looking each up by a parameter would read worse.',
    );
  if (differences.length > most.differences)
    refuse(
      `The copies differ in ${differences.length} values. One function with a parameter for each would read worse.`,
    );
  if (inputs.length + differences.length > most.parameters || outputs.length > most.results) {
    refuse(
      `The shared code takes ${inputs.length + differences.length} values and gives back ${outputs.length}. ` +
        'A function for it would read worse.',
    );
  }
  if (home.leaves.length < least.tokens + least.perParameter * (inputs.length + differences.length)) {
    refuse('The shared code is hardly longer than a call of it would be.');
  }
  const inFiles = new Set(copies.flatMap(({ source }) => source.tree.tokens.map(({ text }) => text)));
  if (givenName !== undefined && inFiles.has(givenName))
    refuse(`The name ${givenName} is in use already.`, 'Give another name.');
  const words = wordsForFunction(
    copies,
    outputs.map(({ name }) => name),
    (each) => freeName(each, inFiles, dialect.spell) !== dialect.spell(each),
  );
  const inCode = new Set([
    ...reserved,
    ...home.leaves.filter((leaf) => home.source.isName(leaf)).map((leaf) => home.source.textOf(leaf)),
  ]);
  const plan: Plan = {
    copies,
    name: givenName ?? freeName(words, inFiles, dialect.spell),
    isNameGiven: givenName !== undefined,
    callsHome: false,
    inputs,
    outputs,
    scratch: shared.filter((each) => !inputs.includes(each) && !each.passages[0]?.isDeclaredWithin),
    differences: differences.map((difference) => {
      const wanted = wordsForValue(difference, home);
      // A name that is the same in all copies can stay, since its parameter hides it.
      const stays = allSame(difference.values) && wordsIn(difference.values[0] ?? '').length === 1;
      const name = stays
        ? (difference.values[0] ?? '')
        : freeName(inCode.has(dialect.spell(wanted)) ? [...wanted, 'value'] : wanted, inCode, dialect.spell);
      inCode.add(name);
      return { ...difference, name };
    }),
    exits,
    earlyValue,
    nest,
  };
  const callsHome =
    givenName === undefined &&
    !nest &&
    differences.length === 0 &&
    shareSignature(copies, shared) &&
    isCallable(home, plan);
  return callsHome ? { ...plan, callsHome, name: home.original.name.split('.').at(-1) ?? '' } : plan;
}

/** Copies in the inner functions of one function need not hand over the variables that all of them see. */
function nestOf(copies: Plan['copies'], variables: Variable[][]): { nest: PlainNode | undefined; seen: Variable[][] } {
  const [{ holder, source }] = copies;
  const isAround = (node: PlainNode) => copies.every((copy) => copy.source === source && holds(node, copy.holder));
  const block = ancestors(holder).find((node) => source.dialect.rules.blocks.has(node.type) && isAround(node));
  const seen = variables.filter((row) => block && row[0] && allSame(row) && holds(row[0].scope, block));
  const nest = block?.children.find((node) => copies.some((copy) => holds(node, copy.holder)));
  const fits = source.dialect.nests && seen.length > 0 && nest && startsLine(source.text, nest.start);
  return fits ? { nest, seen } : { nest: undefined, seen: [] };
}

const reserved =
  wordsIn(`async await boolean break case catch char class const continue def default del delete double else enum
  export final float for from function global if import in int is lambda long new not null or package pass private public
  return short static super switch this throw try type var void while with yield`);

/** The name of each parameter. Undefined unless all are plain ones, which are given by position. */
function parametersOf({ holder, source }: Copy): PlainNode[] | undefined {
  const list = childAt(holder, 'parameters');
  const names = (list ? namedIn(list) : namedIn(holder).filter(({ field }) => field === 'parameter')).map((node) =>
    node.type === 'identifier'
      ? node
      : node.children.find((each) => source.variables.get(each)?.declarations.includes(each)),
  );
  return names.every((name) => name !== undefined) ? names : undefined;
}

function shareSignature(copies: Copy[], shared: Shared[]): boolean {
  const signatures = copies.map((copy, at) => {
    const { holder, source } = copy;
    const list = childAt(holder, 'parameters');
    if (!copy.isWhole || !list || !parametersOf(copy)) return undefined;
    const head = source.leaves
      .slice(holder.from, bodyOf(holder).from)
      .flatMap((leaf) =>
        leaf &&
        (leaf.start >= list.start || /^(async|\*)$/.test(leaf.type) || holds(childAt(holder, 'type') ?? list, leaf)) &&
        leaf.type !== ','
          ? [leaf]
          : [],
      );
    const row = (leaf: PlainNode) => shared.findIndex(({ variables }) => variables[at] === source.variables.get(leaf));
    return head.map((leaf) => (source.variables.get(leaf)?.isLocal ? row(leaf) : source.textOf(leaf))).join(' ');
  });
  const usesParametersAlone = shared.every(({ variables }) =>
    variables.every(({ scope }, at) => holds(copies[at]?.holder ?? scope, scope)),
  );
  return signatures[0] !== undefined && allSame(signatures) && usesParametersAlone;
}

/** What one copy hands to the function. `quote` turns the text of a template into a string. */
export function argumentsOf(plan: Plan, at: number, quote: string): string[] {
  const copy = plan.copies[at];
  if (plan.callsHome && copy) return (parametersOf(copy) ?? []).map((leaf) => copy.source.textOf(leaf));
  return [
    ...plan.inputs.map(({ variables }) => variables[at]?.name ?? ''),
    ...plan.differences.map(({ kind, values }) =>
      kind === 'value' ? (values[at] ?? '') : quoted(values[at] ?? '', quote),
    ),
  ];
}

function quoted(text: string, preferred: string): string {
  const mark = text.includes(preferred) ? { '"': "'", "'": '"' }[preferred] : preferred;
  return `${mark}${text}${mark}`;
}

/** The home's lines at another indentation, with `fill` in place of each difference. */
export function sharedCode(
  { copies: [home], differences, earlyValue, exits }: Plan,
  indent: string,
  fill: (name: string, node: PlainNode, kind: Difference['kind']) => string | TextEdit[],
): string {
  const { source } = home;
  const { start, end } = home.lines ?? home.span;
  const edits: TextEdit[] = differences.flatMap(({ name, places, kind }) =>
    places.flatMap(([node]) => {
      const filled = node ? fill(name, node, kind) : [];
      return typeof filled === 'string' ? [{ start: node?.start ?? 0, end: node?.end ?? 0, text: filled }] : filled;
    }),
  );
  for (const node of earlyValue === undefined ? [] : exits[0].returns) {
    const text = `return ${source.dialect.rules.truth}${source.textOf(node).endsWith(';') ? ';' : ''}`;
    edits.push({ start: node.start, end: node.end, text });
  }
  for (const leaf of home.leaves) {
    const text = source.textOf(leaf);
    if (leaf.type !== 'jsx_text' && text.includes('\n'))
      edits.push({ start: leaf.start, end: leaf.end, text: text.replaceAll('\n', keptBreak) });
  }
  const code = applyEdits(source.text.slice(0, end), edits).slice(start);
  return reindent(home.lines ? code : home.indent + code, home.indent, indent).replaceAll(keptBreak, '\n');
}

/** Puts lines, which have the copy's indentation, in its place. */
export const inPlaceOf = (copy: Copy, code: string): TextEdit =>
  copy.lines ? { ...copy.lines, text: code } : { ...copy.span, text: code.trimStart() };
