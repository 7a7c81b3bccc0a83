import { types } from 'node:util';
import MagicString from 'magic-string';
import type { ValueClass } from '../../../engine/experiments/inputs/prediction/value-classes';
import { contextLength } from '../../../engine/experiments/inputs/prediction/value-site';
import {
  endOf,
  isCall,
  isMember,
  keyOf,
  type Node,
  parentOf,
  startOf,
  walk,
} from '../../../probes/node/running/source/ast';
import { parseSource } from '../../../probes/node/running/source/parse';
import type { RecordedSite } from '../recorded-sites';

const readingFields = new Set([
  'argument',
  'arguments',
  'test',
  'consequent',
  'alternate',
  'right',
  'init',
  'object',
  'elements',
  'expressions',
  'discriminant',
]);
/** A site is recorded at these of its uses, so that a loop counts little and later calls count too. */
const recordedUses = new Set([1, 3, 10, 40, 200]);

/** Rewrites modules so that each read of a name, a member or a call's result is noted. Callees are left out. */
export class Observer {
  readonly sites: RecordedSite[] = [];
  private readonly counts: number[] = [];

  readonly note = <T>(site: number, value: T): T => {
    const count = (this.counts[site] ?? 0) + 1;
    this.counts[site] = count;
    if (count <= 200 && recordedUses.has(count)) this.sites[site]?.classes.push(classOf(value));
    return value;
  };

  instrument(path: string, text: string, project: string): string {
    const edited = new MagicString(text);
    walk(parseSource(path, text).tree, (node) => {
      const named = isCall(node) ? node.callee : node;
      const place = isMember(named) ? named.property : named;
      const name = isMember(named) ? keyOf(named) : named.type === 'Identifier' ? named.name : undefined;
      if (!name || name === 'undefined' || !isRead(node)) return;
      const kind = isCall(node) ? 'return' : isMember(node) ? 'attribute' : 'variable';
      const before = text.slice(Math.max(0, startOf(place) - contextLength), startOf(place));
      const after = text.slice(endOf(place), endOf(place) + contextLength);
      const site = this.sites.push({ project, name, kind, before, after, classes: [] }) - 1;
      this.counts.push(0);
      edited.appendRight(startOf(node), ` __note(${site}, `).prependLeft(endOf(node), ')');
    });
    return edited.toString();
  }
}

function isRead(node: Node): boolean {
  const parent = parentOf(node);
  if (!parent || /^(Optional|Update|Rest|ArrayPattern)/.test(parent.type)) return false;
  if (parent.type === 'UnaryExpression' && /^(typeof|delete)$/.test(parent.operator) && !isCall(node)) return false;
  for (let at: Node | undefined = node; at && (at === node || isMember(at)); at = parentOf(at)) {
    const above = parentOf(at);
    if (above?.type === 'NewExpression' && above.callee === at) return false;
  }
  if (parent.type === 'BinaryExpression' || parent.type === 'LogicalExpression') return true;
  if (parent.type === 'ObjectProperty')
    return parent.value === node && !parent.shorthand && parentOf(parent)?.type === 'ObjectExpression';
  if (isMember(parent) && parent.computed) return true;
  return Object.entries(parent).some(([field, value]) => readingFields.has(field) && [value].flat().includes(node));
}

/** A plain object and a `Map` are both what Python calls a dict. */
function classOf(value: unknown): ValueClass {
  const filled = (size: number) => (size > 0 ? 'nonempty' : 'empty');
  if (value === undefined || value === null) return 'none';
  if (typeof value === 'boolean') return value ? 'true' : 'false';
  if (typeof value === 'number')
    return `${Number.isInteger(value) ? 'int' : 'float'}-${value < 0 ? 'negative' : value === 0 ? 'zero' : 'positive'}`;
  if (typeof value === 'string') return `str-${filled(value.length)}`;
  if (typeof value === 'function') return 'callable';
  if (Array.isArray(value)) return `list-${filled(value.length)}`;
  if (types.isSet(value) || types.isMap(value)) return `${value instanceof Set ? 'set' : 'dict'}-${filled(value.size)}`;
  const isPlain = typeof value === 'object' && [Object.prototype, null].includes(Object.getPrototypeOf(value));
  return isPlain ? `dict-${filled(Object.keys(value).length)}` : 'object';
}
