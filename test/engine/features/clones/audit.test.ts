import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { auditClones } from '../../../../engine/features/clones/audit/audit-clones';
import { storedSubjects } from '../../../../engine/features/clones/audit/subjects';
import { labelPair } from '../../../../engine/features/clones/labels/label-pair';
import { cloneAuditReportSchema } from '../../../../engine/reports/clone-audit';
import { copyExample, makeProject } from '../../../support/project';

const header =
  'pair,model,human,orig_pred,orig_conf,core_sim_pred,core_sim_conf,all_sim_pred,all_sim_conf,' +
  'core_diff_pred,core_diff_conf,all_diff_pred,all_diff_conf,rerun_pred';
const table = `${header}
1,m,1,1,0.9,1,0.7,0,0.8,0,0.99,0,0.99,1
2,m,1,1,0.8,,,0,0.6,,,,,1
3,m,0,1,0.6,0,0.9,0,0.9,,,,,0
4,m,0,0,0.9,,,,,1,0.7,0,0.8,0
5,m,1,0,0.4,,,,,0,0.3,1,0.5,
6,m,1,,,,,,,,,,,
`;
const audit = async (content, request = {}, name = 'p.csv') =>
  cloneAuditReportSchema.parse(await auditClones({ cwd: makeProject({ [name]: content }), pairs: name, ...request }));
const near = (value) => expect.closeTo(value, 9);

describe('recorded predictions', () => {
  test('give the measures that the formulas do', async () => {
    expect((await audit(table)).detectors).toMatchObject([
      {
        pairs: 5,
        unanswered: 1,
        counts: { tp: 2, fp: 1, tn: 1, fn: 1 },
        f1: near(4 / 6),
        balancedAccuracy: near((2 / 3 + 1 / 2) / 2),
        mcc: near(1 / 6),
        ace: {
          tp: { core: { effect: near(0.2) }, all: { effect: near((0.7 + 0.4) / 2), flipped: 2 }, both: { mutants: 3 } },
          fp: { both: { effect: near(0.5) } },
          tn: { core: { effect: near(0.6) }, all: { effect: near(0.1) } },
          fn: { core: { effect: near(0.1) }, all: { effect: near(-0.1) } },
          aggregate: { effect: near(3 / 9), mutants: 9 },
        },
        alignment: 50,
        confounding: { core: near(2 / 3), all: near(2 / 4) },
        consistency: 0.75,
      },
    ]);
  });

  test.each([
    ['semicolons and decimal commas', table.replaceAll(',', ';').replaceAll('.', ',')],
    ['a title, empty rows and a BOM', `\uFEFFResults, final\r\n\r\n${table.replaceAll('\n', '\r\n,,\r\n')}`],
    ['UTF-16 and tabs', Buffer.from(`\uFEFF${table.replaceAll(',', '\t')}`, 'utf16le')],
    ['percentages and other blanks', table.replaceAll('0.9,', '90%,').replaceAll(',,', ',NA,')],
    ['headings as people write them', table.replace(header, header.toUpperCase().replaceAll('_', ' '))],
  ])('read the same with %s', async (_, content) => {
    expect(await audit(content)).toEqual(await audit(table));
  });

  test.each([
    [table.replace('0.8,,', '80,,'), /"80" as orig_conf on line 3/],
    [table.replace('4,m,0', '4,m,maybe'), /"maybe" as human on line 5/],
    [table.replace('0.8,,', '0.8,1,'), /only one of core_sim_pred and core_sim_conf on line 3/],
    [table.replace('2,m', '2,M'), /"M" on line 3, and "m" earlier/],
    [table.replace('2,m', '1,m'), /pair 1 of m on lines 2 and 3/],
    [table.replace('0.9', '0,9'), /more values than columns on line 2/],
    [table.replace('human', 'truth'), /no column human/],
    ['', /not a table of predictions/],
  ])('are refused with the place of the mistake: %#', async (content, cause) => {
    expect((await audit(content)).problem?.cause).toMatch(cause);
  });

  test("count as a spreadsheet's own columns say, unless told not to", async () => {
    const sheet = 'pair,model,human,sheet_human,sheet_rows,orig_pred,orig_conf\n1,m,1,0,2,1,0.9\n';
    expect(await audit(sheet)).toMatchObject({
      detectors: [{ counts: { fp: 2, tp: 0 }, mcc: null }],
      notices: { length: 1 },
    });
    expect((await audit(sheet, { ignoreSheetColumns: true })).detectors[0].counts).toMatchObject({ fp: 0, tp: 1 });
  });

  test('rank by the measures that all of them have', async () => {
    const always = [1, 2, 3].map((pair) => `${pair},always,${pair % 2},1,1,1,1,1,1,,,,,\n`).join('');
    const { detectors, rankedBy } = await audit(table.replace('\n', `\n${always}`));
    expect(detectors.map(({ name, rank, mcc }) => [name, rank, mcc])).toEqual([
      ['m', 1, near(1 / 6)],
      ['always', 2, 0],
    ]);
    expect(rankedBy).toEqual(['mcc', 'alignment', 'confounding', 'ace']);
  });
});

