import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/editor/editor.suite.ts'],
    reporters: ['verbose', './scripts/failure-list.mjs'],
    // These limits only stop a hang.
    testTimeout: 360_000,
    hookTimeout: 300_000,
    expect: { poll: { timeout: 60_000, interval: 100 } },
  },
});
