import type { CloneEditRequest } from '../../../../engine/features/clones/clone-requests';
import { editClones } from '../../../../engine/features/clones/editing/edit-clones';
import type { CheckReport } from '../../../../engine/reports/check';
import { makeProject } from '../../../support/project';

const unjudged: CheckReport = {
  schemaVersion: 1,
  kind: 'check',
  outcome: 'checked',
  verdict: 'inconclusive',
  baseline: '',
  files: [],
  functions: [],
  seed: 0,
  notices: [],
};
export const placesIn = (places: string) =>
  places.split(' ').map((place) => {
    const [file = '', line, endLine] = place.split(/[:-]/);
    return { file, line: Number(line), endLine: Number(endLine) || undefined };
  });

/** The new texts, or why there are none. No code runs. */
export async function rewritten(cwd: string, action: CloneEditRequest['action'], places: string): Promise<string> {
  let texts: string[] = [];
  const compare = async (edited: Record<string, string>) => {
    texts = Object.values(edited);
    return unjudged;
  };
  const { problem } = await editClones({ cwd, action, members: placesIn(places) }, { compare });
  return problem ? `${problem.code}: ${problem.cause}` : texts.join('----\n');
}
export const merged = (files: Record<string, string>, places: string) => rewritten(makeProject(files), 'merge', places);

export const work = (indent = '    ') =>
  [
    'first = compute(rows, "a long enough argument") + offset(rows)',
    'second = compute(first, "another long argument") - offset(first)',
    'report(first, second, "and a third long argument")',
  ]
    .map((line) => `${indent}${line}\n`)
    .join('');
