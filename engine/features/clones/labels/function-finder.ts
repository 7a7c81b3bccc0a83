import { languageOf } from '../../../languages/languages';
import type { Span, Token } from '../../../languages/structure';
import { canonicalPath, portablePath } from '../../../workspace/paths';
import type { Workspace } from '../../../workspace/workspace';
import { type Outline, recordOutline } from '../blocks/outline';
import { closestRun, extentOf } from '../blocks/run';
import { symbolsOf } from '../comparing/profile';
import type { CodeFunction } from '../detectors/detector';
import { readerFor } from '../readers';
import type { Version } from './carry-spans';
import type { Snapshot } from './label-store';

/** A function of the workspace, or a stored one, which has no `start` or `startLine`. */
export interface KnownFunction extends CodeFunction, Version {
  name: string;
  nth: number;
  unit?: 'block';
  /** The offset of `source` in the file. */
  start?: number;
  startLine?: number;
}

interface Match {
  found: KnownFunction;
  merit: number;
}

/** How alike a function must be to pass for a stored one. The less its place and name vouch for it, the more. */
const needed = { inPlace: 0.3, sameName: 0.5, sameLastName: 0.65, otherName: 0.85 };

/** Finds labelled functions again after they have been edited, renamed or moved. */
export class FunctionFinder {
  private readonly functions = new Map<string, Promise<KnownFunction[]>>();
  private readonly blocks = new Map<string, KnownFunction>();
  private readonly outlines = new Map<string, Outline>();
  private files: string[] | undefined;

  constructor(private readonly workspace: Workspace) {}

  functionsIn(path: string): Promise<KnownFunction[]> {
    const known = this.functions.get(path) ?? this.readFunctions(path);
    this.functions.set(path, known);
    return known;
  }

  /** The same lines always give the same object. */
  async blockAt(path: string, name: string, { start, end }: Span): Promise<KnownFunction> {
    const text = this.workspace.read(path) ?? '';
    const [key, source] = [`${path} ${start} ${end}`, text.slice(start, end)];
    const tokens = await tokensIn(path, source);
    const startLine = text.slice(0, start).split('\n').length;
    const block = this.blocks.get(key) ?? { unit: 'block', path, name, nth: 0, start, startLine, source, tokens };
    this.blocks.set(key, block);
    return block;
  }

  snapshotOf({ path, name, nth, unit, source }: KnownFunction): Snapshot {
    return { file: portablePath(this.workspace.root, path), name, nth: nth || undefined, unit, source };
  }

  async recall({ file, name, nth = 0, unit, source }: Snapshot): Promise<KnownFunction> {
    const path = canonicalPath(file, this.workspace.root);
    return { path, name, nth, unit, source, tokens: await tokensIn(path, source) };
  }

  /** The two are alike by nature, so the surer match is settled first and cannot pass for the other. */
  async findPair(a: KnownFunction, b: KnownFunction): Promise<[KnownFunction | undefined, KnownFunction | undefined]> {
    const [first, second] = [await this.find(a), await this.find(b)];
    if (!first || !second || first.found !== second.found) return [first?.found, second?.found];
    return first.merit >= second.merit
      ? [first.found, (await this.find(b, first.found))?.found]
      : [(await this.find(a, second.found))?.found, second.found];
  }

  private async find(stored: KnownFunction, taken?: KnownFunction): Promise<Match | undefined> {
    const bestIn = async (paths: string[], wanted: (found: KnownFunction) => boolean): Promise<Match | undefined> => {
      const functions = (await Promise.all(paths.map((path) => this.functionsIn(path)))).flat().filter(wanted);
      const candidates = stored.unit ? await this.blocksLike(stored, functions) : functions;
      return candidates
        .filter((found) => found !== taken)
        .map((found) => ({ found, merit: meritOf(stored, found) }))
        .filter(({ merit }) => merit > 0)
        .sort((first, second) => second.merit - first.merit)[0];
    };
    const inPlace = await bestIn([stored.path], ({ name }) => name === stored.name);
    return inPlace ?? bestIn([stored.path, ...this.filesThatMayHold(stored)], () => true);
  }

