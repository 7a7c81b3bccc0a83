import { writeFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import type { DoctorReport } from '../../../engine/reports/doctor';
import { type JobContext, serve } from '../../../extension/worker/serve';

const report = (detail: string): DoctorReport => ({
  schemaVersion: 1,
  kind: 'doctor',
  checks: [{ name: String(process.pid), status: 'found', detail }],
});
const question = { messages: [{ role: 'user' as const, text: 'Why?' }], tools: [], maxTokens: 9, temperature: 0 };

/** The ways in which an engine can behave. A request picks one by its `cwd`. */
const behaviours: Record<string, (context: JobContext<DoctorReport>, file: string) => Promise<string>> = {
  async succeed({ onProgress, onReport }) {
    onProgress('Working');
    onReport(report('partial'));
    return 'whole';
  },
  async wait({ onProgress, signal }, file) {
    onProgress('Waiting');
    try {
      return await delay(600_000, '', { signal });
    } finally {
      await delay(100);
      if (file) writeFileSync(file, 'cleaned up');
    }
  },
  async spin({ onProgress }) {
    onProgress('Spinning');
    for (;;);
  },
  exit: () => process.exit(7),
  throw: () => Promise.reject(new Error('It broke.')),
  ask: async ({ allowWithoutSandbox }) => String(await allowWithoutSandbox()),
  async chat({ model, signal, onProgress }) {
    const reply = await model?.complete(question, signal, onProgress).catch((error) => error);
    return reply.kind ? `${reply.kind}: ${reply.message}` : `${model?.name}: ${reply.message.text}`;
  },
};

const unused = () => {
  throw new Error('No test asks for this.');
};

serve(
  {
    doctor: async ({ cwd, unsaved }, context) =>
      report(await (behaviours[cwd] ?? unused)(context, unsaved?.file ?? '')),
    explain: unused,
    run: unused,
    check: unused,
    acceptChange: unused,
    witnessTest: unused,
    checkpoint: unused,
    listModels: async () => JSON.parse('[1]'),
  },
  unused,
);
