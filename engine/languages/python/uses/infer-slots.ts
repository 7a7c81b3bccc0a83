import * as z from 'zod';
import type { Loaded } from '../../running';
import { type Flow, need, note } from '../../uses/flow';
import { inferUses, sourcesOf } from '../../uses/infer';
import { has, type Piece, pieceSchema } from '../../uses/sketch';
import { extend, SlotTable, UsedSlot } from '../../uses/slots';
import type { Code, Dialect, Uses } from '../../uses/uses';
import { type PlainType, plainTypeSchema, type ValuePlan, valuePlanSchema } from '../../value-plans';
import { readCall } from './calls';
import { readOperator } from './operators';

/** A class of an installed library, as its adapter says that code gives it away. */
const signsSchema = z.object({
  value: valuePlanSchema,
  /** Members that only it has, and all those that it has. */
  ownMembers: z.array(z.string()),
  members: z.array(z.string()),
  /** A regular expression for the functions that take one. */
  takenBy: z.string(),
  /** A plain type that those functions take as well. */
  orType: plainTypeSchema.optional(),
});

const sketchesSchema = z.object({
  programs: z.array(
    z.object({
      fragment: z.array(pieceSchema),
      /** The other statements of the file that may run, each with the names that it gives values. */
      definitions: z.array(z.object({ names: z.array(z.string()), piece: pieceSchema })),
    }),
  ),
  /** By name: the plain types that have the member, the likeliest first. */
  members: z.record(z.string(), z.array(plainTypeSchema)),
  libraries: z.array(signsSchema),
});

const raisedBy = { variable: ['NameError'], attribute: ['AttributeError'], item: ['KeyError', 'IndexError'] };

/** Works out the slots of what the probe has loaded, and the `hints` that its stand-ins go by. */
export function inferSlots(loaded: Loaded, sketches: unknown): { loaded: Loaded; hints: object } {
  const { programs, members, libraries } = sketchesSchema.parse(sketches);
  const slots = new SlotTable((name) => new UsedSlot(name, plainTypeSchema.options));
  const typesWith = (member: string) => (Object.hasOwn(members, member) ? (members[member] ?? []) : []);
  const all = inferUses(programs.map(codeOf), slots, dialectWith(typesWith));
  for (const slot of slots.all.values()) conclude(slot, slots);
  for (const signs of libraries) recognise(signs, [...slots.all.values()]);
  const withSlots = loaded.programs.map((outline, at) => ({
    ...outline,
    statements: outline.statements.map((each, index) => ({
      ...each,
      slots: all[at] ? sourcesOf(all[at], index).map(({ name }) => name) : [],
    })),
  }));
  const described = [...slots.all.values()].filter(({ name }) => !name.endsWith('<compared>'));
  return {
    loaded: { ...loaded, programs: withSlots, slots: described.map((slot) => slot.describe()) },
    hints: hintsOf(slots, all),
  };
}

function codeOf({ fragment, definitions }: z.infer<typeof sketchesSchema>['programs'][number], number: number): Code {
  const byName = new Map<string, Piece[]>();
  for (const { names, piece } of definitions)
    for (const name of names) byName.set(name, [...(byName.get(name) ?? []), piece]);
  const targetIn = (pieces: Piece[]): Piece | undefined =>
    pieces.length > 0
      ? (pieces.find((each) => has(each, 'target')) ?? targetIn(pieces.flatMap(({ parts }) => parts)))
      : undefined;
  return {
    number,
    fragment,
    target: targetIn([...fragment, ...definitions.map(({ piece }) => piece)]),
    needed: [...byName.keys()],
    // A name whose own statement fails is invented after all.
    outer: (name) => ({ slot: name, statements: byName.get(name) }),
  };
}

const dialectWith = (typesWith: (member: string) => PlainType[]): Dialect => ({
  hasTuples: true,
  isStrictOnEntries: true,
  mayBeMissing: (flow, usual) => note(flow, 'values', ...(usual?.values ?? [])),
  raisedBy: (kind, caught) => (kind === 'return' ? caught : caught.filter((each) => raisedBy[kind].includes(each))),
  member(uses, piece, owner): Flow {
    const { name = '' } = piece;
    need(owner, ...typesWith(name));
    for (const { members } of owner.slots) if (!members.includes(name)) members.push(name);
    const flow = uses.member(owner, name);
    uses.site(flow, 'attribute', name, piece);
    return flow;
  },
  entry(uses, piece, owner, key): Flow {
    if (has(piece, 'stored')) return { slots: [] };
    need(owner, 'dict');
    note(owner, 'keys', key);
    (piece.is === 'index' && uses.caught.length === 0 ? uses.assumedKeys : uses.optionalKeys).add(key);
    const flow = uses.beyond(owner, `['${key}']`);
    uses.site(flow, 'item', key, piece);
    return flow;
  },
  operator: readOperator,
  call: (uses, call) => readCall(uses, call, typesWith),
});

function conclude(slot: UsedSlot, slots: SlotTable): void {
  const { name, values } = slot;
  // As in `(table > 0).all()`, which no plain value can do.
  if (slots.all.get(`${name}<compared>`)?.fits.has('bool') === false) slot.need([]);
  // An entry that the code names has the type that the annotation gives them all.
  if (slot.declared.length === 0)
    extend(slot.declared, slots.all.get(name.replace(/\['[^']*'\]$/, '[]'))?.declared ?? []);
  const isAllowed = ({ kind }: ValuePlan) =>
    slot.declared.length > 0
      ? slot.declared.some((each) => 'type' in each && each.type === kind)
      : [...slot.fits].some((type) => type === kind);
  slot.oddities.splice(0, slot.oddities.length, ...slot.oddities.filter(isAllowed));
  if (!slot.traits.has('converted')) return;
  // A conversion gives something. A test for None on its variable is there for another assignment.
  slot.fits.delete('none');
  values.splice(0, values.length, ...values.filter(({ kind }) => kind !== 'none'));
}

/** Whatever is handed to the library, or has members that only its class has, is of that class. */
function recognise(
  { value, ownMembers, members, takenBy, orType }: z.infer<typeof signsSchema>,
  slots: UsedSlot[],
): void {
  const isTaken = (slot: UsedSlot) => slot.takenBy.some((name) => new RegExp(takenBy).test(name));
  for (const slot of slots.some(isTaken) ? slots : []) {
    const isMarked = isTaken(slot) || slot.members.some((name) => ownMembers.includes(name));
    if (!isMarked || slot.declared.length > 0 || !slot.members.every((name) => members.includes(name))) continue;
    slot.declared.push({ value }, ...(orType && slot.fits.has(orType) ? [{ type: orType }] : []));
  }
}

function hintsOf(slots: SlotTable, all: Uses[]): object {
  const optionalKeys = all.flatMap((uses) => [...uses.optionalKeys]);
  const [first = [], second = []] = all.map((uses) => [...uses.assumedKeys]);
  const hints = [...slots.all.values()].map(
    ({ name, sites, fits, lengths, raises, members, keys, declared, values }) => [
      name,
      { sites, fits: [...fits], lengths, raises, members, keys, declared, values },
    ],
  );
  return {
    slots: Object.fromEntries(hints),
    optionalKeys,
    /** Every version takes these for granted. */
    assumedKeys: first.filter((key) => second.includes(key) && !optionalKeys.includes(key)),
  };
}
