import fc from 'fast-check';
import { expect, test } from 'vitest';
import { languageOf } from '../../../engine/languages/languages';
import { pythons } from '../../support/project';
import { awkwardFunctions } from './structure/awkward-functions';
import { syntaxErrors } from './structure/compilers';

const holes = ['a', 'b', '0', '10', '"x"'];
const forms = {
  py: ['$ + $', '$ - 1', '-$', '$ ** $', '$ < $', '(not $)', '($ or $ and $)', 'g($, $)', 'g(*a, k=$)', 'a[$:$]'],
  ts: ['$ + $', '$ - 1', '- $', '($ < $)', '!$', '($ || $ && $)', '($ ?? $ ?? $)', 'g($, $)', 'a?.[$]', '(() => $)'],
  java: ['$ + $', '$ - 1', '- $', '($ < $)', '!$', '($ || $ && $)', 'g($, $)', 'a[$]', '(int) $', '($ ? $ : $)'],
};
const frames = {
  py: 'def f(a, b):\n    while $:\n        b += $\n        if $: break\n    return $',
  ts: 'async function f(a, b) {\n  while ($) {\n    b += $;\n    if ($) break;\n  }\n  return $;\n}',
  java: 'int f(int a, int b) {\n  while ($) {\n    b += $;\n    if ($) break;\n  }\n  return $;\n}',
};

function filled(form: string, choices: string[], depth: number): fc.Arbitrary<string> {
  const [first = '', ...rest] = form.split('$');
  const leaf = fc.constantFrom(...holes);
  const inner = fc.constantFrom(...choices).chain((each) => filled(each, choices, depth - 1));
  const parts = fc.tuple(...rest.map(() => (depth === 0 ? leaf : fc.oneof(leaf, inner))));
  return parts.map((each) => first + each.map((part, at) => part + rest[at]).join(''));
}

test.each(['py', 'ts', 'java'] as const)('every edit that is tried as a fix parses, in .%s', async (extension) => {
  const path = `a.${extension}`;
  const syntax = await (languageOf(path) ?? expect.unreachable()).loadSyntax();
  const written = awkwardFunctions.find((each) => each.path.endsWith(extension))?.sources ?? expect.unreachable();
  const generated = fc.sample(filled(frames[extension], forms[extension], 2), { seed: 9, numRuns: 15 });
  const [before, after] = extension === 'java' ? ['class Grade {\n', '\n}'] : ['\n', '\n'];
  const mutants = [...written, ...generated].flatMap((source) => {
    const text = before + source + after;
    return syntax.mutations(text, { startLine: 2, endLine: source.split('\n').length + 1 }).map((edit) => ({
      what: `${edit.description} in ${text.split('\n')[text.slice(0, edit.start).split('\n').length - 1]}`,
      source: (text.slice(0, edit.start) + edit.text + text.slice(edit.end)).slice(before.length, -after.length),
    }));
  });
  expect(mutants.length).toBeGreaterThan(500);
  const sources = [`${generated[0]})`, ...mutants.map(({ source }) => source)];
  const [ofBroken, ...errors] = syntaxErrors(path, sources, pythons.bare);
  expect(ofBroken).not.toBe('');
  expect(errors.flatMap((error, at) => (error ? `${error}: ${mutants[at]?.what}` : []))).toEqual([]);
});
