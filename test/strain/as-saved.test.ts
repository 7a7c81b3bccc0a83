import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { checkChanges } from '../../engine/features/changes/check-changes';
import { CloneIndex } from '../../engine/features/clones/clone-index';
import { explainClones } from '../../engine/features/clones/explain-clones';
import { runFragment } from '../../engine/features/fragments/run-fragment';
import { suggestOracles } from '../../engine/features/oracles/suggest-oracles';
import { explain } from '../support/explain';
import { hasJava, looseProject } from '../support/java';
import { commitAll, makeProject, pythons, snapshot, writeFiles } from '../support/project';
import { type SmallProject, smallProjects } from './small-projects';

type Save = (text: string) => Buffer;

const forms: Record<string, Save> = {
  'a BOM, CRLF and tabs': (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n').replaceAll('  ', '\t')}`),
  'Latin-1': (text) => Buffer.from(text.replace('utf-8', 'latin-1').replace('😀', ''), 'latin1'),
  'UTF-16': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
};

/** What the runtime itself cannot load. All else must give the result of a clean file. */
const refusals: Record<string, RegExp> = {
  'Python UTF-16 explain': /saved as UTF-16/,
  'JavaScript UTF-16 explain': /saved as UTF-16/,
  'JavaScript Latin-1 explain': /import of \.\/ma r.serve .* not saved as UTF-8/,
};

const overrides = { python: { interpreter: pythons.bare } };
const mended = (text = '') => text.replace('< -1', '< 0');

/** The last commit holds the mended source, so that `check` has a change to judge. */
async function saveProject({ language, source, files }: SmallProject, save: Save): Promise<string> {
  const settings = language === 'Java' ? readFileSync(join(await looseProject({}), 'inquest.json'), 'utf8') : '{}';
  const texts = Object.entries({ ...files, 'inquest.json': settings });
  const saved = Object.fromEntries(texts.map(([name, text]) => [name, save(text)]));
  const cwd = makeProject({ ...saved, [source]: save(mended(files[source])) }, "l'été (2) [a] #1 & 50% 🛒");
  commitAll(cwd);
  writeFiles(cwd, saved);
  return cwd;
}

describe.each(smallProjects.filter(({ language }) => hasJava || language !== 'Java'))('$language', (project) => {
  const { language, source, twin, line } = project;

  test.each(Object.entries(forms))('saved with %s gets every answer, and no file changes', async (form, save) => {
    const cwd = await saveProject(project, save);
    const before = snapshot(cwd);
    const expectOf = (command: string, report: object, ofCleanFiles: object) => {
      const cause = refusals[`${language} ${form} ${command}`];
      if (cause) expect(JSON.stringify(report), command).toMatch(cause);
      else expect(report, `${command} gave ${JSON.stringify(report)}`).toMatchObject(ofCleanFiles);
    };

    const after = expect.stringContaining(mended(project.files[source]?.split('\n')[line - 1]).trim());
    expectOf('explain', await explain(cwd, project.test, { python: pythons.bare }), {
      suspects: [{ confirmed: true, fix: { edit: { location: { file: source, startLine: line }, after } } }],
      producedBy: ['ranker'],
    });
    expectOf('verify', await suggestOracles({ cwd, overrides, paths: [source], verify: true }), {
      functions: [{ oracles: [{ expression: 'count < 0', status: 'violated', scorer: 'built-in' }] }],
    });
    expectOf('clones', await new CloneIndex().scan({ cwd }), { groups: [{ type: 'exact', members: [{}, {}] }] });
    expectOf('clones explain', await explainClones({ cwd, a: { file: source, line }, b: { file: twin, line } }), {
      clone: true,
      segments: expect.arrayContaining([
        expect.objectContaining({ value: 2, location: expect.objectContaining({ file: twin, startLine: line }) }),
      ]),
    });
    const selection = { startLine: line, endLine: line + 3 };
    const { runs, problem } = await runFragment({ cwd, overrides, file: source, selection });
    expect(problem).toBeUndefined();
    // The value comes from the project's test, where that can run.
    const recorded = !refusals[`${language} ${form} explain`];
    expect(runs[0]?.output).toMatch(recorded ? /^résultat -1\n$/ : /^résultat -?\d\n$/);
    expectOf('check', await checkChanges({ cwd, overrides, paths: [] }), {
      functions: [{ changedLines: [line], reason: expect.stringMatching(/(Error|Exception): négatif, .* returns 0$/) }],
    });
    expect(snapshot(cwd)).toEqual(before);
  });
});
