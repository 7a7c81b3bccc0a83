import { defineConfig } from 'vitest/config';
import { unlessQuick } from '../support/quick-run.mts';

export default defineConfig({
  test: {
    include: ['test/editor/editor.suite.ts'],
    testNamePattern: unlessQuick([
      'the Test Explorer explains one row of a table',
      'a source file finds the test that reaches it',
      'the examples of the first three steps',
      'in TypeScript, an assertion holds',
      'in Java, half of a compound condition',
      'a command decides on any two functions',
      'with no OS sandbox, a save runs nothing',
      'with checks on save turned off',
      'during a refactoring, a change is a warning',
      'a group can be dismissed and restored',
      'assertions are asked of it once',
    ]),
    // The editor's own menus and lists sometimes drop a click on a busy machine. The log shows each retry.
    retry: 1,
    reporters: ['verbose'],
    // These limits only stop a hang.
    testTimeout: 360_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
  },
});
