import { createHash } from 'node:crypto';
import type { FunctionTokens } from '../../../languages/structure';
import { ownName, spellingOf } from './profile';

/** Hashes of a function's body, each blind to more than the one before. */
export interface Identity {
  /** Blind to layout, comments and the function's own name. */
  fingerprint: string;
  /** Also to a consistent change of local names. It alone tells the quotation marks within a string apart. */
  form: string;
  /** Also to constants. */
  shape: string;
}

export const digest = (text: string): string => createHash('sha1').update(text).digest('hex').slice(0, 16);

export const groupId = (members: readonly { fingerprint: string }[]): string =>
  digest([...new Set(members.map(({ fingerprint }) => fingerprint))].sort().join());

export function identityOf({ name, tokens, bodyStart }: FunctionTokens): Identity {
  const self = ownName(name);
  const numbers = new Map<string, string>();
  let [exact, form, shape] = ['', '', ''];
  for (const { kind, text } of tokens.slice(bodyStart)) {
    // Formatters add and drop these, and swap quotation marks.
    if (text === ';' || text === ',') continue;
    let word = kind === 'literal' ? text.replaceAll("'", '"') : text;
    if (kind === 'local' && text === self) word = '#self';
    if (kind === 'local' && !numbers.has(text)) numbers.set(text, `#${numbers.size}`);
    const numbered = kind === 'local' ? numbers.get(text) : word;
    exact += `${word} `;
    form += `${kind === 'literal' ? spellingOf(text) : numbered} `;
    shape += kind === 'literal' ? '# ' : `${numbered} `;
  }
  return { fingerprint: digest(exact), form: digest(form), shape: digest(shape) };
}
