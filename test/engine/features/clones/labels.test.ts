import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { explainClones } from '../../../../engine/features/clones/explain-clones';
import { findClones } from '../../../../engine/features/clones/find-clones';
import { dismissClones } from '../../../../engine/features/clones/labels/dismiss-clones';
import { importLabels } from '../../../../engine/features/clones/labels/import-labels';
import { labelPair } from '../../../../engine/features/clones/labels/label-pair';
import { listLabels } from '../../../../engine/features/clones/labels/list-labels';
import { cloneLabelsReportSchema } from '../../../../engine/reports/clone-labels';
import { makeProject, writeFiles } from '../../../support/project';

const total = `def total(items, rate):
    amount = 0
    for item in items:
        if item.quantity > 0:
            amount += item.price * item.quantity
    print("summed", len(items))
    tax = round(amount * rate, 2)
    return amount + tax
`;
const cost = total.replace('def total', 'def cost').replaceAll('amount', 'due');
const [a, b] = [
  { file: 'cart.py', line: 1 },
  { file: 'order.py', line: 1 },
];
const shop = () => makeProject({ 'cart.py': total, 'order.py': cost }, 'my shöp');
const lines = (value, startLine, endLine = startLine, file = 'cart.py') => ({
  value,
  location: { file, startLine, endLine },
});
const label = (cwd, author, said) => labelPair({ cwd, a, b, author, ...said });
const pairsIn = async (cwd) => cloneLabelsReportSchema.parse(await listLabels({ cwd })).pairs;
const segmentsIn = async (cwd) =>
  (await pairsIn(cwd)).flatMap(({ segments }) =>
    segments.map(
      ({ value, location, text }) => `${value} ${location?.file}:${location?.startLine} ${text.replace(/\s+/g, ' ')}`,
    ),
  );
const storeOf = (cwd, name = 'clone-labels.json') => readFileSync(join(cwd, '.inquest', name), 'utf8');

describe('a label', () => {
  const statement = 'amount += item.price * item.quantity';
  test.each([
    ['lines above', { 'cart.py': `import os\n\n\n${total}` }, `cart.py:8 ${statement}`],
    ['CRLF and a BOM', { 'cart.py': `\uFEFF${total.replaceAll('\n', '\r\n')}` }, `cart.py:5 ${statement}`],
    ['a docstring', { 'cart.py': total.replace('\n', `\n    """${statement}"""\n`) }, `cart.py:6 ${statement}`],
    [
      'a statement that starts alike',
      { 'cart.py': total.replace('amount +=', 'amount += item.fee\n            amount +=') },
      `cart.py:6 ${statement}`,
    ],
    [
      'renamed locals',
      { 'cart.py': total.replaceAll('amount', 'net').replace(/\bitem\b/g, 'row') },
      'cart.py:5 net += row.price * row.quantity',
    ],
    [
      'an edit within',
      { 'cart.py': total.replace('* item.quantity', '* item.count') },
      'cart.py:5 amount += item.price * item.count',
    ],
    ['a renamed function', { 'cart.py': total.replace('def total', 'def gross') }, `cart.py:5 ${statement}`],
    [
      'a move to another file',
      { 'cart.py': 'from lib.sums import total\n', 'lib/sums.py': total },
      `lib/sums.py:5 ${statement}`,
    ],
    [
      'a move into a class',
      { 'cart.py': `class Cart:\n${total.replace(/^(?=.)/gm, '    ').replace('(items,', '(self, items,')}` },
      `cart.py:6 ${statement}`,
    ],
  ])('survives %s', async (_, edit, expected) => {
    const cwd = shop();
    await label(cwd, 'ann', { clone: true, selections: [lines(2, 5)] });
    writeFiles(cwd, edit);
    expect(await segmentsIn(cwd)).toEqual([`2 ${expected}`]);
  });

  test('follows a moved statement, and does not spread to a new one', async () => {
    const cwd = shop();
    await label(cwd, 'ann', { selections: [lines(-1, 6), lines(2, 7, 8)] });
    const print = '    print("summed", len(items))\n';
    writeFiles(cwd, {
      'cart.py': total
        .replace(print, '')
        .replace('\n', `\n${print}`)
        .replace('    return', '    log(rate)\n    return'),
    });
    expect(await segmentsIn(cwd)).toEqual([
      '-1 cart.py:2 print("summed", len(items))',
      '2 cart.py:7 tax = round(amount * rate, 2)',
      '2 cart.py:9 return amount + tax',
    ]);
  });

  test('lapses with its code, outlives other labelling, and comes back with it', async () => {
    const cwd = shop();
    await label(cwd, 'ann', { selections: [lines(-1, 6)] });
    writeFiles(cwd, { 'cart.py': total.replace(/ +print.*\n/, '') });
    await label(cwd, 'ann', { clone: true });
    expect(await pairsIn(cwd)).toMatchObject([{ verdict: 'clone', segments: [], lapsed: 1 }]);
    writeFiles(cwd, { 'cart.py': total });
    expect(await segmentsIn(cwd)).toEqual(['-1 cart.py:6 print("summed", len(items))']);
  });

  test('does not jump to the twin when its function goes, nor to another copy while it stays', async () => {
    const cwd = makeProject({ 'cart.py': total, 'order.py': total, 'third.py': total });
    await label(cwd, 'ann', { clone: false });
    expect((await explainClones({ cwd, a, b: { file: 'third.py', line: 1 } })).labelledClone).toBeUndefined();
    for (const file of ['cart.py', 'third.py']) rmSync(join(cwd, file));
    const [pair] = await pairsIn(cwd);
    expect([pair.a.location, pair.b.location?.file]).toEqual([undefined, 'order.py']);
  });

  test("replaces the author's own, and can be taken back in part or whole", async () => {
    const cwd = shop();
    await label(cwd, 'ann', { clone: true, selections: [lines(2, 6, 8)] });
    await labelPair({ cwd, a: b, b: a, author: 'ann', selections: [lines(-2, 7), lines(null, 6)] });
    expect(await segmentsIn(cwd)).toEqual([
      '-2 cart.py:7 tax = round(amount * rate, 2)',
      '2 cart.py:8 return amount + tax',
    ]);
    expect((await label(cwd, 'ann', { clone: true })).outcome).toBe('unchanged');
    expect((await label(cwd, 'bo', { clear: true })).outcome).toBe('unchanged');
    await label(cwd, 'ann', { clear: true });
    expect(JSON.parse(storeOf(cwd))).toEqual({ version: 1, labels: [] });
  });

  test('overrides the automatic segments, whichever function is given first', async () => {
    const cwd = shop();
    await label(cwd, 'ann', { clone: false, selections: [lines(-2, 5)] });
    const { segments, labelledClone } = await explainClones({ cwd, a: b, b: a });
    const onLine = segments.filter(({ location }) => location.file === 'cart.py' && location.startLine === 5);
    expect(onLine).toMatchObject([{ side: 'b', value: -2, labelledBy: 'person' }]);
    expect(labelledClone).toBe(false);
  });

  test('is refused outside the pair, and for one function twice', async () => {
    const cwd = shop();
    expect((await label(cwd, 'ann', { selections: [lines(2, 40)] })).problem?.code).toBe('bad-selection');
    expect((await labelPair({ cwd, a, b: { ...a, line: 3 }, clone: true })).problem?.code).toBe('same-function');
  });
});

