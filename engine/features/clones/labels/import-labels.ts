import { basename, dirname, win32 } from 'node:path';
import type { Span } from '../../../languages/structure';
import type { LabelChange } from '../../../reports/clone-labels';
import type { Problem } from '../../../reports/common';
import { parseJson, readDataFile, refusal } from '../../../workspace/json-file';
import { canonicalPath } from '../../../workspace/paths';
import { ProblemError } from '../../../workspace/problem-error';
import { readStoreFile } from '../../../workspace/project-store';
import { isFolder, openWorkspace } from '../open-workspace';
import { isSourceFile } from '../readers';
import { findFiles } from './find-label-files';
import { type KnownPair, LabelBook } from './label-book';
import { reportChange } from './label-change';
import { withinPair } from './label-pair';
import type { ImportRequest } from './label-requests';
import { type Entry, labelFormat, type Mark } from './label-store';
import { verdictOf } from './merge-labels';
import { offsetIn } from './positions';
import { parseStudyLabels, type StudyLabel, valueOfLabel, verdictOfLabel } from './study-formats';

type AuthoredLabel = StudyLabel & { author: string };

/** Adds labels from the study's files or from another person's store. If any file is bad, nothing is saved. */
export function importLabels(request: ImportRequest): Promise<LabelChange> {
  return reportChange(async (warnings) => {
    const book = new LabelBook(openWorkspace(request, request.sources));
    const { stored, study } = readFiles(request, book);
    const importer = new StudyImporter(
      book,
      canonicalPath(request.sources ?? book.workspace.root, request.cwd),
      warnings,
    );
    const [replaced, arrived, remaining]: [Entry[], Entry[], Entry[]] = [[], [...stored], []];
    for (const { author, pair, labels } of await importer.byPair(study)) {
      const entry = importer.entryOf(pair, author, labels);
      const earlier = (await book.of(pair)).opinions.filter(
        (each) => each.entry.author === author && each.entry.imported,
      );
      replaced.push(...earlier.map((each) => each.entry));
      arrived.push(entry);
      // The study keeps verdicts and segments in separate files, which may be imported one at a time.
      const rest = {
        clone: labels.some(({ range }) => !range)
          ? undefined
          : earlier.find((each) => each.entry.clone !== undefined)?.entry.clone,
        segments: labels.some(({ range }) => range) ? [] : earlier.flatMap(({ marks }) => marks),
      };
      const own = request.undo ? { segments: [], clone: undefined } : entry;
      const kept = book.entryFor(pair, { author, imported: true, ...rest });
      remaining.push({ ...kept, clone: own.clone ?? kept.clone, segments: [...own.segments, ...kept.segments] });
    }
    const verdicts = arrived.filter(({ clone }) => clone !== undefined).length;
    const segments = arrived.flatMap((entry) => entry.segments).length;
    if (verdicts + segments === 0) {
      const cure = warnings.length > 0 ? 'The warnings say why.' : 'Check that these are the right files.';
      throw new ProblemError('nothing-imported', `No label in ${request.paths.join(', ')} could be placed.`, cure);
    }
    const changed = await (request.undo
      ? book.replace([...replaced, ...stored], remaining)
      : book.replace(replaced, [...remaining, ...stored]));
    const authors = [...new Set(arrived.map(({ author }) => author))].join(', ');
    const deed = request.undo
      ? changed
        ? 'Took back'
        : 'Not in the project'
      : changed
        ? 'Imported'
        : 'Already in the project';
    return {
      changed,
      summary: `${deed}: ${verdicts} verdicts and ${segments} labelled selections by ${authors}.`,
      file: book.store.shownAs,
    };
  });
}

function readFiles(request: ImportRequest, { workspace }: LabelBook) {
  const stored: Entry[] = [];
  const study: AuthoredLabel[] = [];
  for (const path of request.paths.flatMap((given) => findFiles(given, request.cwd))) {
    const refuse = refusal('bad-labels', workspace.relative(path), 'Correct it, or export it again.');
    const value = parseJson(readDataFile(path, refuse), refuse);
    if (typeof value === 'object' && value !== null && 'labels' in value) {
      const { labels } = readStoreFile(path, workspace.relative(path), labelFormat);
      stored.push(...labels.map((entry) => ({ ...entry, author: request.author?.trim() || entry.author })));
      continue;
    }
    const author = (request.author?.trim() || basename(dirname(path))).normalize();
    study.push(...parseStudyLabels(value, refuse).map((label) => ({ ...label, author })));
  }
  return { stored, study };
}

class StudyImporter {
  private files: string[] | undefined;

  constructor(
    private readonly book: LabelBook,
    private readonly sources: string,
    private readonly warnings: Problem[],
  ) {
    if (!isFolder(sources)) {
      throw new ProblemError('no-file', `There is no folder ${book.workspace.relative(sources)}.`, 'Check --sources.');
    }
  }

