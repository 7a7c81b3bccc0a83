import { basename, dirname, extname } from 'node:path';
import { machineMade } from '../../../workspace/machine-made';
import type { TestProject } from './test-project';

const dataExtension = /^\.(json|ya?ml|toml|ini|cfg|conf|properties)$/;
const toolSettings = /^(\.|(package|package-lock|pnpm-lock|[jt]sconfig|pyproject|pytest|tox|setup|inquest)\.)/;
const mostFiles = 300;
const mostDataCharacters = 20_000;

export const wordsIn = (text: string): string[] => text.match(/[\p{L}_][\p{L}\d_]*/gu) ?? [];

/** The same for `max_size`, `maxSize` and `max.size`. */
export const plainName = (name: string): string => name.toLowerCase().replace(/[^\p{L}\d]/gu, '');

/** A line of a data or configuration file that gives a key its value. */
export interface DataKey {
  path: string;
  line: number;
  key: string;
}

/** What the project's own code and settings say, beyond the functions that a test ran. */
export class ProjectWords {
  /** The files of the product, as against those of its tests. */
  readonly code: string[];
  readonly keys: DataKey[];
  /** False for a project that is too large to be read whole, where only the files that ran are. */
  readonly isWhole: boolean;
  private readonly inProduct = new Map<string, number>();
  /** The words that are quoted, read as a member or given a value. */
  readonly keyWords: string[];
  private readonly inTests = new Set<string>();

  constructor(project: TestProject, reached: string[]) {
    const { workspace, functions, testing } = project;
    const isData = (path: string) => dataExtension.test(extname(path)) && !toolSettings.test(basename(path));
    const listed = workspace.listFiles(workspace.project, (path) => functions.isCode(path) || isData(path));
    const sources = listed.filter((path) => functions.isCode(path));
    this.isWhole = sources.length <= mostFiles;
    const textOf = (path: string) => workspace.read(path) ?? '';
    const read = [...new Set([...reached, ...(this.isWhole ? sources : [])])];
    this.code = read.filter((path) => !project.supportsTests(path) && !machineMade(path, textOf(path)));
    for (const path of read.filter((each) => project.supportsTests(each)))
      for (const word of wordsIn(textOf(path))) this.inTests.add(word);
    for (const word of this.code.flatMap((path) => wordsIn(textOf(path))))
      this.inProduct.set(word, this.uses(word) + 1);
    const keyWord = /(?<=["'.])[\p{L}_][\p{L}\d_]*\b(?!\()|[\p{L}_][\p{L}\d_]*(?=\??[=:])/gu;
    this.keyWords = [...new Set(this.code.flatMap((path) => textOf(path).match(keyWord) ?? []))];

    const whole = read.map(textOf).join('\n');
    const named = listed.filter((path) => isData(path) && testing.canOverlay(path) && whole.includes(basename(path)));
    // Of namesakes, those in a folder that the code names, or else the topmost.
    const isMeant = (path: string) =>
      this.uses(basename(dirname(path))) > 0 ||
      !named.some((other) => basename(other) === basename(path) && other.length < path.length);
    this.keys = named
      .filter((path) => isMeant(path) && textOf(path).length <= mostDataCharacters)
      .flatMap((path) => keysIn(path, textOf(path)));
  }

  /** How often the product's code has a word. */
  uses(word: string): number {
    return this.inProduct.get(word) ?? 0;
  }

  /** Whether any code has the name by which a file is imported. */
  isNamed(path: string): boolean {
    const name = basename(path, extname(path)).replace(/^(__init__|index)$/, basename(dirname(path)));
    return wordsIn(name).every((word) => this.uses(word) > 0 || this.isInTests(word));
  }

  isInTests(word: string): boolean {
    return this.inTests.has(word);
  }
}

function keysIn(path: string, text: string): DataKey[] {
  return text.split('\n').flatMap((line, row) => {
    const keys = /^\s*[#;]/.test(line) ? [] : line.matchAll(/([\p{L}_][\p{L}\d_.-]*)["']?\s*[=:]\s*[^\s{]/gu);
    return [...keys].map(([, key = '']) => ({ path, line: row + 1, key }));
  });
}