test("people's labels merge by the mean, and a third vote breaks a tie", async () => {
  const cwd = shop();
  await label(cwd, 'ann', { clone: true, selections: [lines(2, 7, 8)] });
  const tied = await label(cwd, 'bo', { clone: false, selections: [lines(-1, 6, 7)] });
  expect(tied.summary).toMatch(/tied at 1 to 1/);
  expect((await pairsIn(cwd))[0]).toMatchObject({
    verdict: 'tied',
    segments: [{ value: -1 }, { value: 0.5, authors: ['ann', 'bo'] }, { value: 2 }],
  });
  await label(cwd, 'cy', { clone: false });
  expect((await pairsIn(cwd))[0].verdict).toBe('not-clone');
});

test('a member that people call no clone leaves its group, until the vote turns', async () => {
  const cwd = makeProject({ 'cart.py': total, 'order.py': total, 'third.py': total });
  const files = async () => (await findClones({ cwd })).groups[0]?.members.map(({ location }) => location.file);
  await label(cwd, 'ann', { clone: false });
  expect(await files()).toEqual(['cart.py', 'third.py']);
  await label(cwd, 'bo', { clone: true });
  expect(await files()).toEqual(['cart.py', 'order.py', 'third.py']);
});

test('a name with its accent stored apart is the same person', async () => {
  const cwd = shop();
  await label(cwd, 'zoë'.normalize('NFD'), { clone: true });
  await label(cwd, 'zoë', { clone: false });
  expect((await pairsIn(cwd))[0].votes).toEqual([{ author: 'zoë', clone: false }]);
});

test('damaged stores are reported and kept, and the analysis goes on', async () => {
  const cwd = shop();
  const damaged = '{"version": 1, "labels": [';
  writeFiles(cwd, { '.inquest/clone-labels.json': damaged, '.inquest/dismissed-clones.json': damaged });
  expect((await label(cwd, 'ann', { clone: true })).problem?.code).toBe('bad-store');
  expect((await dismissClones({ cwd, members: [a, b] })).problem?.code).toBe('bad-store');
  expect(await explainClones({ cwd, a, b })).toMatchObject({ clone: true, warnings: [{ code: 'bad-store' }] });
  expect(await findClones({ cwd })).toMatchObject({
    groups: [{}],
    warnings: [{ code: 'bad-store' }, { code: 'bad-store' }],
  });
  expect([storeOf(cwd), storeOf(cwd, 'dismissed-clones.json')]).toEqual([damaged, damaged]);
});

