import { dirname, join } from 'node:path';
import type { ContractOutline, Contracts } from '../../contracts';
import { javaNotation } from './java-notation';
import { outlineJava } from './java-outline';
import { javaLang, javaStandardTypes, parseJavaType } from './java-types';

const testable = new Map(
  [...javaLang, 'java.util.List', 'java.util.Set', 'java.util.Map', 'java.util.Collection', 'java.io.Serializable']
    .map(parseJavaType)
    .filter(({ name }) => name !== 'Object')
    .map((type) => [type.name.toLowerCase(), type]),
);

const builtInException = new RegExp(
  `^((${[
    'Runtime|NullPointer|Illegal(Argument|State|Access)|(Array|String)?IndexOutOfBounds|Arithmetic|ClassCast|ArrayStore',
    'NumberFormat|UnsupportedOperation|NegativeArraySize|Security|Interrupted|ClassNotFound|CloneNotSupported',
  ].join('|')})?Exception|(Assertion)?Error)$`,
);
const importedExceptions: Record<string, RegExp | undefined> = {
  'java.util': /^(NoSuchElement|EmptyStack|ConcurrentModification)Exception$/,
  'java.io': /^(IO|EOF|FileNotFound|UncheckedIO)Exception$/,
};

export const javaContracts: Contracts = {
  outline: outlineJava,
  locate(name, from) {
    const inPackage = (module: string) => {
      // The names of a nested type's outer types start with a capital, and the outermost names the file.
      const names = [...module.split('.'), name].filter((each) => each !== '');
      const file = names.findIndex((each) => /^[A-Z]/.test(each));
      return { path: `${join(sourceRoot(from), ...names.slice(0, file + 1))}.java`, name };
    };
    const imported = from.imports.find(({ local }) => local === name);
    if (imported) return [inPackage(imported.module)];
    const wildcards = from.imports.filter(({ local }) => local === '*').map(({ module }) => inPackage(module));
    return [{ path: join(dirname(from.path), `${name}.java`), name }, ...wildcards];
  },
  standardType(name, from) {
    const imported = from.imports.find(({ local }) => local === name);
    return imported && !imported.module.startsWith('java.') ? undefined : javaStandardTypes.get(name);
  },
  typeCalled: (word) => testable.get(word.toLowerCase()),
  knowsException: (name, from) =>
    /^[a-z].*\./.test(name) ||
    from.imports.some(
      ({ local, module }) => local === name || (local === '*' && importedExceptions[module]?.test(name)),
    ) ||
    builtInException.test(name),
  mayTest: (value, tested, related) =>
    value.nullable && value.name !== tested.name && (value.name === 'Object' || related),
  notation: () => javaNotation,
};

const sourceRoot = ({ path, packageName }: ContractOutline): string =>
  join(dirname(path), ...(packageName?.split('.').map(() => '..') ?? []));
