import { type InputType, standInType } from '../../languages/call-inputs';
import type { ValueKind } from '../../languages/oracle-tree';
import type { PlainType } from '../../languages/value-plans';
import { classesOfType } from './examples';
import { predictValues } from './prediction/predict-values';
import { valueClasses } from './prediction/value-classes';
import { contextLength } from './prediction/value-site';

const integer: InputType = { kind: 'integer', form: 'int' };
const text: InputType = { kind: 'text' };
/** A `share` scales the predictor's chance: most code accepts a boolean, so a wrong guess of one goes unnoticed. */
const options: { type: InputType; predicted: PlainType; kinds: ValueKind[]; share?: number }[] = [
  { type: integer, predicted: 'int', kinds: ['integer'] },
  { type: text, predicted: 'str', kinds: ['string'] },
  { type: { kind: 'sequence', form: 'list', element: integer }, predicted: 'list', kinds: ['list', 'array'] },
  { type: { kind: 'sequence', form: 'list', element: text }, predicted: 'list', kinds: ['list'], share: 0.5 },
  { type: { kind: 'real', form: 'float' }, predicted: 'float', kinds: ['real'] },
  { type: { kind: 'mapping', form: 'dict', key: text, value: integer }, predicted: 'dict', kinds: ['map'] },
  { type: { kind: 'boolean' }, predicted: 'bool', kinds: ['boolean'], share: 0.2 },
];

/** Types for a value of which nothing is declared, likeliest first: by the conditions, then by the value predictor. */
export function guessTypes(name: string, code: string, kinds: ValueKind[], weights?: string): InputType[] {
  const uses = [...code.matchAll(new RegExp(`(?<![\\w.])${name.replace(/\W/g, '')}\\b`, 'g'))];
  const sites = (uses.length > 0 ? uses.slice(-3).map(({ index }) => index) : [code.length]).map((at) => ({
    ...{ name, kind: 'variable' as const },
    before: code.slice(Math.max(0, at - contextLength), at),
    after: code.slice(at + name.length, at + name.length + contextLength),
  }));
  const predictions = predictValues(sites, weights);
  const chanceOf = (type: PlainType) =>
    predictions
      .flatMap((row) => classesOfType[type].map((each) => row[valueClasses.indexOf(each)] ?? 0))
      .reduce((sum, chance) => sum + chance / sites.length, 0);
  const ranked = options
    .map((option) => ({
      type: option.type,
      weight:
        (chanceOf(option.predicted) + (option.kinds.some((kind) => kinds.includes(kind)) ? 2 : 0)) *
        (option.share ?? 1),
    }))
    .sort((a, b) => b.weight - a.weight);
  return [...ranked.map(({ type }) => type), { kind: 'made', name: standInType }];
}
