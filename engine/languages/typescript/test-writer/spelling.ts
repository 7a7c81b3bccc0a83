import { fits, type Input } from '../../call-inputs';
import type { Spelling } from '../../call-scripts';

export const javascriptSpelling: Spelling = {
  ...{ terminator: ';', construct: 'new ', spread: '...', missing: 'undefined' },
  declare: (_, name, source) => `const ${name} = ${source};`,
  plain(input, spell) {
    switch (input.kind) {
      case 'null':
        return input.form ?? 'null';
      case 'integer':
      case 'real':
        return `${input.value}${input.form === 'bigint' ? 'n' : ''}`;
      case 'sequence': {
        const items = `[${input.items.map(spell).join(', ')}]`;
        if (/\dArray$/.test(input.form)) return `new ${input.form}(${items})`;
        return input.form === 'set' ? `new Set(${items})` : items;
      }
      case 'mapping':
        return mapping(input.form, input.entries, spell);
      default:
        return JSON.stringify(input.value);
    }
  },
};

/** Gives a variable a type where the compiler would infer a wrong one. Places have none in JavaScript. */
export const typescriptSpelling: Spelling = {
  ...javascriptSpelling,
  declare({ declaration, type }, name, source, input) {
    if (declaration && !fits(input, type)) return `const ${name} = ${source} as never;`;
    const isLiteral = input.kind === 'made' ? /^[[{]/.test(source) : 'items' in input || 'entries' in input;
    // A constant would have the type of its one value, and comparing that with another does not compile.
    const widened = /^(number|string)$/.test(declaration ?? '');
    return `const ${name}${declaration && (isLiteral || widened) ? `: ${declaration}` : ''} = ${source};`;
  },
};

function mapping(form: string, entries: [Input, Input][], spell: (part: Input) => string): string {
  if (form === 'map') return `new Map([${entries.map((entry) => `[${entry.map(spell).join(', ')}]`).join(', ')}])`;
  const keyOf = (key: Input) =>
    'value' in key && /^[a-z]\w*$/i.test(String(key.value)) ? key.value : `[${spell(key)}]`;
  return entries.length === 0
    ? '{}'
    : `{ ${entries.map(([key, value]) => `${keyOf(key)}: ${spell(value)}`).join(', ')} }`;
}
