import { setImmediate } from 'node:timers/promises';
import * as z from 'zod';
import { IgnoreRules } from '../workspace/ignore-rules';
import { privatePatterns } from '../workspace/private-ignores';
import type { Workspace } from '../workspace/workspace';
import type { ChatModel } from './chat-model';
import { clipToTokens, estimateTokens } from './token-count';
import { defineTool, type Tool } from './tool';

/** The files that a model may read, by their paths in reports. */
export interface SourceShelf {
  files(): string[];
  /** As it is, secrets and all. Undefined for a file that is not on the shelf. */
  read(file: string): string | undefined;
  screen(text: string): Promise<string>;
}

/** Code, templates and queries. Settings and data are left out, as passwords of no known form live there. */
const sourceName =
  /\.(pyi?|pyx|[cm]?[jt]sx?|java|kts?|scala|groovy|vue|svelte|[ch](pp)?|go|rs|sql|graphql|proto|html?|s?css|j2|jinja2?)$/i;

/** Only what a listing finds can be read, so no path leads to an ignored file, through a link or out of the project. */
export function shelfOf(workspace: Workspace, model: ChatModel): SourceShelf {
  let listed: Map<string, string> | undefined;
  const list = () => {
    const { root } = workspace;
    const privateRules = new IgnoreRules(root, undefined, privatePatterns(root));
    const found = workspace.listFiles(root, (path) => sourceName.test(path) && !privateRules.ignores(path));
    return new Map(found.map((path) => [workspace.relative(path), path]));
  };
  const paths = () => (listed ??= list());
  return {
    files: () => [...paths().keys()],
    read(file) {
      const path = paths().get(file);
      return path && workspace.read(path);
    },
    screen: async (text) => (await model.screen?.(text)) ?? text,
  };
}

/** Whether anything of a file, given by its absolute path, may be sent to a model. */
export const isOnShelf = (shelf: SourceShelf, workspace: Workspace, path: string): boolean =>
  shelf.read(workspace.relative(path)) !== undefined;

/** The file that a model means. The end of a path is enough. Throws with advice if that fits none, or several. */
export function findFile(shelf: SourceShelf, given: string): { file: string; text: string } {
  const name = given.trim().replaceAll('\\', '/').replace(/^\.\//, '');
  const files = shelf.files();
  const fitting = files.includes(name) ? [name] : files.filter((file) => file.endsWith(`/${name}`));
  const [file] = fitting;
  const text = file && fitting.length === 1 ? shelf.read(file) : undefined;
  if (file && text !== undefined) return { file, text };
  const inFolder = files.filter((each) => name === '.' || each.startsWith(name.replace(/([^/])$/, '$1/')));
  const near = [...fitting, ...inFolder].slice(0, 100);
  const advice = near.length > 0 ? `Name one of these:\n${near.join('\n')}` : 'Find one with search_code.';
  throw new Error(`${given} is no source file that you may read. ${advice}`);
}

/** `onRead` hears the text of each file that the model has seen some of. */
export function sourceTools(shelf: SourceShelf, onRead: (text: string) => void = () => {}): Tool[] {
  async function linesOf(text: string): Promise<string[]> {
    onRead(text);
    return (await shelf.screen(text)).split('\n');
  }

  const search = defineTool({
    name: 'search_code',
    description: "Finds a plain text, in any case, in the project's source files and their paths.",
    schema: z.object({ text: z.string().trim().min(1) }),
    example: { text: 'MAX_ITEMS' },
    async answer({ text }, room) {
      const has = (other: string) => other.toLowerCase().includes(text.toLowerCase());
      const found = new Listing(room);
      for (const [index, file] of shelf.files().entries()) {
        if (index % 200 === 0) await setImmediate();
        if (has(file)) found.add(file);
        const source = shelf.read(file) ?? '';
        // Only screened lines count, or a hit would confirm a guess at a secret.
        for (const [at, line] of (has(source) ? await linesOf(source) : []).entries())
          if (has(line)) found.add(`${file}:${at + 1}: ${clipToTokens(line.trim(), 60)}`);
        if (found.isFull) return { ok: true, text: `${found}\n[There are more. Search for a longer text.]` };
      }
      return { ok: true, text: `${found}` || `No source file holds ${text}.` };
    },
  });

  const read = defineTool({
    name: 'read_file',
    description: 'Shows any source file of the project.',
    schema: z.object({ file: z.string(), from_line: z.coerce.number().optional() }),
    example: { file: 'src/cart.py', from_line: 1 },
    async answer({ file: given, from_line: from = 1 }, room) {
      const { file, text } = findFile(shelf, given);
      const lines = await linesOf(text);
      const shown = new Listing(room);
      shown.add(`${file}, of ${lines.length} lines:`);
      for (let line = Math.max(1, Math.floor(from)); line <= lines.length; line++) {
        shown.add(`${line}  ${clipToTokens(lines[line - 1] ?? '', 150)}`);
        if (shown.isFull) return { ok: true, text: `${shown}\n[Goes on: from_line ${line}.]`, subject: file };
      }
      return { ok: true, text: `${shown}`, subject: file };
    },
  });
  return [search, read];
}

/** Takes lines until they fill the room, but for a closing remark. */
class Listing {
  private readonly lines: string[] = [];

  constructor(private room: number) {}

  get isFull(): boolean {
    return this.room < 30;
  }

  add(line: string): void {
    this.room -= estimateTokens(line) + 1;
    if (!this.isFull) this.lines.push(line);
  }

  toString(): string {
    return this.lines.join('\n');
  }
}
