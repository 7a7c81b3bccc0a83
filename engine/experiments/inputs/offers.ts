import { languageOf } from '../../languages/languages';
import type { Loaded, ProgramSource, Slot } from '../../languages/running';
import { type Offer, type Offers, type PlainType, plainTypeSchema, type ValuePlan } from '../../languages/value-plans';
import { classesOfType, examplesOf, neighboursOf, standIn } from './examples';
import { classFrequencies, predictValues } from './prediction/predict-values';
import { type ValueClass, valueClasses } from './prediction/value-classes';
import { contextLength, type ValueSite } from './prediction/value-site';

/** For each site, a distribution over `valueClasses`. */
type Predictor = (sites: readonly ValueSite[], weights?: string) => number[][];
export type Offering = (loaded: Loaded, sources: ProgramSource[]) => Offers;

const everyType = plainTypeSchema.options;
const objectClasses: ValueClass[] = ['object', 'callable', 'resource'];
export const anySlot: Slot = {
  name: 'item',
  discarded: false,
  fits: everyType,
  suggested: [],
  tested: [],
  declared: [],
  values: [],
  keys: [],
  lengths: [],
  raises: [],
};

/** Weighs the values for each slot: the predictor says what is usual there, and the code says what can work. */
export function offerValues(loaded: Loaded, sources: ProgramSource[], predict: Predictor = predictValues): Offers {
  const literals = loaded.programs.flatMap((program) => program.literals);
  const lines = sources.map(({ text }) => text.split('\n'));
  const open = loaded.slots.flatMap((slot) => {
    const site =
      slot.fits.length > 0 && !slot.discarded && slot.site && valueSite(slot.site, lines[slot.site.program] ?? []);
    return site ? [{ slot, site }] : [];
  });
  const weights = languageOf(sources[0]?.path ?? '')?.running.valueWeights;
  const predictions = predict(
    open.map(({ site }) => site),
    weights,
  );
  const predicted = new Map(open.map(({ slot }, index) => [slot, predictions[index]]));
  const usual = classFrequencies('variable', weights);
  const keySlot: Slot = { ...anySlot, name: 'key', declared: [{ type: 'str' }] };
  return Object.fromEntries([
    ['*', offerFor(anySlot, usual, literals)],
    ['*<key>', offerFor(keySlot, usual, literals)],
    ...loaded.slots.map((slot) => [slot.name, offerFor(slot, predicted.get(slot) ?? usual, literals)]),
  ]);
}

function valueSite({ kind, name, span }: NonNullable<Slot['site']>, lines: string[]): ValueSite {
  const first = Math.max(0, span.startLine - 30);
  const text = lines.slice(first, span.endLine + 30).join('\n');
  const offsetOf = (line: number, column = 1) =>
    lines.slice(first, line - 1).reduce((sum, each) => sum + each.length + 1, column - 1);
  const [start, end] = [offsetOf(span.startLine, span.startColumn), offsetOf(span.endLine, span.endColumn)];
  const within = text.slice(start, end);
  const at = start + Math.max(0, kind === 'return' ? within.lastIndexOf(`${name}(`) : within.lastIndexOf(name));
  const before = text.slice(Math.max(0, at - contextLength), at);
  const after = text.slice(at + name.length, at + name.length + contextLength);
  return { name, kind: kind === 'item' ? 'attribute' : kind, before, after };
}

function offerFor(slot: Slot, prediction: number[], literals: ValuePlan[]): Offer {
  if (slot.discarded) {
    const candidates = [standIn, ...slot.raises.map((type): ValuePlan => ({ kind: 'raise', type }))];
    return {
      candidates: candidates.map((value) => ({ value, weight: value === standIn ? 1 : 0.2 })),
      likeliest: standIn,
      sturdiest: standIn,
    };
  }
  const weights = new Map<string, Offer['candidates'][number]>();
  const add = (value: ValuePlan, weight: number) => {
    const key = JSON.stringify(value);
    weights.set(key, { value, weight: weight + (weights.get(key)?.weight ?? 0) });
  };
  const chanceOf = (name: ValueClass | undefined) => (name ? (prediction[valueClasses.indexOf(name)] ?? 0) : 0);
  const declaredTypes = slot.declared.flatMap((each) => ('type' in each ? [each.type] : []));
  const declaredValues = slot.declared.flatMap((each) => ('value' in each ? [each.value] : []));
  const isDeclared = declaredValues.length > 0 || declaredTypes.some((type) => type !== 'none');
  const types = isDeclared ? declaredTypes : [...new Set([...slot.fits, ...slot.tested])];
  const isNarrowed = slot.fits.length < everyType.length;

  // The most ordinary value of each type competes to be the likeliest, with the weight of its whole type.
  const leaders = declaredValues.map((value) => ({ value, weight: 1 }));
  if (!isDeclared)
    leaders.push({ value: standIn, weight: objectClasses.reduce((sum, name) => sum + chanceOf(name), 0.05) });
  for (const { value, weight } of leaders) add(value, weight);
  for (const type of types) {
    const bonus = isDeclared ? 0.3 : slot.suggested[0] === type ? 1 : slot.suggested.includes(type) ? 0.3 : 0;
    const examples = examplesOf(type, slot);
    const shares = examples.map((_, index) => chanceOf(classesOfType[type][index]) + bonus / (1 + 2 * index) + 0.002);
    for (const [index, variants] of examples.entries()) {
      for (const [rank, value] of variants.entries())
        add(value, (shares[index] ?? 0) / (rank === 0 ? 1 : 2 * variants.length));
    }
    const usual = examples[type === 'bool' && (shares[1] ?? 0) > (shares[0] ?? 0) ? 1 : 0]?.[0];
    const weight = shares.reduce((sum, share) => sum + share) * (type === 'none' && isDeclared ? 0.1 : 1);
    if (usual && (isDeclared || slot.fits.includes(type))) leaders.push({ value: usual, weight });
    if (usual && slot.tested.includes(type)) add(usual, 0.5);
    const written = literals.filter(({ kind }) => kind === type).slice(0, 6);
    for (const value of written) add(value, (shares[0] ?? 0) / 4 / written.length);
  }
  for (const value of slot.values.filter((each) => !isDeclared || suits(each, declaredTypes))) {
    add(value, 0.5);
    for (const neighbour of neighboursOf(value)) add(neighbour, 0.3);
  }
  for (const type of slot.raises) add({ kind: 'raise', type }, 0.15);

  const likeliest = leaders.reduce((best, each) => (each.weight > best.weight ? each : best)).value;
  const candidates = [...weights.values()].sort((a, b) => b.weight - a.weight).slice(0, 32);
  const oddities = (slot.oddities ?? []).map((value) => ({ value, weight: 0.1 }));
  return {
    candidates: [...candidates, ...oddities].map(({ value, weight }) => ({ value, weight: Number(weight.toFixed(4)) })),
    likeliest,
    sturdiest: isDeclared || isNarrowed ? likeliest : (slot.values.find((value) => 'value' in value) ?? standIn),
  };
}

/** Whether an annotation allows a value that the code compares with. Code that tests for nothing expects it. */
function suits({ kind }: ValuePlan, declared: PlainType[]): boolean {
  const type = plainTypeSchema.safeParse(kind).data;
  return !type || type === 'none' || declared.includes(type) || (type === 'int' && declared.includes('float'));
}
