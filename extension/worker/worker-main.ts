import { RunnerPool } from '../../engine/execution/runner-pool';
import { diagnose } from '../../engine/features/doctor/diagnose';
import { explainFailure } from '../../engine/features/faults/explain-failure';
import { runFragment } from '../../engine/features/fragments/run-fragment';
import { createOpenAiChat, listModels } from '../../engine/model/openai-chat';
import { selectionAtCursor } from './selection-at-cursor';
import { serve } from './serve';

// The editor's executable needs this to act as Node. The user's tests must not inherit it.
delete process.env.ELECTRON_RUN_AS_NODE;

const pool = new RunnerPool();

serve(
  {
    explain: explainFailure,
    run: async (request, context) =>
      runFragment(
        { ...request, selection: request.selection ?? (await selectionAtCursor(request)) },
        { ...context, pool },
      ),
    doctor: (request, { signal }) => diagnose(request, signal),
    listModels: (endpoint, { signal }) => listModels(endpoint, signal),
  },
  createOpenAiChat,
  () => pool.close(),
);
