import { identifiersOf } from './words';

export interface WrittenName {
  /** Packages and classes, then the function's own name. */
  path: string[];
  /** For each parameter, the words that could tell it: its name and its simple type. Absent with no brackets. */
  parameters?: string[][];
}

const segment = String.raw`(?:<\w+>|[\p{L}_$][\p{L}\p{N}_$]*|(?<=\.)\d+(?=\.))`;
const namePattern = new RegExp(String.raw`${segment}(?:\.${segment})*`, 'gu');
const longestText = 2000;

/** Finds the function's name in a line that may also hold numbering, Markdown, modifiers or a remark. */
export function parseName(text: string): WrittenName | undefined {
  const line = text
    .slice(0, longestText)
    .replaceAll('\\_', '_')
    .replace(/\.(?:py|java|[cm]?[jt]sx?)(?::\d+)?(?:::?|#)(?=\S)/g, '.')
    .replace(/(?<=[\w>])(?:::|[#/$:])(?=[\w<])/g, '.')
    .replace(/\.<locals>/g, '');
  const names = [...line.matchAll(namePattern)].map((match) => {
    const rest = line.slice(match.index + match[0].length);
    const [called, dotted, quoted] = [rest.startsWith('('), match[0].includes('.'), line[match.index - 1] === '`'];
    return { name: match[0], rest, called, strength: 4 * Number(called) + 2 * Number(dotted) + Number(quoted) };
  });
  const [found] = names.toSorted((a, b) => b.strength - a.strength);
  // In a sentence, a plain word is not taken for a name.
  if (!found || (found.strength === 0 && names.length > 1 && !/^\s*(?:$|[-–—:(])/.test(found.rest))) {
    const codeLike = names.find(({ name }) => /_|\p{Ll}\p{Lu}/u.test(name));
    const declared = /^(?:def|function|method|new)$/i.test(found?.name ?? '') ? names[1] : undefined;
    const chosen = codeLike ?? declared;
    return chosen && { path: [chosen.name] };
  }
  const path = found.name.split('.');
  return found.called ? { path, parameters: parseParameters(found.rest) } : { path };
}

function parseParameters(bracketed: string): string[][] | undefined {
  const parts = [''];
  let depth = 0;
  for (const character of bracketed.slice(1).replace(/[-=]>/g, ' ')) {
    if (character === ')' && depth === 0) break;
    if (')]}>'.includes(character)) depth = Math.max(0, depth - 1);
    if (depth === 0 && character === ',') parts.push('');
    // What stands inside brackets, such as a type's arguments, is too often left out to be compared.
    else if (depth === 0) parts[parts.length - 1] += character;
    if ('([{<'.includes(character)) depth++;
  }
  if (parts.join().trim() === '...') return undefined;
  return parts.map(parameterWords).filter((words) => words.length > 0 && !/^(?:self|cls)$/.test(words[0] ?? ''));
}

function parameterWords(parameter: string): string[] {
  const declared = parameter.replace(/=.*/s, '').replaceAll('...', '[]');
  const dimensions = '[]'.repeat(declared.split('[]').length - 1);
  return identifiersOf(declared.replace(/(?:[\w$]+\.)+|\bfinal\b/g, '')).map((word) => word + dimensions);
}
