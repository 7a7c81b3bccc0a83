import { isUtf8 } from 'node:buffer';
import iconv from 'iconv-lite';

/** As Python reads it, on the first line or the second. */
const codingLine = /^(?:.*(?:\r\n?|\n))??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)/;

/**
 * The one place where a user's file becomes text: no byte order mark, and `\n` alone between lines. `ofBuild` is the
 * encoding that a build declares for its sources.
 */
export const decodeText = (bytes: Buffer, ofBuild?: string): string =>
  normaliseText(iconv.decode(bytes, encodingOf(bytes, ofBuild)));

export const normaliseText = (text: string): string => text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');

/** By its byte order mark, or by the zero bytes in text that starts with ASCII. */
export const isUtf16 = (bytes: Buffer): boolean =>
  /^(\xff\xfe|\xfe\xff|([^\0]\0){2}|(\0[^\0]){2})/.test(bytes.toString('latin1', 0, 4));

/**
 * The first that applies. No statistical detector is asked: source has too few accents for one, and it takes Latin-1's
 * `è` for Latin-2's `č`. A build's encoding yields to valid UTF-8, which other encodings hardly ever spell by chance.
 */
function encodingOf(bytes: Buffer, ofBuild = ''): string {
  const candidates = [
    isUtf16(bytes) && 'utf-16',
    codingLine.exec(bytes.toString('latin1', 0, 400))?.[1],
    isUtf8(bytes) && 'utf8',
    !/^utf-?8$/i.test(ofBuild) && ofBuild,
  ];
  return candidates.find((name) => name && iconv.encodingExists(name)) || 'windows-1252';
}
