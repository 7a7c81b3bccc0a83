import type { Expected, Staging, TestSubject, WitnessWriter } from '../../test-writer';
import { readCall } from '../running/given-call';
import { addPythonTest, type Model } from './add-test';
import { draftAssertionTest } from './assertion-test';
import { givenScene, inventedScene } from './invented-scene';
import { recordedScenes } from './recorded-scenes';
import type { Scene } from './scene';
import { equality, type Framework, inFolder, publicHomeOf, raising, within } from './style';

export const pythonWitnessWriter: WitnessWriter = {
  async invented(subject, witness) {
    const given = witness.given === undefined ? undefined : await readCall(witness.given);
    return [stagingOf(subject, given ? givenScene(subject, witness, given) : inventedScene(subject, witness))];
  },
  recorded: async (subject, witness) =>
    (await recordedScenes(subject, witness)).map(({ scene, model }) => stagingOf(subject, scene, model)),
  assertion: draftAssertionTest,
  call(name, { receiver, arguments: given, form }, textOf) {
    const callee = receiver ? `${textOf(receiver)}.${name.split('.').at(-1)}` : name;
    const list = `(${given.map(({ key, prefix }) => prefix + textOf(key)).join(', ')})`;
    if (name.endsWith('.__init__')) return name.slice(0, -'.__init__'.length) + list;
    return form === 'property' ? callee : callee + list;
  },
};

const printing = 'contextlib.redirect_stdout(io.StringIO()) as output';
const logging = ['patch("logging.Logger.isEnabledFor")', 'patch("logging.Logger.handle") as logged'];
const logs = '[(each.args[0].levelname, each.args[0].getMessage()) for each in logged.call_args_list]';
const warning = 'warnings.catch_warnings(record=True) as warned';

function stagingOf(subject: TestSubject, scene: Scene, model?: Model): Staging {
  return (expected) =>
    addPythonTest(
      subject,
      subject.moduleName,
      (framework) => {
        const { body, imports } =
          expected === 'survey' ? surveying(scene, framework) : asserting(scene, expected, framework);
        return {
          title: `${subject.function} keeps its behaviour`,
          body: [...(scene.needsFolder ? inFolder[framework] : []), ...body],
          imports: [...scene.imports, ...imports],
        };
      },
      model,
    );
}

const errorIn = (framework: Framework) => `raised.${framework === 'pytest' ? 'value' : 'exception'}`;

function surveying({ setup, patches, act, after, subjects }: Scene, framework: Framework) {
  const all = [
    'result',
    errorIn(framework),
    ...subjects,
    'output.getvalue()',
    '[str(each.message) for each in warned]',
    logs,
  ];
  const readers = all.map((each) => `${JSON.stringify(each)}: lambda: ${each}`);
  const acting = within(['Survey() as raised'], ['warnings.simplefilter("always")', act ? `result = ${act}` : 'pass']);
  return {
    body: [
      ...setup,
      ...within([...patches, printing, warning, ...logging], acting),
      ...after,
      `raised.report({${readers.join(', ')}})`,
    ],
    imports: ['from inquest_probe.testing.survey import Survey'],
  };
}

function asserting({ setup, patches, act, after }: Scene, { error, fact }: Expected, framework: Framework) {
  const uses = (name: string) => new RegExp(`(?<![\\w.'"])${name}\\b`).test([fact?.expression, ...after].join('\n'));
  const isInline = act && fact?.expression.match(/(?<![\w.'"])result\b/g)?.length === 1;
  const captures = [
    ...patches,
    ...(uses('output') ? [printing] : []),
    ...(uses('warned') ? [warning] : []),
    ...(uses('logged') ? logging : []),
  ];
  if (fact && isInline && after.length + captures.length === 0 && !act.startsWith('await ')) {
    return {
      body: [
        ...setup,
        equality(
          framework,
          fact.expression.replace(/(?<![\w.'"])result\b/, () => act),
          fact.literal,
        ),
      ],
      imports: [],
    };
  }
  const call = act ? [uses('result') ? `result = ${act}` : act] : [];
  const catching = error ? [raising(framework, error.type) + (uses('raised') ? ' as raised' : '')] : [];
  const acting = [...(uses('warned') ? ['warnings.simplefilter("always")'] : []), ...within(catching, call)];
  const isBuiltIn = !error || error.module === 'builtins';
  return {
    body: [
      ...setup,
      ...within(act ? captures : [], acting),
      ...after,
      ...(fact ? [equality(framework, fact.expression, fact.literal)] : []),
    ],
    imports: isBuiltIn ? [] : [`from ${publicHomeOf(error.module ?? '')} import ${error.type.split('.')[0]}`],
  };
}