  /** One person's files may spell a name in several ways. */
  async byPair(labels: AuthoredLabel[]) {
    const pairs = new Map<string, KnownPair | undefined>();
    const groups = new Map<string, { author: string; pair: KnownPair; labels: StudyLabel[] }>();
    for (const label of labels) {
      const { author, fileName } = label;
      if (!pairs.has(fileName)) pairs.set(fileName, await this.pairIn(fileName));
      const pair = pairs.get(fileName);
      if (!pair) continue;
      const key = JSON.stringify([author, pair.a.path]);
      groups.set(key, { author, pair, labels: [...(groups.get(key)?.labels ?? []), label] });
    }
    return [...groups.values()];
  }

  /** The name may be a path on someone else's machine, so the file that shares most of its end is taken. */
  private async pairIn(fileName: string): Promise<KnownPair | undefined> {
    this.files ??= this.book.workspace.listFiles(this.sources, isSourceFile);
    const partsOf = (path: string) => win32.normalize(path.normalize()).split(win32.sep).reverse();
    const wanted = partsOf(fileName.trim());
    const shared = this.files.map((path) => [...partsOf(path), ''].findIndex((part, at) => part !== wanted[at]));
    const most = shared.reduce((first, second) => Math.max(first, second), 1);
    const [path, other] = this.files.filter((_, at) => shared[at] === most);
    if (!path || other) {
      return this.warn(
        `${other ? 'Several files are' : 'No source file is'} named ${wanted[0]}.`,
        'Give its folder as --sources.',
      );
    }
    const all = await this.book.finder.functionsIn(path);
    const endOf = ({ start = 0, source }: KnownPair['a']) => start + source.length;
    const outer = all.filter((each, at) => !all.slice(0, at).some((earlier) => endOf(earlier) >= endOf(each)));
    const [a, b] = outer;
    if (a && b && outer.length === 2) return { a, b };
    const cause = `${this.book.workspace.relative(path)} holds ${outer.length} functions that parse, not two.`;
    return this.warn(cause, 'Label it with `inquest clones label`.');
  }

  entryOf(pair: KnownPair, author: string, labels: StudyLabel[]): Entry {
    const { path } = pair.a;
    const [file, text] = [this.book.workspace.relative(path), this.book.workspace.read(path) ?? ''];
    const verdicts = new Set<boolean>();
    const segments: Mark[] = [];
    for (const label of labels) {
      const [{ range }, value, verdict] = [label, valueOfLabel(label), verdictOfLabel(label)];
      const place = `${author}'s label at ${file}${range ? `:${range.start.line + 1}` : ''}`;
      if (!range && verdict !== undefined) verdicts.add(verdict);
      else if (!range || !value)
        this.warn(`${place} has the unknown status "${label.status}".`, 'Correct it and import again.');
      else {
        const span = spanOf(text, range);
        const pieces = span ? withinPair(pair, path, span) : [];
        if (pieces.length === 0)
          this.warn(`${place} is on no code that either function has now.`, 'Label that part again.');
        segments.push(...pieces.map((piece) => ({ ...piece, value })));
      }
    }
    if (verdicts.size > 1)
      this.warn(`${author} calls ${file} both a clone and not one.`, 'Give one verdict with `inquest clones label`.');
    return this.book.entryFor(pair, {
      author,
      clone: verdictOf([...verdicts].map((clone) => ({ author, clone }))),
      segments,
    });
  }

  private warn(cause: string, cure: string): undefined {
    if (!this.warnings.some((each) => each.cause === cause)) this.warnings.push({ code: 'not-imported', cause, cure });
    return undefined;
  }
}

/** Where the label says, if its snippet is there. Otherwise the file has changed, and the nearest copy is meant. */
function spanOf(text: string, { start, end, snippet }: NonNullable<StudyLabel['range']>): Span | undefined {
  const given = { start: offsetIn(text, start.line, start.character), end: offsetIn(text, end.line, end.character) };
  const wanted = snippet.replace(/\s/g, '');
  const held = text.slice(given.start, given.end).replace(/\s/g, '');
  // For a selection of several lines, the snippet holds them whole.
  const lines = text.slice(offsetIn(text, start.line, 0), offsetIn(text, end.line, text.length)).replace(/\s/g, '');
  if (!wanted || wanted === held || wanted === lines) return given;
  const offsets = [...text.matchAll(/\S/g)].map(({ index }) => index);
  const squeezed = text.replace(/\s/g, '');
  const copies: Span[] = [];
  for (let at = squeezed.indexOf(wanted); at >= 0; at = squeezed.indexOf(wanted, at + 1)) {
    copies.push({ start: offsets[at] ?? 0, end: (offsets[at + wanted.length - 1] ?? 0) + 1 });
  }
  return copies.sort((first, second) => Math.abs(first.start - given.start) - Math.abs(second.start - given.start))[0];
}
