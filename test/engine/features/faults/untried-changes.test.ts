import { expect, test } from 'vitest';
import { explain, noExperiments } from '../../../support/explain';
import { nodeProject } from '../../../support/node-projects';
import { commitAll, type Files, makeProject, writeFiles } from '../../../support/project';

const pages = { 'page.html': '<h1>Tags</h1>\n<p>{total} tags</p>\n', 'other.html': '<p>Other</p>\n' };
const edited = { 'page.html': '<h1>Tags</h1>\n<p>{totals} tags</p>\n', 'other.html': '<p>Another</p>\n' };
const view = (unit = '1') => `
  from pathlib import Path

  UNIT = ${unit}

  def render(name, total):
      return Path(name).read_text().replace("{total}", str(total * UNIT))`;
const python = {
  ...pages,
  'view.py': view(),
  'test_view.py': `
    from view import render

    def test_total():
        assert "4 tags" in render("page.html", 4)

    def test_other():
        assert "ther" in render("other.html", 4)`,
};

async function suspectsAfter(root: string, edit: Files, file: string, test: string) {
  commitAll(root);
  writeFiles(root, edit);
  return (await explain(root, file, { test, budgets: noExperiments })).suspects;
}

test('with no experiment, an uncommitted line of a file that the test read comes first, unconfirmed', async () => {
  const suspects = await suspectsAfter(makeProject(python), edited, 'test_view.py', 'test_total');
  expect(suspects[0]).toMatchObject({ kind: 'data', confirmed: false, location: { file: 'page.html', startLine: 2 } });
  expect(suspects[0]?.evidence[0]).toMatchObject({ text: 'It has an uncommitted change.' });
  expect(suspects.map(({ location }) => location.file)).not.toContain('other.html');
});

test('so does an uncommitted constant', async () => {
  const suspects = await suspectsAfter(makeProject(python), { 'view.py': view('2') }, 'test_view.py', 'test_total');
  expect(suspects[0]).toMatchObject({
    name: 'UNIT',
    evidence: expect.arrayContaining([expect.objectContaining({ kind: 'change' })]),
  });
});

test('an uncommitted function stays ahead of such a line', async () => {
  const edit = { 'page.html': `${pages['page.html']}<hr>\n`, 'view.py': view().replace('total * ', 'total + ') };
  const suspects = await suspectsAfter(makeProject(python), edit, 'test_view.py', 'test_total');
  expect(suspects.slice(0, 2).map(({ location }) => location.file)).toEqual(['view.py', 'page.html']);
});

test('it is the same in JavaScript', async () => {
  const root = nodeProject(
    { scripts: { test: 'node --test' } },
    {
      ...pages,
      'view.js': `exports.render = (name, total) => require('node:fs').readFileSync(name, 'utf8').replace('{total}', total);`,
      'view.test.js': `
        const { it } = require('node:test');
        it('total', () => require('node:assert').match(require('./view').render('page.html', 4), /4 tags/));`,
    },
  );
  const [first] = await suspectsAfter(root, edited, 'view.test.js', 'total');
  expect(first?.location).toMatchObject({ file: 'page.html', startLine: 2 });
});