test('a group stays dismissed when it moves or is edited, and comes back with a new copy', async () => {
  const cwd = shop();
  const counts = async () => findClones({ cwd }).then(({ groups, dismissed }) => [groups.length, dismissed]);
  const [{ id }] = (await findClones({ cwd })).groups;
  expect((await dismissClones({ cwd, id, author: 'ann', reason: 'vendored' })).outcome).toBe('saved');
  expect((await dismissClones({ cwd, members: [b] })).outcome).toBe('unchanged');
  writeFiles(cwd, {
    'cart.py': '',
    'lib/sums.py': `import os\n${total.replaceAll('amount', 'net')}`,
    'order.py': cost.replace('> 0', '>= 1'),
  });
  expect(await counts()).toEqual([0, 1]);
  writeFiles(cwd, { 'third.py': total });
  expect(await counts()).toEqual([1, 0]);
  await dismissClones({ cwd, members: [b], author: 'ann' });
  expect((await listLabels({ cwd })).dismissed).toMatchObject([{ reason: 'vendored', members: { length: 3 } }]);
  await dismissClones({ cwd, members: [b], undo: true });
  expect(await counts()).toEqual([1, 0]);
  expect((await dismissClones({ cwd, id, undo: true })).problem?.code).toBe('not-dismissed');
});

describe("importing the study's formats", () => {
  const java = `public class Pair {
int size (int [] all) {
    int n = all.length;
    return n;
}

int size (List<Integer> all) {
    log ();
    return all.size ();
}
}
`;
  const note = (line, from, to, status, codeSnippet, fileName = 'C:\\work\\Pair.java') => ({
    fileName,
    status,
    codeSnippet,
    positionStart: { line, character: from },
    positionEnd: { line, character: to },
  });
  const verdict = (status) => JSON.stringify({ clones: [{ fileName: 'Pair.java', status }] });
  const exported = {
    fileName: 'Pair.java',
    status: 'noncore',
    codeSnippet: 'return n;',
    LineStart: 3,
    CharStart: 4,
    LineEnd: 3,
    CharEnd: 13,
  };
  const study = (more = {}) =>
    makeProject({
      'src/Pair.java': java,
      'raw/ann/annotationsdb.json': JSON.stringify({
        notes: [note(3, 4, 13, 'core', 'return n;'), note(7, 4, 11, 'noncorediff', 'log ();')],
      }),
      'raw/ann/clonelabelsdb.json': verdict('clone-ext'),
      'raw/bo/codelabels.json': JSON.stringify([exported]),
      'raw/bo/clonelabelsdb.json': verdict('notclone'),
      ...more,
    });

  test('takes each folder for an author, once, and can be undone', async () => {
    const cwd = study();
    expect(await importLabels({ cwd, paths: ['raw'] })).toMatchObject({ outcome: 'saved', warnings: [] });
    expect(await segmentsIn(cwd)).toEqual(['1.5 src/Pair.java:4 return n;', '-1 src/Pair.java:8 log ();']);
    expect((await pairsIn(cwd))[0].verdict).toBe('tied');
    expect((await importLabels({ cwd, paths: ['raw'] })).outcome).toBe('unchanged');
    await importLabels({ cwd, paths: ['raw/bo/clonelabelsdb.json'], undo: true });
    expect((await pairsIn(cwd))[0]).toMatchObject({ verdict: 'clone', segments: [{ value: 1.5 }, {}] });
    await importLabels({ cwd, paths: ['raw'], undo: true });
    expect(await pairsIn(cwd)).toEqual([]);
  });

  test('finds snippets in a file that has changed, and says what it passed over', async () => {
    const notes = [
      note(3, 4, 13, 'diff', 'return n;'),
      note(2, 4, 9, 'core', 'gone ();'),
      note(3, 4, 9, 'odd', ''),
      note(1, 0, 1, 'core', '', 'Other.java'),
    ];
    const cwd = study({ 'src/Pair.java': `// A header.\n${java}`, 'cy.json': JSON.stringify({ notes }) });
    const { warnings } = await importLabels({ cwd, paths: ['cy.json'], author: 'cy' });
    expect(await segmentsIn(cwd)).toEqual(['-2 src/Pair.java:5 return n;']);
    expect(warnings.map(({ cause }) => cause).join(' ')).toMatch(/named Other.java.*on no code.*unknown status "odd"/);
  });

  test('saves nothing if one file is damaged', async () => {
    const cwd = study({ 'raw/bo/codelabels.json': '[{"fileName": ' });
    expect((await importLabels({ cwd, paths: ['raw'] })).problem?.cause).toMatch(
      /raw\/bo\/codelabels.json is not valid JSON/,
    );
    expect(await pairsIn(cwd)).toEqual([]);
  });

  test("takes a colleague's store too", async () => {
    const [theirs, cwd] = [shop(), shop()];
    await label(theirs, 'bo', { clone: true });
    await label(cwd, 'ann', { clone: true });
    await importLabels({ cwd, paths: [join(theirs, '.inquest')] });
    expect((await pairsIn(cwd))[0].votes.map(({ author }) => author)).toEqual(['ann', 'bo']);
  });
});
