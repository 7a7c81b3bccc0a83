import { parse } from 'csv-parse/sync';
import * as z from 'zod';
import type { Refuse } from '../../../workspace/json-file';
import type { Judgement } from '../detectors/detector';
import { mutantNames, type Trial } from './measures';

interface Predictions {
  /** By model, in the order of the file. */
  trials: Map<string, Trial[]>;
  /** Whether `sheet_human` or `sheet_rows` changed anything. */
  usedSheetColumns: boolean;
}

const required = ['pair', 'model', 'human', 'orig_pred', 'orig_conf'];
const variants = ['orig', ...mutantNames] as const;
const columns = [
  'pair',
  'model',
  'human',
  ...variants.flatMap((name) => [`${name}_pred`, `${name}_conf`]),
  'rerun_pred',
];
const noResult = /^(|-|na|n\/a|#n\/a|nan|null|none)$/i;
const rowsSchema = z.array(z.object({ record: z.array(z.string()), info: z.object({ lines: z.number() }) }));

const columnName = (cell: string) =>
  cell
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, '_');

/** The first line that names the columns. A spreadsheet may have put a title above it. */
function findHeader(text: string): { line: number; delimiter: string } | undefined {
  const lines = text.split('\n', 20);
  const line = lines.findIndex((each) => !/^\s*[[{]/.test(each) && /orig[_ -]pred/i.test(each) && /[,;\t|]/.test(each));
  const delimiter = lines[line]?.match(/[,;\t|]/)?.[0];
  return delimiter === undefined ? undefined : { line: line + 1, delimiter };
}

export const holdsPredictions = (text: string): boolean => findHeader(text) !== undefined;

export function parsePredictions(text: string, refuse: Refuse, useSheetColumns = true): Predictions {
  const predictions: Predictions = { trials: new Map(), usedSheetColumns: false };
  const seen = new Map<string, number>();
  const spellings = new Map<string, string>();
  for (const row of rowsOf(text, refuse)) {
    const [id, model] = [row.text('pair'), row.text('model')];
    const human = row.decision('human');
    if (!id || !model || human === undefined) {
      return refuse(
        `has no ${id ? (model ? 'human' : 'model') : 'pair'} on line ${row.line}.`,
        'Fill it in, or delete the row.',
      );
    }
    const folded = model.toLowerCase().replace(/\.$/, '');
    const spelling = spellings.get(folded) ?? model;
    if (spelling !== model) {
      refuse(`has the model "${model}" on line ${row.line}, and "${spelling}" earlier.`, 'Spell them the same.');
    }
    spellings.set(folded, model);
    const key = JSON.stringify([id, model]);
    if (seen.has(key)) refuse(`has pair ${id} of ${model} on lines ${seen.get(key)} and ${row.line}.`, 'Delete one.');
    seen.set(key, row.line);
    const clone = (useSheetColumns ? row.decision('sheet_human') : undefined) ?? human;
    const weight = (useSheetColumns ? row.number('sheet_rows', 1000) : undefined) ?? 1;
    predictions.usedSheetColumns ||= clone !== human || weight !== 1;
    const trials = predictions.trials.get(model) ?? [];
    predictions.trials.set(model, trials);
    trials.push({
      id,
      clone,
      weight,
      hasPeoplesSegments: row.decision('automatic_segments') !== true,
      intact: row.judgement('orig'),
      mutants: Object.fromEntries(mutantNames.map((name) => [name, row.judgement(name)])),
      rerun: row.decision('rerun_pred'),
    });
  }
  return seen.size > 0 ? predictions : refuse('holds no predictions.', 'Add a row for each pair and model.');
}

export function formatPredictions(trials: Predictions['trials']): string {
  const bit = (value: boolean | undefined) => (value === undefined ? '' : Number(value));
  const quoted = (text: string) => (/[",\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  const cells = (each: Judgement | undefined) =>
    each ? [bit(each.clone), each.clone ? each.score : 1 - each.score] : ['', ''];
  const rows = [...trials].flatMap(([model, own]) =>
    own.map(({ id, clone, intact, mutants, rerun, hasPeoplesSegments }) => [
      quoted(id),
      quoted(model),
      bit(clone),
      ...[intact, ...mutantNames.map((name) => mutants[name])].flatMap(cells),
      bit(rerun),
      bit(!hasPeoplesSegments),
    ]),
  );
  return [[...columns, 'automatic_segments'], ...rows].map((row) => `${row.join(',')}\n`).join('');
}

function rowsOf(text: string, refuse: Refuse): Row[] {
  const cure = `The first row must name the columns, with at least ${required.join(', ')}.`;
  const { line, delimiter } = findHeader(text) ?? refuse('is not a table of predictions.', cure);
  let parsed: unknown;
  try {
    const lenient = { trim: true, relax_column_count: true, skip_records_with_empty_values: true };
    parsed = parse(text, { delimiter, from_line: line, info: true, ...lenient });
  } catch (error) {
    return refuse(`is not valid CSV: ${(error as Error).message}.`);
  }
  const [header, ...rows] = rowsSchema.parse(parsed);
  const names = header?.record.map(columnName) ?? [];
  const missing = required.filter((name) => !names.includes(name));
  if (missing.length > 0) refuse(`has no column ${missing.join(' or ')}.`, cure);
  const doubled = columns.find((name) => names.indexOf(name) !== names.lastIndexOf(name));
  if (doubled) refuse(`has two columns named ${doubled}.`, 'Delete one.');
  return rows
    .filter(({ record }) => record.some((cell, at) => columnName(cell) !== names[at]))
    .map(({ record, info }) => {
      if (record.slice(names.length).some(Boolean)) {
        refuse(
          `has more values than columns on line ${info.lines}.`,
          `Put quotes around a value that holds "${delimiter}".`,
        );
      }
      return new Row(new Map(names.map((name, at) => [name, record[at] ?? ''])), info.lines, refuse);
    });
}

class Row {
  constructor(
    private readonly cells: Map<string, string>,
    readonly line: number,
    private readonly refuse: Refuse,
  ) {}

  text(column: string): string {
    return this.cells.get(column)?.normalize('NFKC').trim() ?? '';
  }

  decision(column: string): boolean | undefined {
    const text = this.text(column);
    if (noResult.test(text)) return undefined;
    if (/^(1([.,]0+)?|true|yes)$/i.test(text)) return true;
    return /^(0([.,]0+)?|false|no)$/i.test(text) ? false : this.reject(column, 'Give 1 for a clone, or 0.');
  }

  /** No number here is large enough for a comma to separate thousands. */
  number(column: string, most: number): number | undefined {
    const text = this.text(column);
    if (noResult.test(text)) return undefined;
    const value = Number(text.replace(',', '.').replace(/\s*%$/, 'e-2'));
    return value >= 0 && value <= most ? value : this.reject(column, `Give a number from 0 to ${most}.`);
  }

  /** The file gives the confidence in the predicted class, where a score is the belief in "clone". */
  judgement(variant: string): Judgement | undefined {
    const [clone, confidence] = [this.decision(`${variant}_pred`), this.number(`${variant}_conf`, 1)];
    if (clone !== undefined && confidence !== undefined) return { clone, score: clone ? confidence : 1 - confidence };
    if (clone === undefined && confidence === undefined) return undefined;
    return this.refuse(
      `has only one of ${variant}_pred and ${variant}_conf on line ${this.line}.`,
      'Give both, or neither.',
    );
  }

  private reject(column: string, cure: string): never {
    return this.refuse(`has "${this.text(column).slice(0, 40)}" as ${column} on line ${this.line}.`, cure);
  }
}
