import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CloneIndex } from '../../../../engine/features/clones/clone-index';
import { explainClones } from '../../../../engine/features/clones/explain-clones';
import { findClones } from '../../../../engine/features/clones/find-clones';
import { dismissClones } from '../../../../engine/features/clones/labels/dismiss-clones';
import { labelPair } from '../../../../engine/features/clones/labels/label-pair';
import type { ClonesReport } from '../../../../engine/reports/clones';
import { checkout, commitAll, makeProject, writeFiles } from '../../../support/project';
import { blockProjects, cartClass } from './block-projects';

const groupsOf = ({ groups }: ClonesReport) =>
  groups.map(({ unit, type, members }) =>
    [
      unit,
      type,
      ...members.map(({ location: { file, startLine, endLine } }) => `${file}:${startLine}-${endLine}`),
    ].join(' '),
  );
const { python } = blockProjects;
const pair = { a: { file: 'a.py', line: 4, endLine: 10 }, b: { file: 'b.py', line: 3, endLine: 9 } };
const pythonGroup = 'block renamed a.py:4-10 b.py:3-9';

describe('a block', () => {
  test.each([
    ['python', pythonGroup],
    ['typescript', 'block renamed a.ts:3-10 b.ts:2-9'],
    ['java', 'block renamed Reports.java:4-11 Reports.java:17-24'],
  ] as const)('in %s is found and explained, and every removal from it parses', async (language, group) => {
    const cwd = makeProject(blockProjects[language]);
    const report = await findClones({ cwd });
    expect(groupsOf(report)).toEqual([group]);
    const [a = pair.a, b = pair.b] = report.groups.flatMap(({ members }) =>
      members.map(({ location: { file, startLine, endLine } }) => ({ file, line: startLine, endLine })),
    );
    const { clone, segments, counterfactuals } = await explainClones({ cwd, a, b });
    expect(clone).toBe(true);
    const lines = segments.filter(({ side }) => side === 'a').map(({ location }) => location.startLine);
    expect([Math.min(...lines), Math.max(...lines)]).toEqual([a.line, a.endLine]);
    expect(counterfactuals[0]).toMatchObject({ removed: 'similarities', flipped: true });
  });

  test('is found with one line added and another changed', async () => {
    const edited = python['b.py'].replace('    low = ', '    note(entries)\n    low = ').replace('> 0', '>= 1');
    expect(groupsOf(await findClones({ cwd: makeProject({ ...python, 'b.py': edited }) }))).toEqual([
      'block near-miss b.py:3-10 a.py:4-10',
    ]);
  });

  test('against a base is new only where it was pasted', async () => {
    const cwd = makeProject(python);
    commitAll(cwd);
    writeFiles(cwd, { 'a.py': `\n\n${python['a.py'].replace('summary', 'digest')}` });
    expect(groupsOf(await findClones({ cwd, base: 'HEAD' }))).toEqual([]);
    const block = python['a.py'].split('\n').slice(3, 10).join('\n');
    const tail = [
      '    while queue.busy():',
      '        queue.push(Job(spread, retries=3, owner=session.user, after=clock.now()))',
      '    raise Done(queue.drain(timeout=5), "finished", code=7)',
      '',
    ].join('\n');
    writeFiles(cwd, { 'c.py': `def third(rows, queue):\n${block}\n${tail}` });
    const { groups } = await findClones({ cwd, base: 'HEAD' });
    expect(groups.map(({ members }) => members.filter(({ isNew }) => isNew).map(({ name }) => name))).toEqual([
      ['third'],
    ]);
  });

  test('that is edited alone is noted, until its twin follows', async () => {
    const cwd = makeProject(python);
    const index = new CloneIndex();
    await index.scan({ cwd });
    const save = async (file: 'a.py' | 'b.py', from: string, to: string) => {
      writeFiles(cwd, { [file]: python[file].replace(from, to) });
      return (await index.update({ cwd }, [file])).drifts.map(({ note }) => note);
    };
    expect(await save('a.py', '"Summary"', '"Overview"')).toEqual([]);
    expect(await save('a.py', '> 0', '>= 0')).toEqual([
      'A block of summary was edited, and its twin in chart (b.py:3) was not.',
    ]);
    expect(await save('b.py', '> 0', '>= 0')).toEqual([]);
  });

  test('keeps its dismissal and its labels when it moves', async () => {
    const cwd = makeProject(python);
    const moved = { 'a.py': `\n${python['a.py']}` };
    expect(await dismissClones({ cwd, author: 'a', members: [pair.a, pair.b] })).toMatchObject({ outcome: 'saved' });
    writeFiles(cwd, moved);
    expect(await findClones({ cwd })).toMatchObject({ groups: [], dismissed: 1 });

    const other = makeProject(python);
    const selections = [{ location: { file: 'a.py', startLine: 9, endLine: 9 }, value: -1 as const }];
    await labelPair({ cwd: other, author: 'a', ...pair, clone: false, selections });
    writeFiles(other, moved);
    expect(groupsOf(await findClones({ cwd: other }))).toEqual([]);
    const { labelledClone, segments } = await explainClones({
      cwd: other,
      a: { file: 'a.py', line: 5, endLine: 11 },
      b: pair.b,
    });
    expect(labelledClone).toBe(false);
    expect(segments.filter(({ labelledBy }) => labelledBy === 'person')).toMatchObject([
      { value: -1, location: { startLine: 10 } },
    ]);
  });
});

describe('a copied class', () => {
  const classes = { 'a.py': cartClass('Cart'), 'b.py': cartClass('Basket') };

  test('is one group, which comes before a smaller one and can be dismissed as one', async () => {
    const cwd = makeProject({ ...classes, 'c.py': python['a.py'], 'd.py': python['b.py'] });
    const { groups } = await findClones({ cwd });
    expect(groups.map(({ unit, parts }) => [unit, parts?.length])).toEqual([
      ['class', 3],
      ['block', undefined],
    ]);
    await dismissClones({
      cwd,
      author: 'a',
      members: [
        { file: 'a.py', line: 1 },
        { file: 'b.py', line: 1 },
      ],
    });
    expect(await findClones({ cwd })).toMatchObject({ groups: [{ unit: 'block' }], dismissed: 1 });
  });

  test('honours what the first release stored about its methods', async () => {
    const cwd = makeProject(classes);
    // There `total` is dismissed, and `describe` is labelled as no clone.
    cpSync(join(checkout, 'test/stored/first-release/cart-store'), join(cwd, '.inquest'), { recursive: true });
    const { groups, dismissed, warnings } = await findClones({ cwd });
    expect([groups.map(({ members }) => members[0]?.name), dismissed, warnings]).toEqual([['Cart.restock'], 1, []]);
    const { segments } = await explainClones({ cwd, a: { file: 'a.py', line: 10 }, b: { file: 'b.py', line: 10 } });
    expect(segments.filter(({ labelledBy }) => labelledBy === 'person')).toMatchObject([
      { value: -2, location: { startLine: 11 } },
    ]);
  });
});
