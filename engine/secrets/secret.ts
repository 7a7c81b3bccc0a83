import { unescape as decodePercents } from 'node:querystring';
import { holdsToken, isPlain, looksRandom } from './plain-values';

export interface Secret {
  text: string;
  /** False for one with harmless pieces, such as the scheme and host of a connection string. */
  isSecretThroughout: boolean;
  /** It stays hidden even where the project's own source spells it out. */
  isFirm: boolean;
}

const longestSecret = 16_000;
const shortestEncoded = 8;

const passwordInAddress = /\/\/[^/:@\s]*:(\S+)@|\/\/([^/:@\s]+)@|:\w+\/(\S+)@/g;
const afterScheme = /^(?:Bearer|Basic|Token) (\S+)$/gi;
const namedValue = /[\w.-] ?=(?!=) ?(?:"([^"]*)"|'([^']*)'|\{([^}]*)\}|([^;&\s]+))|": ?"((?:[^"\\]|\\.)*)"/g;
/** An address, JSON, named values, or several words. */
const compound = /:\/\/|^jdbc:|^[[{]\s*["{]|(^|;)[A-Za-z_.-]+=[^=]|\s/;

/** What must be hidden of a value: itself, the parts that code takes out of it, and their usual encodings. */
export function secretsIn(
  written: string,
  { isVariable, isPassword }: { isVariable: boolean; isPassword?: boolean },
): Secret[] {
  const value = written.trim().slice(0, longestSecret);
  if (!isPassword && isPlain(value)) return [];
  const secret = (text: string, isSecretThroughout: boolean): Secret => ({
    text,
    isSecretThroughout,
    isFirm: isVariable && text.length >= 8 && !/\s/.test(text) && looksRandom(text),
  });
  const isCompound = compound.test(value);
  const parts = partsOf(value, isCompound);
  const encoded = (isCompound ? parts : [value]).flatMap(encodingsOf);
  return [secret(value, !isCompound), ...[...parts, ...encoded].map((text) => secret(text, true))];
}

function partsOf(value: string, isCompound: boolean): string[] {
  const found = (pattern: RegExp) => [...value.matchAll(pattern)].map((match) => match.slice(1).find(Boolean) ?? '');
  // `user:password`, as for basic authentication.
  if (!isCompound) return found(/^[\w.@-]+:(\S+)$/g).filter((part) => !isPlain(part));
  // A password is one by its place, however plain it looks.
  const passwords = [...found(passwordInAddress), ...found(afterScheme)].filter(({ length }) => length >= 4);
  const steps = found(/(?<!\/)\/([\w~:+-]+)(?=$|[/?#])/g).filter((step) => holdsToken(step) || step.length >= 12);
  const words = value.split(/\s+/).filter((word) => holdsToken(word) && !compound.test(word));
  const others = [...found(namedValue), ...steps, ...words].filter((part) => !isPlain(part) && !part.includes('://'));
  return [...passwords, ...others].flatMap((part) => [part, decodePercents(part)]);
}

/** Base64 spells a text in one of three ways, by how many bytes come before it. */
function encodingsOf(text: string): string[] {
  if (text.length < shortestEncoded || text.length > 200) return [];
  const bytes = Buffer.from(text);
  const inBase64 = [0, 1, 2].map((lead) => {
    const spelt = Buffer.concat([Buffer.alloc(lead), bytes]).toString('base64');
    return spelt.slice(Math.ceil((lead * 4) / 3), Math.floor(((lead + bytes.length) * 4) / 3));
  });
  return [...inBase64, bytes.toString('hex')];
}
