import { existsSync } from 'node:fs';
import { extname } from 'node:path';
import type { Changes, Revision } from '../../workspace/revision';

const mostRenameCandidates = 50;
const mostNeighbours = 300;

/** Finds what a revision has for the files of today. */
export class EarlierFiles {
  private readonly texts = new Map<string, string | undefined>();

  constructor(
    private readonly revision: Revision,
    readonly changes: Changes,
  ) {}

  /** The earlier texts of the touched files that have one of these extensions, by path. */
  async neighbours(extensions: string[]): Promise<Record<string, string>> {
    const found: Record<string, string> = {};
    const paths = this.changes.touched.filter((each) => extensions.includes(extname(each)));
    for (const path of paths.slice(0, mostNeighbours)) {
      if (!this.texts.has(path)) this.texts.set(path, await this.revision.read(path));
      const text = this.texts.get(path);
      if (text !== undefined) found[path] = text;
    }
    return found;
  }

  /** The file's earlier text and path. One that is new by name is looked for among those that have gone. */
  async of(path: string, text: string): Promise<{ path: string; text: string } | undefined> {
    const own = await this.revision.read(path);
    if (own !== undefined) return { path, text: own };
    const gone = this.changes.touched.filter((each) => extname(each) === extname(path) && !existsSync(each));
    let best: { path: string; text: string; likeness: number } | undefined;
    for (const other of gone.slice(0, mostRenameCandidates)) {
      const earlier = (await this.revision.read(other)) ?? '';
      const likeness = shareOfCommonLines(earlier, text);
      if (likeness >= (best?.likeness ?? 0.5)) best = { path: other, text: earlier, likeness };
    }
    return best;
  }
}

function shareOfCommonLines(first: string, second: string): number {
  const linesOf = (text: string) => new Set(text.split('\n').filter((line) => line.trim() !== ''));
  const [these, those] = [linesOf(first), linesOf(second)];
  return [...these].filter((line) => those.has(line)).length / Math.max(1, these.size, those.size);
}
