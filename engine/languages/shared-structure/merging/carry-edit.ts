import { diffArrays } from 'diff';
import type { Original, Project, Rewrite } from '../../merging';
import { bodyOf } from '../functions';
import type { PlainNode } from '../plain-tree';
import { isConstant } from './align';
import { Copy } from './copy';
import type { Dialect } from './dialect';
import { applyEdits, indentAt, lineEnd, lineStart, type TextEdit } from './layout';
import { holds, refuse } from './nodes';
import { parse, type Variable } from './source';

const byHand = 'Make the edit by hand. `inquest clones explain` shows where they differ.';

/** The tokens that start on one line, and the text from its start to the end of the last one's line. */
interface Line {
  leaves: PlainNode[];
  start: number;
  end: number;
}

export async function carryEdit(
  old: Original,
  now: Original,
  others: Original[],
  project: Project,
  dialect: Dialect,
): Promise<Rewrite> {
  const [before, edited, ...twins] = await Copy.readAll([old, now, ...others], dialect);
  if (!before || !edited) throw new Error('An edit has two versions.');
  const texts = new Map<string, string>();
  for (const source of new Set(twins.map((twin) => twin.source))) {
    const edits = twins
      .filter((twin) => twin.source === source)
      .flatMap((twin) => new Carrier(before, edited, twin, project).edits());
    const text = applyEdits(source.text, edits);
    if (text === source.text) refuse(`The edit to ${now.name} changes nothing that its twin has.`, byHand);
    if ((await parse(source.path, text, dialect)).hasError)
      refuse('A twin would not parse with the same edit.', byHand);
    texts.set(source.path, text);
  }
  const names = new Intl.ListFormat('en').format(others.map(({ name }) => name));
  return { texts, summary: `${names} get${others.length === 1 ? 's' : ''} the edit that ${now.name} had.`, notes: [] };
}

/** Puts an edit into a twin's words. */
class Carrier {
  /** From each token of the earlier version to the twin's. */
  private readonly partners = new Map<PlainNode, PlainNode>();
  private readonly renames = new Map<string, string>();

  constructor(
    private readonly before: Copy,
    private readonly edited: Copy,
    private readonly twin: Copy,
    private readonly project: Project,
  ) {
    const [own, theirs] = [withHead(before), withHead(twin)];
    let [at, other] = [0, 0];
    const changes = diffArrays(own.map(wordIn(before)), theirs.map(wordIn(twin)));
    for (const [index, { added, removed, count }] of changes.entries()) {
      // As many names or constants in the same place are the twin's own words for them.
      const isSwap = removed && changes[index + 1]?.added && changes[index + 1]?.count === count;
      for (let step = 0; step < count && !added && (!removed || isSwap); step++) {
        const [leaf, partner] = [own[at + step], theirs[other + step]];
        if (leaf && partner && (!isSwap || (leaf.named && partner.named))) this.partners.set(leaf, partner);
      }
      if (!added) at += count;
      if (!removed) other += count;
    }
    for (const [leaf, partner] of this.partners) {
      const name = localAt(leaf, before)?.name;
      if (name && !this.renames.has(name)) this.renames.set(name, twin.source.textOf(partner));
    }
  }

  edits(): TextEdit[] {
    const { before, edited } = this;
    const [old, now] = [linesOf(before), linesOf(edited)];
    const keyIn =
      (copy: Copy) =>
      ({ leaves, start }: Line) =>
        [
          indentAt(copy.source.text, leaves[0]?.start ?? start).length - copy.indent.length,
          ...leaves.map((leaf) => copy.source.textOf(leaf)),
        ].join(' ');
    const hunks: { from: number; removed: Line[]; added: Line[] }[] = [];
    let [at, other, isOpen] = [0, 0, false];
    for (const { added, removed, count } of diffArrays(old.map(keyIn(before)), now.map(keyIn(edited)))) {
      if ((added || removed) && !isOpen) hunks.push({ from: at, removed: [], added: [] });
      isOpen = added || removed;
      if (removed) hunks.at(-1)?.removed.push(...old.slice(at, at + count));
      if (added) hunks.at(-1)?.added.push(...now.slice(other, other + count));
      if (!added) at += count;
      if (!removed) other += count;
    }
    return hunks.map(({ from, removed, added }) => {
      const text = added.length > 0 ? this.translate(added, removed) : undefined;
      if (removed.length > 0) {
        const { start, end } = this.linesFor(removed);
        return text === undefined ? { start, end: end + 1, text: '' } : { start, end, text };
      }
      const [previous, next] = [old[from - 1], old[from]];
      const ends = previous?.leaves.at(-1);
      if (previous && (!next || (ends && this.partners.has(ends)))) {
        const { end } = this.linesFor([previous]);
        return { start: end, end, text: `\n${text}` };
      }
      const { start } = this.linesFor(next ? [next] : []);
      return { start, end: start, text: `${text}\n` };
    });
  }

