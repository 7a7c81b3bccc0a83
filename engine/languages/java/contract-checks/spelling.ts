import type { Spelling } from '../../call-scripts';

export const javaSpelling: Spelling = {
  ...{ terminator: ';', construct: 'new ', spread: '' },
  declare: ({ declaration }, name, source) => `${declaration} ${name} = ${source};`,
  brief: (source) => replaceQualified(source, (_, name) => name),
  plain(input, spell) {
    switch (input.kind) {
      case 'null':
        return 'null';
      case 'boolean':
        return String(input.value);
      case 'integer':
        if (input.form === 'long') return `${input.value}L`;
        return input.form === 'int' ? String(input.value) : `(${input.form}) ${input.value}`;
      case 'real':
        return real(input.form, input.value);
      case 'character':
        return `'${input.value === "'" ? "\\'" : JSON.stringify(input.value).slice(1, -1)}'`;
      case 'sequence':
        return sequence(input.form, input.items.map(spell));
      case 'mapping': {
        const maker = input.entries.length === 1 ? 'Collections.singletonMap' : 'Map.of';
        const parts = input.entries.flat().map(spell).join(', ');
        return `new ${input.form}<>(${parts && `java.util.${maker}(${parts})`})`;
      }
      default:
        return JSON.stringify(input.value);
    }
  },
};

/** Rewrites each type that is written with its package, outside strings and comments. */
export const replaceQualified = (source: string, replace: (packageName: string, name: string) => string): string =>
  source.replace(
    /"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)'|\/\/.*|(?<![\w.])((?:[a-z]\w*\.)+)([A-Z]\w*)/g,
    (whole, prefix?: string, name?: string) => (prefix && name ? replace(prefix.slice(0, -1), name) : whole),
  );

function real(form: string, value: number): string {
  if (Number.isFinite(value)) return `${value}${/[.e]/.test(String(value)) ? '' : '.0'}${form === 'float' ? 'f' : ''}`;
  const name = Number.isNaN(value) ? 'NaN' : `${value > 0 ? 'POSITIVE' : 'NEGATIVE'}_INFINITY`;
  return `${form === 'float' ? 'Float' : 'Double'}.${name}`;
}

function sequence(form: string, items: string[]): string {
  if (form.endsWith('[]')) return `new ${form} {${items.join(', ')}}`;
  // `asList` would spread a lone array, and take a lone null for one.
  const list = `java.util.${items.length === 1 ? 'Collections.singletonList' : 'Arrays.asList'}(${items.join(', ')})`;
  if (form === 'iterator') return items.length > 0 ? `${list}.iterator()` : 'java.util.Collections.emptyIterator()';
  return `new ${form}<>(${items.length > 0 ? list : ''})`;
}
