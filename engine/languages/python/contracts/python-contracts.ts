import { dirname, join } from 'node:path';
import { foldersUpFrom } from '../../../workspace/paths';
import type { Contracts } from '../../contracts';
import { valueType } from '../../oracle-tree';
import { pythonNotation } from './python-notation';
import { outlinePython } from './python-outline';
import { parsePythonType, pythonStandardTypes } from './python-types';

const builtIn = 'int float bool str bytes bytearray list tuple set frozenset dict callable'.split(' ');
const testable = new Map([
  ...builtIn.map((name) => [name, parsePythonType(name)] as const),
  ...Object.entries({ integer: 'int', boolean: 'bool', string: 'str', dictionary: 'dict' }).map(
    ([word, name]) => [word, parsePythonType(name)] as const,
  ),
  ...['number', 'numeric'].map((word) => [word, valueType('real', 'number', { text: '(int, float)' })] as const),
]);

const builtInException = new RegExp(
  `^((${[
    'Value|Type|Key|Index|Lookup|Attribute|Runtime|NotImplemented|Arithmetic|ZeroDivision|Overflow|Assertion',
    'OS|IO|EOF|FileNotFound|FileExists|NotADirectory|IsADirectory|Permission|Timeout|Unicode(En|De)code',
  ].join('|')})Error|Exception|StopIteration)$`,
);

export const pythonContracts: Contracts = {
  outline: outlinePython,
  locate(local, from, workspace) {
    const imported = from.imports.find((each) => each.local === local);
    if (!imported) return [];
    const [, dots = '', module = ''] = /^(\.*)(.*)$/.exec(imported.module) ?? [];
    const folders = foldersUpFrom(dirname(from.path), dots ? undefined : dirname(workspace.root));
    const roots = dots ? folders.slice(dots.length - 1, dots.length) : [...folders, join(workspace.project, 'src')];
    return roots
      .map((root) => join(root, ...module.split('.')))
      .flatMap((base) => [`${base}.py`, join(base, '__init__.py')])
      .map((path) => ({ path, name: imported.name }));
  },
  standardType: (name) => pythonStandardTypes.get(name === 'string' ? 'str' : name),
  typeCalled: (word) => testable.get(word.toLowerCase()),
  knowsException: (name, from) =>
    /^\w+(\.\w+)+$/.test(name) || builtInException.test(name) || from.imports.some(({ local }) => local === name),
  measuresAnything: true,
  // Of a float, "is an integer" speaks of its value.
  mayTest: (value, tested) => !(value.kind === 'real' && tested.kind === 'integer'),
  notation: () => pythonNotation,
};
