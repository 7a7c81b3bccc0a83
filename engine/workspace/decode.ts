import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';

/** Text as people save it, made plain: no byte order mark, and `\n` alone between lines. */
export function decodeText(bytes: Buffer): string {
  return normaliseText(decodeBytes(bytes));
}

export const normaliseText = (text: string): string => text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');

/** UTF-16 is recognised by its byte order mark, or by the zero bytes in text that starts with ASCII. */
export function utf16Order(bytes: Buffer): 'utf16le' | 'utf16be' | undefined {
  if (bytes.length < 4) return undefined;
  if (bytes.readUInt16LE() === 0xfeff || (bytes[0] && !bytes[1] && bytes[2] && !bytes[3])) return 'utf16le';
  if (bytes.readUInt16BE() === 0xfeff || (!bytes[0] && bytes[1] && !bytes[2] && bytes[3])) return 'utf16be';
  return undefined;
}

function decodeBytes(bytes: Buffer): string {
  const wide = utf16Order(bytes);
  if (wide) return iconv.decode(bytes, wide);
  const firstLines = bytes
    .toString('latin1', 0, 400)
    .split(/\r\n?|\n/, 2)
    .join('\n');
  const declared = /^[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)/m.exec(firstLines)?.[1];
  if (declared && iconv.encodingExists(declared)) return iconv.decode(bytes, declared);
  return isUtf8(bytes) ? bytes.toString('utf8') : iconv.decode(bytes, 'windows-1252');
}