  /** The closest run of statements in each function. */
  private async blocksLike({ tokens }: KnownFunction, functions: KnownFunction[]): Promise<KnownFunction[]> {
    const blocks: KnownFunction[] = [];
    for (const { path, name, start = 0, source } of functions) {
      const text = this.workspace.read(path) ?? '';
      const outline = this.outlines.get(path) ?? recordOutline((await readerFor(path)).functions(text).outline(), text);
      this.outlines.set(path, outline);
      const run = closestRun(symbolsOf(tokens), outline, { start, end: start + source.length });
      if (run) blocks.push(await this.blockAt(path, name, extentOf(run)));
    }
    return blocks;
  }

  /** Reading text is far cheaper than parsing it. */
  private filesThatMayHold({ path, tokens }: KnownFunction): string[] {
    const words = [...new Set(tokens.filter(({ kind }) => kind !== 'local').map(({ text }) => text))];
    this.files ??= this.workspace.listFiles(this.workspace.root, (file) => languageOf(file) !== undefined);
    return this.files.filter((file) => {
      const text = languageOf(file) === languageOf(path) ? this.workspace.read(file) : undefined;
      return text !== undefined && words.filter((word) => text.includes(word)).length >= 0.8 * words.length;
    });
  }

  private async readFunctions(path: string): Promise<KnownFunction[]> {
    const text = this.workspace.read(path);
    if (text === undefined) return [];
    const seen = new Map<string, number>();
    return (await readerFor(path)).functions(text).functions.map(({ name, start, end, startLine, tokens }) => {
      const nth = seen.get(name) ?? 0;
      seen.set(name, nth + 1);
      const own = tokens.map((token) => ({ ...token, start: token.start - start, end: token.end - start }));
      return { path, name, nth, start, startLine, source: text.slice(start, end), tokens: own };
    });
  }
}

/** Without those of the function that is made up around a block. */
const tokensIn = async (path: string, source: string): Promise<Token[]> =>
  (await readerFor(path)).read(source)?.tokens.filter(({ start, end }) => start >= 0 && end <= source.length) ?? [];

/** Whether it is worth finding out where the stored function is now. */
export const mayBe = (stored: KnownFunction, found: KnownFunction): boolean => meritOf(stored, found) > 0;

/** 0 if the function cannot be the stored one. */
function meritOf(stored: KnownFunction, found: KnownFunction): number {
  if (stored.unit !== found.unit) return 0;
  const alike = stored.source === found.source ? 1 : likeness(stored.tokens, found.tokens);
  const isHome = stored.path === found.path;
  if (isHome && stored.name === found.name) {
    return alike < needed.inPlace ? 0 : 3 + alike + (alike === 1 ? 0.2 : 0) + (stored.nth === found.nth ? 0.15 : 0);
  }
  const lastName = ({ name }: KnownFunction) => name.slice(name.lastIndexOf('.') + 1);
  if (lastName(stored) !== lastName(found)) return alike < needed.otherName ? 0 : alike + (isHome ? 0.05 : 0);
  return alike < (stored.name === found.name ? needed.sameName : needed.sameLastName) ? 0 : 0.2 + alike;
}

/** Dice's coefficient over neighbouring tokens. Single ones would make any two functions look half alike. */
function likeness(first: Token[], second: Token[]): number {
  const pairsOf = (tokens: Token[]) => new Set(tokens.slice(1).map(({ text }, at) => `${tokens[at]?.text} ${text}`));
  const [these, those] = [pairsOf(first), pairsOf(second)];
  return (2 * [...these].filter((pair) => those.has(pair)).length) / Math.max(1, these.size + those.size);
}
