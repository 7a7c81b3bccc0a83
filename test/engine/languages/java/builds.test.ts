import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { explainPath } from '../../../../engine/features/faults/explain-path';
import { listFailures } from '../../../../engine/features/faults/trials/list-failures';
import { createOpenAiChat } from '../../../../engine/model/openai-chat';
import { explain, namesOf, noExperiments } from '../../../support/explain';
import { gradle, hasJava, openTests, pomWith } from '../../../support/java';
import { dedent, makeProject, snapshot, writeFiles } from '../../../support/project';
import { calls, investigator, startScriptedModelServer } from '../../../support/scripted-model-server';

const posix = process.platform !== 'win32';
const quietly = { record: 'nothing', testSeconds: 60 } as const;

/** A wrapper that notes each start beside the project, and that has lost its right to run, as in a zip file. */
const wrapperOf = (program: string) => `echo >> "$(dirname "$0")/../starts"\nexec '${program}' "$@"\n`;
const startsOf = (root: string) => readFileSync(join(root, '..', 'starts'), 'utf8').length;

const surroundingsTest = `
    package app;
    import org.junit.jupiter.api.*;
    class SetUpTest {
        @Test void seesTheBuild() throws Exception {
            Assertions.assertEquals("a b, fast, test, true", String.join(", ", System.getProperty("greeting"),
                System.getProperty("mode"), System.getenv("STAGE"), "" + getClass().desiredAssertionStatus()));
            String.class.getDeclaredField("value").setAccessible(true);
            Assertions.assertEquals("1.0", new String(getClass().getResourceAsStream("/version.txt").readAllBytes()));
        }
        @Test @Tag("slow") void slow() {}
    }`;
const liveTest = 'package app; class LiveIT { @org.junit.jupiter.api.Test void callsOut() {} }';
const opens = '--add-opens=java.base/java.lang=ALL-UNNAMED';

async function expectSurroundings(root: string, file: string): Promise<void> {
  const session = await openTests(root, file, {}, [file.replace('SetUpTest', 'LiveIT')]);
  expect(session.tests).toHaveLength(2);
  expect(session.tests.filter(({ leftOut }) => leftOut).map(({ id }) => id)).toEqual(['app.SetUpTest#slow']);
  const [result] = await session.run(['app.SetUpTest#seesTheBuild'], { ...quietly, record: 'coverage' });
  expect([result?.failure?.message, result?.status]).toEqual([undefined, 'passed']);
  expect(result?.reached).toBeDefined();
}

