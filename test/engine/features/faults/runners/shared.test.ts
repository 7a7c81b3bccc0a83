import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { createOpenAiChat } from '../../../../../engine/model/openai-chat';
import { explain } from '../../../../support/explain';
import { calls, investigator, startScriptedModelServer } from '../../../../support/scripted-model-server';
import { rows } from './rows';

const [slip, mended] = ['quantity > minimum', 'quantity >= minimum'];
const lineOf = (text: string, code: string) => text.slice(0, text.indexOf(code)).split('\n').length;

describe.each(rows.filter(({ available = true }) => available))('$example', (row) => {
  const { testFile, failingTest: test, sourceFile, culprit } = row;
  const open = () => {
    const root = row.copy(row.example, 'a café');
    const read = (file: string) => readFileSync(join(root, file), 'utf8');
    return { root, source: read(sourceFile), tests: read(testFile), path: join(root, sourceFile) };
  };

  it('finds the fault, records its values, confirms a fix, and serves a model', async () => {
    const { root, source, tests } = open();
    const steps = [
      calls('read_source', { function: culprit }),
      calls('recorded_values', { function: culprit }),
      calls('try_edit', { function: culprit, old_text: slip, new_text: mended }),
    ];
    const server = await startScriptedModelServer(investigator({ steps, explanation: 'A slip.', culprits: culprit }));
    onTestFinished(server.close);
    const model = createOpenAiChat({ name: 'scripted', baseUrl: server.baseUrl });
    const report = await explain(root, testFile, { test, model, budgets: { modelRuns: 1 } });

    expect(report).toMatchObject({ outcome: 'failed', failure: { phase: 'call', kind: 'assertion' } });
    expect(report.environment?.framework).toMatch(row.framework);
    expect(report.failure?.stack.at(-1)?.location).toMatchObject({ file: testFile, startLine: lineOf(tests, '5700') });
    expect(report.spectrum?.failed).toBe(1);
    expect(report.spectrum?.passed).toBeGreaterThanOrEqual(4);
    const [first] = report.suspects;
    expect(first).toMatchObject({ confirmed: true, location: { file: sourceFile } });
    expect(first?.name.split('.').at(-1)).toBe(culprit);
    expect(first?.fix?.edit).toMatchObject({ after: expect.stringContaining(mended) });
    expect(first?.fix?.neighboursPassed).toBeGreaterThanOrEqual(2);
    expect(first?.calls[0]).toMatchObject({ arguments: [{ name: 'quantity', value: '10' }], exit: { value: '0' } });
    expect(first?.evidence.map(({ text }) => text).join()).toContain("during the test's failing line");
    expect(report.hypotheses[0]?.where).toMatchObject({ file: sourceFile, startLine: lineOf(source, slip) });

    const answers = server.requests
      .findLast(({ body }) => body.tools)
      ?.body.messages.filter(({ role }) => role === 'tool');
    expect(answers?.map(({ content }) => content)).toEqual([
      expect.stringContaining(slip),
      expect.stringMatching(/quantity ?= ?10/),
      expect.stringContaining('The test passes'),
    ]);
  });

  it('never takes a test that does not exist for a pass', async () => {
    const { outcome, problem } = await explain(open().root, testFile, { test: `${test}s` });
    expect([outcome, problem?.code]).toEqual(['not-run', 'no-such-test']);
    expect(problem?.cure).toContain(test);
  });

  it('says where unsaved code does not compile', async () => {
    const { root, source, path } = open();
    const unsaved = { [path]: source.replace(slip, 'quantity > > minimum') };
    const { outcome, problem } = await explain(root, testFile, { test, unsaved });
    expect(outcome).toBe('not-run');
    expect(problem?.cause).toContain(`${sourceFile}:${lineOf(source, slip)}`);
  });
});
