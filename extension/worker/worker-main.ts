import { diagnose } from '../../engine/features/doctor/diagnose';
import { explainFailure } from '../../engine/features/faults/explain-failure';
import { createOpenAiChat, listModels } from '../../engine/model/openai-chat';
import { serve } from './serve';

// The editor's executable needs this to act as Node. The user's tests must not inherit it.
delete process.env.ELECTRON_RUN_AS_NODE;

serve(
  {
    explain: explainFailure,
    doctor: (request, { signal }) => diagnose(request, signal),
    listModels: (endpoint, { signal }) => listModels(endpoint, signal),
  },
  createOpenAiChat,
);
