import { readFileSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { decodeText } from '../../../workspace/decode';
import type { FileRecord } from './file-record';

export type Source = { text: string } | { passedOver: NonNullable<FileRecord['passedOver']> };

export const mostFileBytes = 1024 * 1024;

const generatedName = /(_pb2(_grpc)?|[._-](generated|gen|pb)|\.bundle)\.\w+$/i;
const commentLine = /^\s*(#|\/\/|\/?\*|"""|''')/;
const generatedNotice =
  /@generated|\b(auto-?|automatically |machine[- ])generated (by|from|file|code)|\b(file|code|module) (is|was|has been) (\w+[- ]?)?generated|^\W*generated (by|from|with)\b|['"] generated (by|from)\b/i;
/** About the file, unlike "do not modify the list". */
const handsOffNotice =
  /do not (edit|modify)\b(( this| it)?\s*($|[^\w\s`'"])|.*\b(file|class|code|manually|by hand|directly)\b)/i;

/** Changes whenever the saved file does. Undefined if there is no such file. */
export function stampOf(path: string): string | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() ? `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : undefined;
  } catch {
    return undefined;
  }
}

export function readSource(path: string): Source {
  try {
    if (statSync(path).size > mostFileBytes) return { passedOver: 'huge' };
    return screen(path, decodeText(readFileSync(path)));
  } catch {
    return { passedOver: 'unreadable' };
  }
}

/** Lets through the text that a person wrote and may want to change. */
export function screen(path: string, text: string): Source {
  if (text.length > mostFileBytes) return { passedOver: 'huge' };
  if (text.includes('\0')) return { passedOver: 'binary' };
  if (/[.-]min\.\w+$/.test(path) || isMinified(text)) return { passedOver: 'minified' };
  const head = text.slice(0, 3000).split('\n', 30);
  const isGenerated =
    generatedName.test(basename(path)) ||
    head.some((line) =>
      commentLine.test(line)
        ? generatedNotice.test(line) || handsOffNotice.test(line)
        : /^@([\w.]+\.)?Generated\b/.test(line),
    ) ||
    /^\/\/# sourceMappingURL=/m.test(text.slice(text.lastIndexOf('\n', text.length - 2)));
  return isGenerated ? { passedOver: 'generated' } : { text };
}

/** Most of the text lies in long lines of code. One long string among ordinary functions does not count. */
function isMinified(text: string): boolean {
  const long = text
    .split('\n')
    .filter((line) => line.length > 500 && (line.match(/[;{(]/g)?.length ?? 0) > line.length / 100);
  return long.reduce((total, line) => total + line.length, 0) > text.length / 2;
}

export const isTestFile = (pathInWorkspace: string): boolean =>
  /(^|\/)(tests?|__tests__|spec|\w+_tests?)\/|(^|\/)(test_[^/]*|conftest\.py)$|(_test|[.-]test|[.-]spec|Tests?|IT)\.\w+$/.test(
    pathInWorkspace,
  );
