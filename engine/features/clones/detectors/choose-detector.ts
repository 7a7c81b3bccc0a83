import { type ChatModel, ModelError } from '../../../model/chat-model';
import type { Endpoint } from '../../../model/endpoint';
import { gatherSecrets } from '../../../secrets/gather';
import { guardChat, guardEmbeddings } from '../../../secrets/guard-models';
import type { Secrets } from '../../../secrets/secrets';
import { hideInError } from '../../../secrets/without-secrets';
import { ProblemError } from '../../../workspace/problem-error';
import { userEnvironment } from '../../../workspace/user-environment';
import type { WorkspaceRequest } from '../../../workspace/workspace-request';
import { openWorkspace } from '../open-workspace';
import { builtInDetector } from './built-in';
import { chatDetector } from './chat';
import type { Detector } from './detector';
import type { DetectorChoice } from './detector-choice';
import { defaultThreshold, embeddingsDetector } from './embeddings';
import { CommandDetector } from './outside-command';

/** What the user has set up. No code leaves the machine unless a choice asks for one of these. */
export interface DetectorServices {
  model?: ChatModel;
  endpoint?: Endpoint;
  /** Hears of waits, and of pairs that got no answer. */
  onProgress?: (message: string) => void;
}

export const defaultCommandSeconds = 120;

/** Opens a detector for as long as the work takes. If the choice cannot work, asking it says why. */
export async function withDetector<T>(
  choice: DetectorChoice,
  request: WorkspaceRequest & { paths?: string[] },
  services: DetectorServices,
  work: (detector: Detector) => Promise<T>,
): Promise<T> {
  if (choice.kind === 'built-in') return work(builtInDetector);
  const secrets = await gatherSecrets(request, request.paths ?? []);
  const onProgress = (message: string) => services.onProgress?.(secrets.hide(message));
  const detector = await openDetector(choice, request, { ...services, onProgress }, secrets);
  const { name, origin, budget } = detector;
  // A command's last words are quoted in its problem.
  const judge: Detector['judge'] = (pairs, signal) =>
    detector.judge(pairs, signal).catch((error: unknown) => Promise.reject(hideInError(error, secrets)));
  try {
    return await work({ name, origin, budget, judge });
  } finally {
    if (detector instanceof CommandDetector) await detector.close();
  }
}

async function openDetector(
  choice: Exclude<DetectorChoice, { kind: 'built-in' }>,
  request: WorkspaceRequest,
  services: DetectorServices,
  secrets: Secrets,
): Promise<Detector> {
  const { endpoint, onProgress: onNotice = () => {} } = services;
  const noModel = new ProblemError('no-model', 'No model has been chosen.', 'Give --model NAME.');
  switch (choice.kind) {
    case 'model': {
      const { name } = choice;
      const model = name
        ? endpoint && (await import('../../../model/openai-chat')).createOpenAiChat({ ...endpoint, name })
        : services.model;
      if (!model) return failingDetector('model', noModel);
      return withProblems(chatDetector(guardChat(model, secrets), onNotice));
    }
    case 'embeddings': {
      if (!endpoint) return failingDetector(choice.name, noModel);
      const { createOpenAiEmbeddings } = await import('../../../model/openai-embeddings');
      const model = guardEmbeddings(createOpenAiEmbeddings({ ...endpoint, name: choice.name }), secrets);
      return withProblems(embeddingsDetector(model, choice.threshold ?? defaultThreshold, onNotice));
    }
    case 'command': {
      const { argv, seconds = defaultCommandSeconds } = choice;
      const { variables } = userEnvironment(openWorkspace(request), '', []);
      return new CommandDetector({ argv, cwd: request.cwd, env: variables, seconds, onNotice });
    }
    case 'recorded': {
      const cause = `${choice.file} holds answers for the pairs of an audit, and cannot judge other code.`;
      const cure = 'Use it with `inquest clones audit`, or choose another detector.';
      return failingDetector(choice.file, new ProblemError('recorded-detector', cause, cure));
    }
  }
}

/** It lets each entry function give the problem in a report of its own kind. */
export const failingDetector = (name: string, error: ProblemError): Detector => ({
  name,
  origin: 'model',
  budget: 0,
  judge: () => Promise.reject(error),
});

/** A model's errors are the user's to mend, so they end up in a report. */
const withProblems = (detector: Detector): Detector => ({
  ...detector,
  judge: (pairs, signal) =>
    detector.judge(pairs, signal).catch((error: unknown) => {
      if (!(error instanceof ModelError)) throw error;
      const [, cause = error.message, cure = ''] = /^(.*\.) ([A-Z].*)$/s.exec(error.message) ?? [];
      throw new ProblemError(`model-${error.kind}`, cause, cure);
    }),
});
