import { callTool } from '../../engine/agent/call-tool';
import { RunnerPool } from '../../engine/experiments/runner-pool';
import { acceptChange } from '../../engine/features/changes/accept-change';
import { checkChanges } from '../../engine/features/changes/check-changes';
import { exportWitness } from '../../engine/features/changes/export-witness';
import { diagnose } from '../../engine/features/doctor/diagnose';
import { explainPath } from '../../engine/features/faults/explain-path';
import { evaluateExpression } from '../../engine/features/faults/trials/evaluate-expression';
import { runFragment } from '../../engine/features/fragments/run-fragment';
import { createOpenAiChat, listModels } from '../../engine/model/openai-chat';
import { assertionHandlers } from './assertion-handlers';
import { cloneHandlers } from './clone-handlers';
import { patchWithEdits } from './patch-with-edits';
import { selectionAtCursor } from './selection-at-cursor';
import { serve } from './serve';
import { takeCheckpoint } from './take-checkpoint';

// The editor's executable needs this to act as Node. The user's tests must not inherit it.
delete process.env.ELECTRON_RUN_AS_NODE;

const pool = new RunnerPool();

serve(
  {
    explain: (request, context) => explainPath(request, { ...context, pool }),
    evaluate: (request, context) => evaluateExpression(request, { ...context, pool }),
    tryPatch: (request, context) => patchWithEdits(request, { ...context, pool }),
    run: async (request, context) =>
      runFragment(
        { ...request, selection: request.selection ?? (await selectionAtCursor(request)) },
        { ...context, pool },
      ),
    check: (request, context) => checkChanges(request, { ...context, pool }),
    acceptChange,
    witnessTest: (request, context) => exportWitness(request, { ...context, pool }),
    checkpoint: takeCheckpoint,
    ...assertionHandlers(pool),
    agentTool: ({ name, input, workspace }, { signal, allowWithoutSandbox }) =>
      callTool(name, input, workspace, { signal, allowWithoutSandbox, pool }),
    doctor: (request, { signal }) => diagnose(request, signal),
    listModels: (endpoint, { signal }) => listModels(endpoint, signal),
    ...cloneHandlers(pool),
  },
  createOpenAiChat,
  () => pool.close(),
);
