import { resolve } from 'node:path';
import type { Place } from '../../engine/features/clones/clone-requests';
import { followSpan } from '../run/follow-span';
import { openFiles, pathOf, savedText } from '../workspace/documents';

/** Remembers the open texts as they are now, so that a line of this moment can be found after later edits. */
export class Anchors {
  private readonly texts = new Map(openFiles().map((document) => [pathOf(document.uri), document.getText()]));

  constructor(private readonly cwd: string) {}

  follow({ file, line }: Place): Place {
    const path = resolve(this.cwd, file);
    const document = openFiles().find(({ uri }) => pathOf(uri) === path);
    if (!document) return { file, line };
    const now = document.getText();
    const before = this.texts.get(path) ?? savedText(document) ?? now;
    this.texts.set(path, before);
    return {
      file,
      line: before === now ? line : followSpan({ startLine: line, endLine: line }, before, now).startLine,
    };
  }
}