describe('labelled pairs', () => {
  const source = (first, second) => `def f(x):\n    ${first}\n    log(x)\n\ndef g(x):\n    ${second}\n    log(x)\n`;
  const segment = (line, value) => ({ startLine: line, startColumn: 4, endLine: line, endColumn: 99, value });
  const row = (id, clone, second, value) => ({
    id,
    clone,
    language: 'python',
    source: source('save(x)', second),

    a: { startLine: 0, endLine: 2 },
    b: { startLine: 4, endLine: 6 },
    segments: [segment(1, value), segment(5, value)],
  });
  const rows = [row('same', true, 'save(x)', 2), row('other', false, 'drop(x)', -2), row('blank', null, 'drop(x)', -2)];
  const pairs = rows.map((each) => `${JSON.stringify(each)}\n`).join('');
  const looksFor = (word) => ({
    kind: 'command',
    argv: [
      process.execPath,
      '-e',
      `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
        const { id, a, b } = JSON.parse(line);
        console.log(JSON.stringify({ id,
          score: [a, b].every(({ source }) => source.includes('${word}')) ? 0.9 : 0.1 }));
      })`,
    ],
  });

  test('show which detector decides on the code that people marked, also from a recording', async () => {
    const cwd = makeProject({ 'pairs.jsonl': pairs });
    const live = await auditClones({
      cwd,
      pairs: 'pairs.jsonl',
      detectors: [looksFor('log'), looksFor('save')],
      record: 'out.csv',
    });
    expect(live.detectors).toMatchObject([
      {
        mcc: 1,
        alignment: 100,
        confounding: { core: 0 },
        consistency: 1,
        ace: { tp: { both: { effect: near(0.8) } } },
      },
      { mcc: 0, alignment: 0, confounding: { core: 1 } },
    ]);
    expect(live.notices).toEqual(['Left out for lack of a "clone" label: 1.']);
    const replayed = await auditClones({
      cwd,
      pairs: 'pairs.jsonl',
      detectors: [{ kind: 'recorded', file: 'out.csv' }],
    });
    expect(replayed.detectors).toMatchObject(
      live.detectors.map(({ name, counts, alignment, confounding }) => ({ name, counts, alignment, confounding })),
    );
    const recording = readFileSync(join(cwd, 'out.csv'), 'utf8');
    expect((await auditClones({ cwd, pairs: 'pairs.jsonl', record: 'out.csv' })).problem?.code).toBe('file-exists');
    expect(readFileSync(join(cwd, 'out.csv'), 'utf8')).toBe(recording);
  });

  test('keep the results of the others when one detector fails', async () => {
    const report = await audit(pairs, { detectors: [{ kind: 'model' }, { kind: 'built-in' }] }, 'pairs.jsonl');
    expect(report).toMatchObject({ outcome: 'audited', detectors: [{ pairs: 2 }], warnings: [{ code: 'no-model' }] });
  });

  test.each([
    ['p.json', JSON.stringify(rows, undefined, 2)],
    ['p.jsonl', rows.map((each) => JSON.stringify(each, undefined, 2)).join('\n')],
    ['p.jsonl', `\uFEFF${pairs.replaceAll('\n', '\r\n\r\n').replaceAll('\\n', '\\r\\n')}`],
    ['p.jsonl.gz', gzipSync(pairs)],
  ])('read the same in another form: %s', async (name, content) => {
    expect((await audit(content, {}, name)).detectors).toEqual((await audit(pairs, {}, 'p.jsonl')).detectors);
  });

  test.each([
    [pairs.slice(0, -20), /not valid JSON.*line 3/],
    [pairs.replace('python', 'cobol'), /mistake on line 1. language/],
    [pairs.replace('"startLine":4,"endLine":6', '"startLine":40,"endLine":60'), /"b" that hold no code, on line 1/],
    ['', /holds no pair/],
  ])('are refused with the place of the mistake: %#', async (content, cause) => {
    expect((await audit(content, {}, 'p.jsonl')).problem?.cause).toMatch(cause);
  });

  test("can be the project's own", async () => {
    const cwd = makeProject({ 'a.py': source('save(x)', 'save(x)') });
    expect((await auditClones({ cwd })).problem?.code).toBe('no-labels');
    const selections = [2, 6].map((line) => ({ value: 1, location: { file: 'a.py', startLine: line, endLine: line } }));
    await labelPair({ cwd, a: { file: 'a.py', line: 1 }, b: { file: 'a.py', line: 5 }, clone: true, selections });
    const [{ counts, ace }] = (await auditClones({ cwd, detectors: [looksFor('save')] })).detectors;
    expect([counts.tp, ace.tp.core.flipped, ace.tp.all.flipped]).toEqual([1, 0, 1]);
  });
});

test("automatic similarities get no credit as people's, and are not removed beside theirs", async () => {
  const cwd = copyExample('clones');
  const label = (value: 2 | -1) =>
    labelPair({
      cwd,
      author: 'a',
      clone: true,
      a: { file: 'billing/invoices.py', line: 8 },
      b: { file: 'billing/quotes.py', line: 8 },
      selections: [{ location: { file: 'billing/quotes.py', startLine: 17, endLine: 17 }, value }],
    });
  await label(-1);
  expect(await storedSubjects({ cwd }, [])).toMatchObject([{ hasPeoplesSegments: false }]);
  await label(2);
  const [subject] = await storedSubjects({ cwd }, []);
  expect([subject?.hasPeoplesSegments, subject?.segments.filter(({ value }) => value > 0).length]).toEqual([true, 1]);
});
