import { dirname, join } from 'node:path';
import type { Contracts } from '../../contracts';
import { valueType } from '../../oracle-tree';
import { compilerTypesOf } from './compiler-types';
import { scriptNotation } from './typescript-notation';
import { isTyped, outlineScript } from './typescript-outline';
import { runtimeType, scriptStandardTypes } from './typescript-types';

const operators = ['string', 'number', 'boolean', 'function', 'symbol', 'bigint', 'Array'];
const testable = new Map([
  ...[...operators, 'Date', 'RegExp', 'Map', 'Set', 'Promise', 'Error'].map(
    (name) => [name.toLowerCase(), runtimeType(name)] as const,
  ),
  ['integer', valueType('integer', 'integer')],
]);
const notations = { typed: scriptNotation(true), untyped: scriptNotation(false) };
const endings = ['.ts', '.tsx', '.mts', '.d.ts', '.js', '.jsx', '.mjs', '/index.ts', '/index.js'];

export const typescriptContracts: Contracts = {
  outline: outlineScript,
  locate(local, from) {
    return from.imports
      .filter((each) => (each.local === local || each.local === '*') && each.module.startsWith('.'))
      .flatMap(({ module, name }) => {
        const base = join(dirname(from.path), module.replace(/\.[cm]?[jt]sx?$/, ''));
        return endings.map((ending) => ({ path: join(base + ending), name: name === '*' ? local : name }));
      });
  },
  standardType: (name, from) =>
    from.imports.some(({ local }) => local === name) ? undefined : scriptStandardTypes.get(name),
  inferTypes: (target, path, workspace) => (isTyped(path) ? compilerTypesOf(target, path, workspace) : undefined),
  readsNumbers: true,
  typeCalled: (word) => testable.get(word.toLowerCase()),
  knowsException: (name, from) =>
    /^(Type|Range|Syntax|Reference|URI|Eval|Aggregate)?Error$/.test(name) ||
    from.imports.some(({ local }) => local === name),
  // `instanceof` does not compile on a primitive, and an interface has no value to stand after it.
  comparesIdentities: true,
  mayTest: (value, tested) =>
    [...operators, 'integer'].includes(tested.text) ||
    value.kind === 'unknown' ||
    value.name === 'unknown' ||
    value.declaredIn !== undefined,
  notation: (path) => (isTyped(path) ? notations.typed : notations.untyped),
};
