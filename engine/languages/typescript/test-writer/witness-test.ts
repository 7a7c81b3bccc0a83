import { readFileSync } from 'node:fs';
import { shippedPath } from '../../../workspace/paths';
import type { Expected, Staging, TestSubject, WitnessWriter } from '../../test-writer';
import { Modules } from '../contract-checks/module-names';
import { readCall } from '../running/given-call';
import { addTypeScriptTest, type Model } from './add-test';
import { draftAssertionTest } from './assertion-test';
import { equality, throwing } from './assertions';
import { givenScene, inventedScene } from './invented-scene';
import { mountedScene, wasMounted } from './mounted-scene';
import { recordedScenes } from './recorded-scenes';
import { bodyOf, type Scene } from './scene';
import { testFileFor } from './test-file';
import { isTypeScript, type TestStyle, testStyleOf } from './test-style';

export const typescriptWitnessWriter: WitnessWriter = {
  async invented(subject, witness) {
    const file = testFileFor(subject);
    const style = { ...testStyleOf(subject, file), isTyped: isTypeScript(file) };
    const given = witness.given === undefined ? undefined : await readCall(witness.given);
    if (given) return [stagingOf(subject, givenScene(subject, witness, given, await Modules.of(subject.workspace)))];
    return [
      stagingOf(
        subject,
        (wasMounted(witness) ? mountedScene : inventedScene)(
          subject,
          witness,
          style,
          await Modules.of(subject.workspace),
        ),
      ),
    ];
  },
  recorded: async (subject, witness) =>
    (await recordedScenes(subject, witness)).map(({ scene, model }) => stagingOf(subject, scene, model)),
  assertion: draftAssertionTest,
  call(name, { receiver, arguments: given, form }, textOf) {
    const callee = receiver ? `${textOf(receiver)}.${name.split('.').at(-1)}` : name;
    const list = given
      .map(({ key, prefix }) => prefix + textOf(key).replace(/^\d{4}-\d\d-\d\dT\S+Z$/, "new Date('$&')"))
      .join(', ');
    if (form === 'constructor') return `new ${name.replace(/\.constructor$/, '')}(${list})`;
    return form === 'property' ? [callee, list].filter(Boolean).join(' = ') : `${callee}(${list})`;
  },
};

function stagingOf(subject: TestSubject, scene: Scene, model?: Model): Staging {
  return (expected) =>
    addTypeScriptTest(
      subject,
      (style) => {
        const acts = expected === 'survey' ? surveying(scene) : asserting(scene, expected, style);
        const body = bodyOf(scene, acts);
        const title = `${subject.function} keeps its behaviour`;
        return { title, body, imports: scene.imports, isAsync: body.some((line) => /\bawait\b/.test(line)) };
      },
      model,
    );
}

/** Its values are read by `eval`, so that a runner which checks types has none to check. */
function surveying({ act, after, subjects }: Scene): string[] {
  const source = Buffer.from(readFileSync(shippedPath('dist', 'survey.js'))).toString('base64');
  const readers = [...(act ? ['result', 'error'] : []), ...subjects].map(
    (each) => `[${JSON.stringify(each)}]: () => ${each}`,
  );
  const isAwaited = act?.startsWith('await ');
  const acting = [
    'let result = Object().none, error = Object().none, raised = Object().none, isAtOnce = true;',
    `try { const given = ${act?.replace(/^await /, '')}; isAtOnce = false; result = ${isAwaited ? 'await ' : ''}given; }`,
    'catch (thrown) { error = thrown; raised = { error, isAtOnce }; }',
  ];
  return [
    ...(act ? acting : []),
    ...after,
    `const inquestSurvey = (0, Object(globalThis).eval)(Object(globalThis).Buffer.from("${source}", "base64") + ";survey");`,
    '// @ts-ignore',
    `inquestSurvey.report(${act ? 'raised' : 'undefined'}, { ${readers.join(', ')} });`,
  ];
}

function asserting({ act, after }: Scene, { error, fact }: Expected, style: TestStyle): string[] {
  const check = fact ? [equality(style, fact.expression, fact.literal)] : [];
  if (!act) return [...after, ...check];
  const uses = (name: string) => new RegExp(`(?<![\\w$.'"])${name}\\b`).test([fact?.expression, ...after].join('\n'));
  const call = act.replace(/^await /, '');
  if (error && uses('error')) {
    const caught = `await Promise.resolve().then(() => ${call}).then(() => undefined, (thrown) => thrown)`;
    const isMessage = fact?.expression === 'error.message';
    if (isMessage)
      return [
        throwing(style, error.isAtOnce ? call : act, style.hasExpect ? fact.literal : `{ message: ${fact.literal} }`),
        ...after,
      ];
    return [`const error = ${caught};`, ...after, ...check];
  }
  if (error && !error.isAtOnce) {
    // Had it thrown at once, this would fail too.
    const rejects = style.hasExpect ? `await expect(${call}).rejects.toThrow();` : `await assert.rejects(${call});`;
    return [rejects, ...after, ...check];
  }
  if (error)
    return [
      throwing(style, call, /^(Type|Range|Syntax|Reference)Error$/.test(error.type) ? error.type : ''),
      ...after,
      ...check,
    ];
  if (fact?.expression === 'result' && after.length === 0) return [equality(style, act, fact.literal)];
  return [uses('result') ? `const result = ${act};` : `${act};`, ...after, ...check];
}
