import { readFileSync, statSync } from 'node:fs';
import { decodeText } from '../../../workspace/decode';
import { limits } from '../../../workspace/limits';
import { machineMade } from '../../../workspace/machine-made';
import type { FileRecord } from './file-record';

export type Source = { text: string } | { passedOver: NonNullable<FileRecord['passedOver']> };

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
    if (statSync(path).size > limits.scannedFileBytes) return { passedOver: 'huge' };
    return screen(path, decodeText(readFileSync(path)));
  } catch {
    return { passedOver: 'unreadable' };
  }
}

/** Lets through the text that a person wrote and may want to change. */
export function screen(path: string, text: string): Source {
  if (text.length > limits.scannedFileBytes) return { passedOver: 'huge' };
  if (text.includes('\0')) return { passedOver: 'binary' };
  const passedOver = machineMade(path, text);
  return passedOver ? { passedOver } : { text };
}

export const isTestFile = (pathInWorkspace: string): boolean =>
  /(^|\/)(tests?|__tests__|spec|\w+_tests?)\/|(^|\/)(test_[^/]*|conftest\.py)$|(_test|[.-]test|[.-]spec|Tests?|IT)\.\w+$/.test(
    pathInWorkspace,
  );
