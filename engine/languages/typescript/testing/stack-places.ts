import { normalize } from 'node:path';
import { fileURLToPath } from 'node:url';

const framePattern = /^\s*at (?:async )?(?:(.*?) \()?((?:file:\/\/|\/|[A-Za-z]:[\\/]).*?)(?:\?[^:]*)?:(\d+):\d+\)?$/;

/** The frames of a V8 stack that lie in files, innermost first. */
export function placesIn(stack: string): { name: string; file: string; line: number }[] {
  return stack.split('\n').flatMap((text) => {
    const [, name = '', file, line] = framePattern.exec(text.includes('(eval at ') ? '' : text) ?? [];
    return file
      ? [{ name, file: file.startsWith('file:') ? fileURLToPath(file) : normalize(file), line: Number(line) }]
      : [];
  });
}
