import { expect, test } from 'vitest';
import { callTool } from '../../../engine/agent/call-tool';
import { hasJava } from '../../support/java';
import { makeProject } from '../../support/project';

test.runIf(hasJava)("an agent's own Java statements run with the names of a file", async () => {
  const cwd = makeProject({ 'Shop.java': 'class Shop {\n    private static int fee(int n) { return n * 6; }\n}\n' });
  const code = 'int count = 7;\nSystem.out.println(fee(count))';
  const { text } = await callTool('inquest_run_fragment', { file: 'Shop.java', code }, { cwd });
  expect(text).toMatch(/^2 of 2 lines.*Output: 42/s);
});
