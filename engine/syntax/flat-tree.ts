import type { Node } from 'web-tree-sitter';

/**
 * The nodes that a cursor would visit, in the order of the text. A node's first child, if it has any, comes next, and
 * `after` is the index past its last descendant.
 */
export interface FlatTree {
  /** As `Node.typeId`. */
  types: Uint16Array;
  /** The id of its field in its parent, or 0. */
  fields: Uint16Array;
  starts: Int32Array;
  ends: Int32Array;
  after: Int32Array;
  /** 1 where it has children and `hasError`. */
  errors: Uint8Array;
}

// A cursor costs several calls into WebAssembly for each node, which is as much again as parsing. So the parser's own
// structures are read here, from its memory. Their layout is that of the pinned web-tree-sitter, as its subtree.h and
// parser.h give it, in bytes. A test compares the result with a cursor's, for every grammar.
const inLanguage = { longestAliases: 36, fieldSlices: 64, fieldEntries: 68, publicSymbols: 76, aliases: 84 };
const inSubtree = { padding: 4, size: 16, errorCost: 32, childCount: 36, symbol: 40, flags: 44, production: 66 };
/** A small leaf is packed into the 8 bytes that would point to it. Its flags follow the bit that says so. */
const inPacked = { symbol: 1, padding: 6, size: 7 };
const slotBytes = 8;
const flag = { visible: 1, extra: 4 };
const errorSymbol = 0xffff;

/** Each level of the walk holds these numbers. */
const level = { slot: 0, lastSlot: 1, structural: 2, production: 3, field: 4, node: 5, width: 6 };

/** `root` is that of a whole tree, and `memory` the parser's. */
export function flatten(root: Node, memory: ArrayBufferLike): FlatTree {
  const count = root.descendantCount;
  const tree: FlatTree = {
    types: new Uint16Array(count),
    fields: new Uint16Array(count),
    starts: new Int32Array(count),
    ends: new Int32Array(count),
    after: new Int32Array(count),
    errors: new Uint8Array(count),
  };
  const language = (root.tree.language as unknown as [number])[0];
  fill(tree, new DataView(memory), language, root.id);
  return tree;
}

/** Hidden nodes can nest without limit, so the walk keeps its own stack. */
function fill(tree: FlatTree, view: DataView, language: number, rootSlot: number): void {
  const { types, fields, starts, ends, after, errors } = tree;
  const longestAliases = view.getUint16(language + inLanguage.longestAliases, true);
  const aliases = view.getUint32(language + inLanguage.aliases, true);
  const publicSymbols = view.getUint32(language + inLanguage.publicSymbols, true);
  const stack: number[] = [];
  let [slot, lastSlot, structural, production, outerField, depth] = [rootSlot, rootSlot, 0, 0, 0, 0];
  let [count, position] = [0, 0];
  for (;;) {
    while (slot > lastSlot) {
      if (depth === 0) return;
      depth -= level.width;
      const node = stack[depth + level.node] ?? -1;
      if (node >= 0) after[node] = count;
      slot = stack[depth + level.slot] ?? 0;
      lastSlot = stack[depth + level.lastSlot] ?? 0;
      structural = stack[depth + level.structural] ?? 0;
      production = stack[depth + level.production] ?? 0;
      outerField = stack[depth + level.field] ?? 0;
    }
    const at = view.getInt32(slot, true);
    const isPacked = (at & 1) === 1;
    const flags = isPacked ? at >> 1 : view.getUint8(at + inSubtree.flags);
    const symbol = isPacked ? view.getUint8(slot + inPacked.symbol) : view.getUint16(at + inSubtree.symbol, true);
    const padding = isPacked ? view.getUint8(slot + inPacked.padding) : view.getInt32(at + inSubtree.padding, true);
    const size = isPacked ? view.getUint8(slot + inPacked.size) : view.getInt32(at + inSubtree.size, true);
    const children = isPacked ? 0 : view.getInt32(at + inSubtree.childCount, true);
    slot += slotBytes;

    let alias = 0;
    let field = 0;
    if ((flags & flag.extra) === 0) {
      if (production > 0) {
        alias = view.getUint16(aliases + 2 * (production * longestAliases + structural), true);
        field = fieldAt(view, language, production, structural);
      }
      // A hidden node hands its field on to what it holds.
      field ||= outerField;
      structural++;
    }
    const node = (flags & flag.visible) !== 0 || alias !== 0 || count === 0 ? count++ : -1;
    if (node >= 0) {
      const shown = alias || symbol;
      types[node] = shown === errorSymbol ? shown : view.getUint16(publicSymbols + 2 * shown, true);
      fields[node] = field;
      // The parser counts two bytes for each UTF-16 unit.
      starts[node] = (position + padding) >> 1;
      ends[node] = (position + padding + size) >> 1;
      after[node] = count;
      errors[node] = Number(children > 0 && view.getInt32(at + inSubtree.errorCost, true) > 0);
    }
    if (children === 0) {
      position += padding + size;
      continue;
    }
    stack[depth + level.slot] = slot;
    stack[depth + level.lastSlot] = lastSlot;
    stack[depth + level.structural] = structural;
    stack[depth + level.production] = production;
    stack[depth + level.field] = outerField;
    stack[depth + level.node] = node;
    depth += level.width;
    // The children lie just before their parent.
    slot = at - children * slotBytes;
    lastSlot = at - slotBytes;
    structural = 0;
    production = view.getUint16(at + inSubtree.production, true);
    outerField = node >= 0 ? 0 : field;
  }
}

/** An entry holds a field's id in two bytes, a child's index in one, and whether it is only inherited in one. */
function fieldAt(view: DataView, language: number, production: number, child: number): number {
  const slice = view.getInt32(language + inLanguage.fieldSlices, true) + 4 * production;
  const first = view.getInt32(language + inLanguage.fieldEntries, true) + 4 * view.getUint16(slice, true);
  const end = first + 4 * view.getUint16(slice + 2, true);
  for (let entry = first; entry < end; entry += 4) {
    if (view.getUint8(entry + 2) === child && view.getUint8(entry + 3) === 0) return view.getUint16(entry, true);
  }
  return 0;
}
