import type { Staging, TestSubject, WitnessWriter } from '../../test-writer';
import { packageOf } from '../syntax/header';
import { draftTest, type NewTest } from './add-test';
import { draftAssertionTest } from './assertion-test';
import { inventedScene } from './invented-scene';
import { recordedScene } from './recorded-scene';
import { neededBy, type Scene, statementsFor } from './scene';

export const javaWitnessWriter: WitnessWriter = {
  async invented(subject, witness) {
    const { scene, imports } = inventedScene(witness);
    return [staging(subject, scene, { imports })];
  },
  async recorded(subject, witness) {
    const { scene, beside } = await recordedScene(subject, witness);
    return [staging(subject, scene, { imports: [], beside })];
  },
  assertion: draftAssertionTest,
  call(name, { receiver, arguments: given, form, name: called }, textOf) {
    const parts = name.split('.');
    const isConstructor = form === 'constructor' || (!called && parts.at(-1) === parts.at(-2));
    const own = called ?? (receiver || isConstructor ? parts.at(-1) : name);
    const instance = receiver
      ? `${textOf(receiver).match(/^(new .*\)|[A-Z]\w*\.[\w.]+(\(.*\))?)$/)?.[0] ?? receiver}.`
      : '';
    return `${isConstructor ? 'new ' : instance}${own}(${given.map(({ key }) => textOf(key)).join(', ')})`;
  },
};

function staging(subject: TestSubject, scene: Scene, more: Pick<NewTest, 'imports' | 'beside'>): Staging {
  const packageName = packageOf(subject.workspace.read(more.beside?.file ?? subject.path) ?? '') || subject.moduleName;
  const title = `${subject.function.split('.').at(-1)} keeps its behaviour`;
  return (expected) =>
    draftTest({
      home: subject,
      packageName,
      title,
      imports: neededBy(scene, more.imports, packageName),
      beside: more.beside,
      body: (junit) => statementsFor(scene, expected, junit),
    });
}
