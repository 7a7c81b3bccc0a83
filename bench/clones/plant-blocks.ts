import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Random } from '../../engine/experiments/inputs/random';
import { isTestFile, screen } from '../../engine/features/clones/indexing/read-source';
import { readerFor } from '../../engine/features/clones/readers';
import { languageOf } from '../../engine/languages/languages';
import type { FileOutline, Span } from '../../engine/languages/structure';
import type { Location } from '../../engine/reports/common';
import type { Corpus } from './scan-corpus';

export const plantings = ['renamed', 'edited', 'renamed and edited'] as const;

export interface Planted {
  how: (typeof plantings)[number];
  donor: Location;
  copy: Location;
}

interface Source extends FileOutline {
  file: string;
  text: string;
}

const lines = { least: 10, most: 25 };

/** Copies blocks into functions of other files. A file gives or takes one block at most, so no line moves twice. */
export async function plantBlocks({ folder, files }: Corpus, count: number, random: Random): Promise<Planted[]> {
  const waiting = files.filter((file) => !isTestFile(file));
  const take = async (): Promise<Source | undefined> => {
    while (waiting.length > 0) {
      const [file = ''] = waiting.splice(Math.floor(random.next() * waiting.length), 1);
      const text = readFileSync(join(folder, file), 'utf8');
      if (!('text' in screen(file, text)) || text.includes('\r')) continue;
      const outline = (await readerFor(file)).functions(text).outline();
      if (outline.steps.length >= lines.least) return { ...outline, file, text };
    }
    return undefined;
  };
  const planted: Planted[] = [];
  while (planted.length < count) {
    const donor = await take();
    const run = donor && chooseRun(donor, random);
    if (donor && !run) continue;
    const host = await take();
    if (!donor || !run || !host) break;
    if (languageOf(donor.file) !== languageOf(host.file)) continue;
    const how = plantings[planted.length % plantings.length] ?? 'renamed';
    const place = pick(
      host.steps.filter((step) => step.previous >= 0 && indentAt(host.text, step.start)),
      random,
    );
    if (!place) continue;
    const indent = indentAt(host.text, place.start);
    const own = indentAt(donor.text, run.start);
    const copy = (own + alter(donor, run, host, how, random)).replaceAll(new RegExp(`^${own}`, 'gm'), indent);
    const at = place.start - indent.length;
    const text = `${host.text.slice(0, at)}${copy}\n${host.text.slice(at)}`;
    if ((await readerFor(host.file)).functions(text).hasError) continue;
    writeFileSync(join(folder, host.file), text);
    planted.push({
      how,
      donor: locate(donor, run),
      copy: locate({ file: host.file, text }, { start: at, end: at + copy.length }),
    });
  }
  return planted;
}

const pick = <Item>(items: readonly Item[], random: Random): Item | undefined =>
  items[Math.floor(random.next() * items.length)];
const lineAt = (text: string, offset: number): number => text.slice(0, offset).split('\n').length;
const locate = ({ file, text }: Pick<Source, 'file' | 'text'>, { start, end }: Span): Location => ({
  file,
  startLine: lineAt(text, start),
  endLine: lineAt(text, end),
});
/** Empty unless only white space stands before the offset. */
const indentAt = (text: string, offset: number): string =>
  /^[ \t]*$/.exec(text.slice(text.lastIndexOf('\n', offset - 1) + 1, offset))?.[0] ?? '';

/** Statements with enough lines of code, which leaves out blank lines and comments. */
function chooseRun({ steps, tokens, text }: Source, random: Random): Span | undefined {
  for (let tries = 0; tries < 40; tries++) {
    const last = pick(steps, random);
    for (let first = last; first && last; first = steps[first.previous]) {
      const own = tokens.slice(first.from, last.to).filter(({ start, end }) => start < end);
      const count =
        1 + own.filter(({ start }, at) => at > 0 && text.slice(own[at - 1]?.end, start).includes('\n')).length;
      if (count > lines.most) break;
      if (count >= lines.least && indentAt(text, first.start)) return { start: first.start, end: last.end };
    }
  }
  return undefined;
}

/** Renames every variable. An edit drops a statement of one line, adds one of the host's, or puts that in its place. */
function alter(donor: Source, run: Span, host: Source, how: Planted['how'], random: Random): string {
  const within = <Each extends Span>(all: Each[]) =>
    all.filter(({ start, end }) => run.start <= start && end <= run.end);
  const isOneLine =
    ({ text }: Source) =>
    (step: Span) =>
      !text.slice(step.start, step.end).includes('\n') && indentAt(text, step.start) !== '';
  const edits: (Span & { text: string })[] = [];
  const candidates = within(donor.steps).filter(isOneLine(donor));
  for (let left = how === 'renamed' ? 0 : 1 + Math.floor(random.next() * 2); left > 0; left--) {
    const [step] = candidates.splice(Math.floor(random.next() * candidates.length), 1);
    const other = pick(host.steps.filter(isOneLine(host)), random);
    if (!step || !other) break;
    const foreign = host.text.slice(other.start, other.end);
    const kind = pick(
      step.previous >= 0 && step.start > run.start ? ['drop', 'add', 'replace'] : ['add', 'replace'],
      random,
    );
    if (kind === 'add')
      edits.push({ start: step.start, end: step.start, text: `${foreign}\n${indentAt(donor.text, step.start)}` });
    else edits.push({ start: step.start, end: step.end, text: kind === 'drop' ? '' : foreign });
  }
  const variables =
    how === 'edited'
      ? []
      : within(donor.tokens).filter(({ kind, text }) => kind === 'local' && !/^(self|cls)$/.test(text));
  const names = [...new Set(variables.map(({ text }) => text))];
  const renames = variables
    .filter((token) => !edits.some(({ start, end }) => start <= token.start && token.start < end))
    .map(({ start, end, text }) => ({ start, end, text: `other${names.indexOf(text)}` }));
  let text = donor.text.slice(0, run.end);
  for (const edit of [...edits, ...renames].sort((a, b) => b.start - a.start || b.end - a.end)) {
    text = text.slice(0, edit.start) + edit.text + text.slice(edit.end);
  }
  return text.slice(run.start);
}