describe.runIf(hasJava && posix)('a Maven build', () => {
  it("keeps its own argLine, properties and resources beside Inquest's agent", async () => {
    const surefire = `
      <argLine>@{jacocoArgLine} ${opens} -Dgreeting="a b"</argLine>
      <systemPropertyVariables><mode>fast</mode></systemPropertyVariables>
      <environmentVariables><STAGE>test</STAGE></environmentVariables>
      <excludedGroups>slow</excludedGroups>`;
    const more = `
      <resources><resource><directory>res</directory><filtering>true</filtering></resource></resources>
      <plugins><plugin><artifactId>maven-compiler-plugin</artifactId><configuration>
        <testExcludes><testExclude>**/*Benchmark*</testExclude></testExcludes>
      </configuration></plugin>`;
    const root = makeProject({
      'pom.xml': pomWith(surefire).replace('<plugins>', more),
      'res/version.txt': '@project.version@',
      'src/test/java/app/SetUpTest.java': surroundingsTest,
      'src/test/java/app/LiveIT.java': liveTest,
      'src/test/java/app/SlowBenchmark.java': 'import absent.Harness;',
    });
    await expectSurroundings(root, 'src/test/java/app/SetUpTest.java');
  });

  it('has its integration tests run only by name, even where one comes first in a folder', async () => {
    const live = 'src/test/java/app/LiveIT.java';
    const unit = 'package app; class UnitTest { @org.junit.jupiter.api.Test void adds() {} }';
    const cwd = makeProject({ 'pom.xml': pomWith(''), [live]: liveTest, 'src/test/java/app/UnitTest.java': unit });
    expect((await explainPath({ cwd, file: '.' })).tests.map(({ id }) => id)).toEqual(['app.UnitTest#adds']);
    expect((await listFailures({ cwd, paths: [] })).passed).toBe(1);
    expect((await listFailures({ cwd, paths: [live] })).passed).toBe(1);
  });

  it('whose wrapper does not start is not said to lack dependencies', async () => {
    const file = 'src/test/java/app/LiveIT.java';
    const mvnw = 'echo "Error: Could not find or load main class MavenWrapperMain"; exit 1';
    const { problem } = await explain(makeProject({ mvnw, 'pom.xml': pomWith(''), [file]: liveTest }), file);
    expect(problem).toMatchObject({ code: 'build-failed', cure: expect.stringContaining('`java.buildTool` to `mvn`') });
  });

  it('of several modules is asked once, and a model can mend an overload in the other module', async () => {
    const pom = (name: string, rest: string) =>
      `<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>${name}</artifactId>
       <version>1</version>${rest}</project>`;
    const needs = (...ids: string[]) =>
      ids
        .map((id) => id.split(':'))
        .map(
          ([group, name, version]) =>
            `<groupId>${group}</groupId><artifactId>${name}</artifactId><version>${version}</version>`,
        )
        .reduce((all, each) => `${all}<dependency>${each}</dependency>`, '<dependencies>')
        .concat('</dependencies>');
    const names = dedent(`
      package core;
      public class Names {
          public static String greet(String name) { return greet(name, "Café"); }
          public static String greet(String name, String place) {
              return place + ": " + name;
          }
      }`);
    const [source, test] = ['core/src/main/java/core/Names.java', 'app/src/test/java/NamesTest.java'];
    const files = {
      mvnw: wrapperOf(process.env.INQUEST_TEST_MAVEN ?? ''),
      'pom.xml': pom('all', '<packaging>pom</packaging><modules><module>core</module><module>app</module></modules>'),
      'core/pom.xml': pom('core', ''),
      'app/pom.xml': pom('app', needs('a:core:1', 'junit:junit:4.11')),
      [source]: Buffer.from(names.replaceAll('\n', '\r\n'), 'latin1'),
      [test]: `\uFEFFpublic class NamesTest { @org.junit.Test
        public void trims() { org.junit.Assert.assertEquals("Café: Bo", core.Names.greet(" Bo ")); } }`,
    };
    const root = makeProject(files, 'the café');
    const overload = 'Names.greet(String, String)';
    const edit = { function: overload, old_text: '+ name;', new_text: '+ name.trim();' };
    const steps = [calls('recorded_values', { function: overload }), calls('try_edit', edit)];
    const server = await startScriptedModelServer(
      investigator({ steps, explanation: 'It is not trimmed.', culprits: overload }),
    );
    onTestFinished(() => server.close());
    const model = createOpenAiChat({ name: 'scripted', baseUrl: server.baseUrl });

    const report = await explain(root, test, { model, test: 'NamesTest#trims', budgets: { modelRuns: 1 } });
    expect(report.suspects[0]).toMatchObject({
      name: 'Names.greet',
      location: { file: source, startLine: 4 },
      fix: { source: 'model' },
    });
    expect(JSON.stringify(server.requests.at(-1)?.body.messages)).toMatch(/place ?= ?\\"Café\\"/);

    const starts = startsOf(root);
    const unsaved = { [join(root, source)]: names.replace('+ name;', '+ name.substring(9);') };
    const again = await explain(root, test, { unsaved, budgets: noExperiments });
    expect([again.failure?.type, namesOf(again)[0]]).toEqual(['StringIndexOutOfBoundsException', 'Names.greet']);
    expect(startsOf(root)).toBe(starts);

    writeFiles(root, { 'app/pom.xml': pom('app', needs('junit:junit:4.11')) });
    expect((await explain(root, test)).problem).toMatchObject({
      cause: expect.stringMatching(/NamesTest.java:2: package core does not exist/),
      cure: expect.stringContaining('Add the dependency to pom.xml'),
    });
  });
});

it.runIf(gradle && posix)(
  "a Gradle build's wrapper is asked for its JVM flags, and leaves nothing behind",
  async () => {
    const root = makeProject({
      gradlew: wrapperOf(gradle ?? ''),
      'settings.gradle': `
      include 'app', 'core'
      dependencyResolutionManagement { repositories { mavenCentral() } }`,
      'build.gradle': `
      subprojects {
          apply plugin: 'java'
          apply plugin: 'jacoco'
          dependencies { testImplementation 'org.junit.jupiter:junit-jupiter:5.11.4' }
          test {
              useJUnitPlatform { excludeTags 'slow' }
              jvmArgs '${opens}', '-Dgreeting=a b'
              systemProperty 'mode', 'fast'
              exclude '**/*IT.class'
              environment 'STAGE', 'test'
          }
      }`,
      'gradle.properties': 'org.gradle.parallel=true',
      'app/build.gradle': "dependencies { implementation project(':core') }",
      'core/src/main/resources/version.txt': '1.0',
      'app/src/test/java/app/SetUpTest.java': surroundingsTest,
      'app/src/test/java/app/LiveIT.java': liveTest,
    });
    const before = snapshot(root);
    await expectSurroundings(root, 'app/src/test/java/app/SetUpTest.java');
    expect(startsOf(root)).toBeGreaterThan(0);
    expect(snapshot(root)).toEqual(before);
  },
);
