import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { explain } from '../../../support/explain';
import { hasJava, pomWith } from '../../../support/java';
import { makeProject, writeFiles } from '../../../support/project';

const source = 'src/main/java/Age.java';
const age = (comparison: string) =>
  `class Age {\n  static boolean isAdult(int age) {\n    return age ${comparison} 18;\n  }\n}\n`;

it.runIf(hasJava)("the build's own classes are neither run nor replaced", async () => {
  const root = makeProject({
    'pom.xml': pomWith(),
    [source]: age('>='),
    'src/test/java/AgeTest.java':
      'class AgeTest { @org.junit.jupiter.api.Test void adult() { org.junit.jupiter.api.Assertions.assertTrue(Age.isAdult(18)); } }',
  });
  execFileSync('javac', ['-d', join(root, 'target/classes'), join(root, source)]);
  writeFiles(root, { [source]: age('>') });
  // `explain` checks that no file changes.
  const { suspects } = await explain(root, 'src/test/java/AgeTest.java');
  expect(suspects[0]).toMatchObject({ name: 'Age.isAdult', fix: { edit: { after: '    return age >= 18;' } } });
});
