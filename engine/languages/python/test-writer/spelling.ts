import type { Spelling } from '../../call-scripts';

export const pythonSpelling: Spelling = {
  ...{ terminator: '', construct: '', spread: '*' },
  declare: (_, name, source) => `${name} = ${source}`,
  keyword: (name, source) => `${name}=${source}`,
  plain(input, spell) {
    switch (input.kind) {
      case 'null':
        return 'None';
      case 'boolean':
        return input.value ? 'True' : 'False';
      case 'integer':
        return String(input.value);
      case 'real':
        if (!Number.isFinite(input.value)) return `float("${String(input.value).toLowerCase().replace('inity', '')}")`;
        return /[.e]/.test(String(input.value)) ? String(input.value) : `${input.value}.0`;
      case 'mapping':
        return `{${input.entries.map(([key, value]) => `${spell(key)}: ${spell(value)}`).join(', ')}}`;
      case 'sequence':
        return sequence(input.form, input.items.map(spell));
      default:
        return (input.kind === 'bytes' ? 'b' : '') + JSON.stringify(input.value);
    }
  },
};

function sequence(form: string, items: string[]): string {
  const inside = items.join(', ');
  if (form.startsWith('tuple')) return `(${inside}${items.length === 1 ? ',' : ''})`;
  if (form === 'set') return items.length > 0 ? `{${inside}}` : 'set()';
  return form === 'list' ? `[${inside}]` : `${form}([${inside}])`;
}
