import { defineConfig } from 'vitest/config';
import { isQuick, unlessQuick } from './test/support/quick-run.mts';

export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    exclude: isQuick ? ['**/faults/real-habits.test.ts', '**/typescript/testing/project-setup.test.ts'] : [],
    // These limits only stop a hang. Most tests start real interpreters, on machines of any speed.
    testTimeout: 180_000,
    hookTimeout: 300_000,
    maxWorkers: 2,
    // Budgets run by the clock, and a quick run shares its cores with the editor's tests. The log shows each retry.
    retry: isQuick ? 1 : 0,
    // The shared suite still runs on pytest, Vitest, Jest and Maven, and the other runners have tests of their own.
    testNamePattern: unlessQuick([
      "^'Java' saved with",
      'give the values of constructors, overloads and lambdas .JDK: /',
      'are selected as JUnit discovered them',
      'of several modules is asked once',
      'writes a new JUnit 4 class',
      '200 changed functions each get a verdict',
      'across a workspace of pnpm',
      'counts subtests one by one, and takes a suite',
      'a witness of a shallow copy goes into .* Mocha',
      'a test that hangs in native code',
      'among many files, those beyond the limits',
      'labels reach an explanation',
      "^'?(javascript-mocha|javascript-node-test|typescript-node-test|typescript-jest|java-gradle)",
    ]),
  },
});
