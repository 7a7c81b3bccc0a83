import { resolve } from 'node:path';
import type { Place } from '../../engine/features/clones/clone-requests';
import { followSpan } from '../run/follow-span';
import { openFiles, pathOf, savedText } from '../workspace/documents';

/** Remembers the open texts as they are now, so that a line of this moment can be found after later edits. */
export class Anchors {
  private readonly texts = new Map(openFiles().map((document) => [pathOf(document.uri), document.getText()]));

  constructor(private readonly cwd: string) {}

  follow(place: Place): Place {
    const { file, line, endLine } = place;
    const path = resolve(this.cwd, file);
    const document = openFiles().find(({ uri }) => pathOf(uri) === path);
    if (!document) return place;
    const now = document.getText();
    const before = this.texts.get(path) ?? savedText(document) ?? now;
    this.texts.set(path, before);
    const moved = (at: number) => followSpan({ startLine: at, endLine: at }, before, now).startLine;
    return before === now ? place : { file, line: moved(line), endLine: endLine && moved(endLine) };
  }
}
