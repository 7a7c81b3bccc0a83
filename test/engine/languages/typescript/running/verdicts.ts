import { join } from 'node:path';
import { checkout, dedent } from '../../../../support/project';
import { check } from '../../../features/changes/checking';

/** Inside the checkout, so that its TypeScript counts as the project's own compiler. */
export const withCompiler = join(checkout, 'examples', 'typescript-refactoring');

/** Compares two texts of a file that exists only as unsaved text. */
export async function compareIn(cwd: string, file: string, old: string, now: string) {
  return check({
    ...{ cwd, paths: [file], unsaved: { [join(cwd, file)]: dedent(now) } },
    baseline: { kind: 'text', text: dedent(old), label: 'the checkpoint' },
  });
}

/** `«old¦new»` in the text marks each place where the versions differ. */
export const versionsOf = (text: string): [string, string] => [
  text.replace(/«([^¦]*)¦[^»]*»/g, '$1'),
  text.replace(/«[^¦]*¦([^»]*)»/g, '$1'),
];
