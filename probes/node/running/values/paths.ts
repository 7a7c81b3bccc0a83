import type { Step, ValuePath } from '../../../../engine/languages/value-paths';
import * as keys from '../../../../engine/languages/value-paths';
import { isName, quote, shortened } from './keys';

/** By key: the step by which each value of the present run is reached. */
export const paths = new Map<string, ValuePath>();

function noted(key: string, owner: string, step: Step): string {
  paths.set(key, { owner, step });
  return key;
}

export const elementKey = (owner: string, index: number): string =>
  noted(keys.elementKey(owner, index), owner, { kind: 'element', index });

export const unnamedKey = (owner: string, index: number): string =>
  noted(keys.unnamedKey(owner, index), owner, { kind: 'key', index });

export const questionKey = (owner: string, name: string, slot: string): string =>
  noted(keys.questionKey(owner, name), owner, { kind: 'question', name, slot });

export const resultKey = (key: string, owner: string, given: string): string =>
  noted(key, owner, { kind: 'result', given });

export function memberKey(owner: string, name: string): string {
  if (isName(name)) return noted(`${owner}.${name}`, owner, { kind: 'member', name });
  if (/^(0|[1-9]\d{0,8})$/.test(name)) return elementKey(owner, Number(name));
  const label = quote(name);
  return noted(shortened(`${owner}[${label}]`), owner, { kind: 'entry', label });
}
