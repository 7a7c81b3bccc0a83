import { basename, extname } from 'node:path';
import { parseLines } from 'dot-properties';
import { parse as parseEnv } from 'dotenv';
import { visit as visitJson } from 'jsonc-parser';
import { parseAllDocuments, visit as visitYaml } from 'yaml';
import { languageOf } from '../languages/languages';
import { looksRandom } from './plain-values';

/** `.env`, `.env.local`, `test.env`, `.envrc` and `.flaskenv`. */
export const isEnvFile = (path: string): boolean =>
  /^\.(flask)?env(rc)?([._-]|$)|\.env$/.test(basename(path)) && !languageOf(path);

/** What programs write for people or for each other. No one keeps a setting in these. */
export const holdsNoSettings = (path: string): boolean =>
  /\.(log|md|html|css|map|svg|png|jpe?g|pdf|zip|gz|jar|class|pyc|so|o|db|lock|sarif|tsbuildinfo)$/i.test(path);

/** What a test runner or a linter wrote cites places in the source. Settings do not, but for their comments. */
export const isToolOutput = (path: string, text: string): boolean =>
  !languageOf(path) &&
  /\w\.(py|[cm]?[jt]sx?|java)(:\d+|(\\?"|&quot;), line \d+)/.test(text.replace(/(^|\s)(#|;|\/\/).*|<!--.*/g, ''));

/** The values that a file defines, less their names. A file with mistakes gives those that can still be read. */
export function valuesInFile(path: string, text: string): string[] {
  if (text.includes('\0')) return [];
  const extension = extname(path).toLowerCase();
  if (languageOf(path)) return literalsIn(text, extension === '.py' ? pythonParts : braceParts);
  if (/^\.json[c5]?$/.test(extension)) return valuesInJson(text);
  if (/^\.ya?ml$/.test(extension)) return valuesInYaml(text);
  if (extension === '.properties')
    return parseLines(text).flatMap((line) => (Array.isArray(line) ? line.slice(1) : []));
  if (extension === '.toml') return literalsIn(text, pythonParts);
  if (extension === '.xml')
    return [...text.matchAll(/>([^<>]+)<\/|="([^"]*)"/g)].map((match) => match[1] ?? match[2] ?? '');
  // A key in a file of its own.
  if (/^\S+$|^-----BEGIN /.test(text.trim()) && !/^[\w.-]+=[^=]/.test(text)) return [text];
  const assigned = /^\.(ini|cfg|conf|cnf)$/.test(extension) ? /^[^#;\n=:]+[=:](.+)$/gm : /^[^#;\s=]+ *=(.+)$/gm;
  const values = [...text.matchAll(assigned)].map(([, value = '']) => value);
  return [...values, ...valuesInNote(text)].map((value) => value.trim().replace(/^(["'])(.*)\1$/, '$2'));
}

const longestNote = 20;

/** Credentials are also kept as a few lines of no set form: `.netrc`, `.pgpass`, a CSV file from a provider's console. */
function valuesInNote(text: string): string[] {
  const lines = text.trim().split(/\r?\n/);
  if (lines.length > longestNote) return [];
  return lines
    .filter((line) => !/^\s*([#;[]|[^\s=]+ *=[^=])/.test(line))
    .flatMap((line) => {
      const alone = /^\s*(?:[\w.-]+:?\s+)?([^\s,]+)\s*$/.exec(line)?.slice(1) ?? [];
      return [...alone, ...line.split(/[\s,;:"]+/).filter(looksRandom)];
    });
}

/** An ignored file that the user asks about is as likely a scratch file. Its constants and its keys count, not every text. */
export function settingsInOwnCode(path: string, text: string): string[] {
  const constants = text.match(/^(export )?(const )?[A-Z][A-Z\d_]+\b.*=.*(\n[ \t]+.*)*/gm)?.join('\n') ?? '';
  const isKey = (value: string) => !/\s/.test(value) && (looksRandom(value) || value.includes('://'));
  return [...valuesInFile(path, constants), ...valuesInFile(path, text).filter(isKey)];
}

/** Each variable as it is written, and with the others put in for `${NAME}`. */
export function variablesInEnvFile(text: string): [name: string, value: string][] {
  const variables = parseEnv(text);
  const expand = (written: string) =>
    written.replace(/\$\{(\w+)\}/g, (_, other: string) => process.env[other] ?? variables[other] ?? '');
  // Node's readers end a value at any `#`. Python's and the shell's end it only at one that follows a space.
  const withHashes = parseEnv(text.replace(/(?<=[^\s"'])#/g, '\0'));
  return [...Object.entries(variables), ...Object.entries(withHashes)].flatMap(([name, parsed]) => {
    const written = parsed.replaceAll('\0', '#');
    return [written, expand(written)].map((value): [string, string] => [name, value]);
  });
}

function valuesInJson(text: string): string[] {
  // A saved report of ours would otherwise have the next one's own words hidden.
  if (/^\{\s*"schemaVersion": ?\d+,\s*"kind"/.test(text)) return [];
  const values: string[] = [];
  visitJson(text, { onLiteralValue: (value: unknown) => void values.push(String(value)) });
  return values;
}

function valuesInYaml(text: string): string[] {
  const values: string[] = [];
  for (const document of parseAllDocuments(text, { schema: 'failsafe', uniqueKeys: false, logLevel: 'silent' })) {
    visitYaml(document, { Scalar: (role, { value }) => void (role !== 'key' && values.push(String(value))) });
  }
  return values;
}

const partsAfter = (comment: string) =>
  new RegExp(
    [
      comment,
      String.raw`(?<quote>"""|'''|\x60)(?<long>[^]*?)\k<quote>`,
      String.raw`(?<mark>["'])(?<short>(?:\\.|(?!\k<mark>)[^\\\n])*)\k<mark>`,
      String.raw`(?<=[=:] *)(?<number>\d{6,})\b`,
    ].join('|'),
    'g',
  );
const pythonParts = partsAfter('#.*');
const braceParts = partsAfter(String.raw`//.*|/\*[^]*?\*/`);

function literalsIn(code: string, parts: RegExp): string[] {
  return [...code.matchAll(parts)].flatMap(({ 0: whole, index, groups: { long, short, number } = {} }) => {
    const literal = long ?? short ?? number;
    if (literal === undefined) return [];
    const before = code.slice(Math.max(0, index - 80), index).trimEnd();
    const isKey = /[{,]$/.test(before) && code[index + whole.length] === ':';
    const isDocumentation =
      long !== undefined && !/[=(,[]\s*[rbf]*$|["'\w]: *$/.test(before.replace(/\)( ->.*)?:$/, ''));
    const isName = /^[A-Z]+(_[A-Z]+)+$/.test(literal) && /[([]$/.test(before);
    const isImport = /\b(from|import|require\()$/.test(before);
    return isKey || isDocumentation || isName || isImport ? [] : [literal, literal.replace(/\\(["'\\])/g, '$1')];
  });
}
