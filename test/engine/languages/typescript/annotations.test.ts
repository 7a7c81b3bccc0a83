import { expect, test } from 'vitest';
import type { ValueType } from '../../../../engine/languages/oracle-tree';
import { outlineScript } from '../../../../engine/languages/typescript/contracts/typescript-outline';

function inShort({ kind, name, optional, key, element }: ValueType): string {
  const parts = /^(array|set|map)$/.test(kind) ? [key, element].flatMap((each) => (each ? inShort(each) : [])) : [];
  return `${kind} ${name}`.trim() + (parts.length > 0 ? `<${parts.join(', ')}>` : '') + (optional ? '?' : '');
}

async function parametersIn(path: string, text: string): Promise<string[] | undefined> {
  const [target] = (await outlineScript(path, text)).functions;
  return target?.parameters.map(({ type }) => inShort(type));
}

test.each([
  ['number', 'real number'],
  ['any', 'unknown any'],
  ['unknown', 'object unknown'],
  ['Job | null', 'object Job?'],
  ['readonly (Job | undefined)[]', 'array Array<object Job?>'],
  ['ReadonlyMap<string, /* by day */ Job[]>', 'map ReadonlyMap<string string, array Array<object Job>>'],
  ['Uint8Array', 'array Uint8Array<real number>'],
  ['((job: Job) => void) | null', 'function Function?'],
  ['Parameters<typeof run>', 'object Parameters'],
  ['keyof Job', 'object'],
])('the annotation %s', async (written, type) => {
  expect(await parametersIn('a.ts', `function f(one: ${written}) {}`)).toEqual([type]);
});

test.each([
  ['String', 'string string'],
  ['*', 'unknown'],
  ['Object', 'unknown Object'],
  ['?Job', 'object Job?'],
  ['number=', 'real number?'],
  ['Array.<number>', 'array Array<real number>'],
  ['number|string', 'unknown'],
  ['string or number', 'unknown'],
  ['Array<(', 'unknown'],
])('the JSDoc type %s, and the one after it', async (written, type) => {
  const text = `/**\n * @param {${written}} one\n * @param {...Job${written.length}} rest\n */\nfunction f(one, ...rest) {}`;
  expect(await parametersIn('a.js', text)).toEqual([type, `array Array<object Job${written.length}>`]);
});
