import { join } from 'node:path';
import { checkout, dedent } from '../../../../support/project';
import { check } from '../../../features/changes/checking';

export const example = join(checkout, 'examples', 'typescript-refactoring');

/** Compares two texts of a file that exists only as unsaved text. */
export async function compareIn(cwd: string, file: string, old: string, now: string) {
  return check({
    cwd,
    paths: [file],
    unsaved: { [join(cwd, file)]: dedent(now) },
    baseline: { kind: 'text', text: dedent(old), label: 'the checkpoint' },
  });
}

/** `«old¦new»` in the text marks each place where the versions differ. */
export const versionsOf = (text: string): [string, string] => [
  text.replace(/«([^¦]*)¦[^»]*»/g, '$1'),
  text.replace(/«[^¦]*¦([^»]*)»/g, '$1'),
];

/** The verdict on such a text, with the reason and the inputs of its first function. */
export const judgedIn = async (cwd: string, file: string, text: string) => {
  const report = await compareIn(cwd, file, ...versionsOf(text));
  const [only] = report.functions;
  const inputs = only?.witness?.inputs.map(({ name, value }) => `${name} = ${value}`).join('; ');
  return { verdict: report.verdict, said: `${only?.reason ?? report.problem?.cause} with ${inputs}` };
};