  /** The twin's lines that hold these tokens, and no others. */
  private linesFor(lines: Line[]): { start: number; end: number } {
    const { before, twin } = this;
    const leaves = lines.flatMap((line) => line.leaves);
    const partners = leaves.flatMap((leaf) => this.partners.get(leaf) ?? []);
    const span = {
      start: lineStart(twin.source.text, partners[0]?.start ?? 0),
      end: lineEnd(twin.source.text, partners.at(-1)?.end ?? 0),
    };
    const theirs = twin.source.leaves.filter((leaf) => leaf && holds(span, leaf) && !/^[,;]$/.test(leaf.type));
    if (partners.length === 0 || partners.length !== leaves.length || theirs.length !== leaves.length) {
      refuse(
        `${twin.original.name} has other code where the edit was made, at ${before.at(leaves[0] ?? before.span)} as it was.`,
        byHand,
      );
    }
    return span;
  }

  private translate(added: Line[], removed: Line[]): string {
    const { before, edited, twin } = this;
    const words = new Map<string, string>();
    for (const [leaf, partner] of this.partners) {
      // A constant such as 0 stands in many places, and answers to the twin's only on its own line.
      const isNear = removed.some(({ leaves }) => leaves.includes(leaf));
      const [own, theirs] = [before.source.textOf(leaf), twin.source.textOf(partner)];
      if (own !== theirs && !localAt(leaf, before) && (isNear || !isConstant(leaf, before))) words.set(own, theirs);
    }
    const leaves = added.flatMap((line) => line.leaves);
    const kept = new Set(leaves.map((leaf) => edited.source.textOf(leaf)));
    const lost = removed
      .flatMap((line) => line.leaves)
      .map((leaf) => before.source.textOf(leaf))
      .find((word) => words.has(word) && !kept.has(word));
    if (lost) refuse(`The edit replaces \`${lost}\`, where ${twin.original.name} has \`${words.get(lost)}\`.`, byHand);
    const edits = leaves.map((leaf) => ({ start: leaf.start, end: leaf.end, text: this.wordFor(leaf, words) }));
    const [start = 0, end = 0] = [added[0]?.start, added.at(-1)?.end];
    const levels = (line: string) =>
      line.slice(edited.indent.length).replace(/^[ \t]+/, (space) => space.replaceAll(edited.unit, twin.unit));
    if (leaves.some((leaf) => edited.source.textOf(leaf).includes('\n')) && edited.indent !== twin.indent)
      refuse('The edit holds a string of several lines.', byHand);
    return applyEdits(edited.source.text.slice(0, end), edits)
      .slice(start)
      .split('\n')
      .map((line) => (line.trim() && line.startsWith(edited.indent) ? twin.indent + levels(line) : line))
      .join('\n');
  }

  private wordFor(leaf: PlainNode, words: ReadonlyMap<string, string>): string {
    const { edited, twin, project } = this;
    const word = edited.source.textOf(leaf);
    const local = localAt(leaf, edited);
    const known = local ? this.renames.get(word) : words.get(word);
    if (known) return known !== word && leaf.type.startsWith('shorthand') ? `${word}: ${known}` : known;
    const inTwin = twin.source.leaves
      .slice(twin.holder.from, twin.holder.to)
      .find((each) => each && twin.source.isName(each) && twin.source.textOf(each) === word);
    const isNew = local?.declarations.every((each) => holds(edited.span, each));
    if (isNew && inTwin)
      refuse(`The edit brings in \`${word}\`, a name that ${twin.original.name} uses for something else.`, byHand);
    const outer = local ? undefined : edited.source.variables.get(leaf);
    const theirs = inTwin ?? twin.source.topLevel(word)?.declarations[0];
    const { meaningOf } = edited.source.dialect;
    const isShared = () =>
      edited.source === twin.source ||
      (theirs && (inTwin || meaningOf(theirs, twin.source, project) === meaningOf(leaf, edited.source, project)));
    if ((local && !isNew && !inTwin) || (outer && !isShared())) {
      refuse(
        `The edit uses \`${word}\`, which ${twin.original.name} does not have.`,
        'Import or add it there, and ask again.',
      );
    }
    return word;
  }
}

function localAt(leaf: PlainNode, { source }: Copy): Variable | undefined {
  const variable = source.variables.get(leaf);
  return variable?.isLocal ? variable : undefined;
}

const wordIn =
  (copy: Copy) =>
  (leaf: PlainNode): string =>
    localAt(leaf, copy) ? '' : copy.source.textOf(leaf);

/** The parameters come first, so that one which only the edit uses is paired too. */
function withHead(copy: Copy): PlainNode[] {
  const head = copy.isWhole ? copy.source.leaves.slice(copy.holder.from, bodyOf(copy.holder).from) : [];
  return [...head.flatMap((leaf) => (leaf && localAt(leaf, copy) ? [leaf] : [])), ...copy.leaves];
}

function linesOf({ leaves, source: { text, tree } }: Copy): Line[] {
  const lines: Line[] = [];
  for (const leaf of leaves) {
    const last = lines.at(-1);
    const end = lineEnd(text, tree.tokens[leaf.from]?.end ?? leaf.end);
    if (last && leaf.start <= last.end) Object.assign(last, { end }).leaves.push(leaf);
    else lines.push({ leaves: [leaf], start: lineStart(text, leaf.start), end });
  }
  return lines;
}
