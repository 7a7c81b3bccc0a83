import { stripVTControlCharacters, styleText } from 'node:util';
import { showsColours } from '../command-thread';

/** Code, test output and model text must not be able to move the cursor or retitle the window. */
export const plain = (text: string): string =>
  stripVTControlCharacters(text).replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\uFFFD');

/** Makes text plain, then styles it if a person is looking. */
export const styled = (style: 'bold' | 'dim' | 'green' | 'red' | 'yellow', text: string): string =>
  showsColours() ? styleText(style, plain(text), { validateStream: false }) : plain(text);

export const indent = (text: string, spaces: number): string => text.replace(/^(?=.)/gm, ' '.repeat(spaces));

export const percent = (share: number): string => (share > 0 && share < 0.005 ? '<1%' : `${Math.round(share * 100)}%`);
