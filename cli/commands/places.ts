import { InvalidArgumentError } from 'commander';
import type { Place } from '../../engine/features/clones/clone-requests';

export function placeIn(text: string): Place | undefined {
  const [, file, line, end] = /^(.+?):(\d+)(?:-(\d+)|:\d+)?$/.exec(text) ?? [];
  return file && Number(line)
    ? { file, line: Number(line), ...(Number(end) ? { endLine: Number(end) } : {}) }
    : undefined;
}

export function parsePlace(text: string): Place {
  const place = placeIn(text);
  if (place) return place;
  throw new InvalidArgumentError('Give a file and a line, as in src/cart.py:12.');
}
