import * as vscode from 'vscode';
import * as z from 'zod';
import {
  commandForms,
  commandWords,
  type DetectorChoice,
  detectorChoiceSchema,
} from '../../engine/features/clones/detectors/detector-choice';
import { type Endpoint, endpointSchema } from '../../engine/model/endpoint';
import type { ModelChoice } from '../model/model-choice';
import type { Services } from '../services';
import type { JobModel } from '../worker/engine-client';

const section = 'inquest.clones';

/** Never a workspace's value: a cloned repository must neither start a program nor have code sent anywhere. */
const userSetting = (name: string): unknown => vscode.workspace.getConfiguration(section).inspect(name)?.globalValue;

export interface ConnectedDetector {
  detector: DetectorChoice;
  endpoint?: Endpoint;
  model?: JobModel;
}

/** Even the user's own command runs in the workspace, where `judge.py` may be anyone's. */
export const detectorRunsCode = (): boolean => userSetting('detector') === 'command';

/** Asks for consent before a model gets code. Throws if the settings are incomplete. */
export async function connectDetector(models: ModelChoice): Promise<ConnectedDetector> {
  const kind = userSetting('detector') ?? 'built-in';
  const embeddings = { name: userSetting('embeddingsModel'), threshold: userSetting('embeddingsThreshold') };
  const fields = kind === 'embeddings' ? embeddings : { argv: userSetting('command') };
  const detector = detectorChoiceSchema.safeParse({ kind, ...fields }).data;
  const chooseAgain = 'Run "Inquest: Choose Clone Detector".';
  if (!detector) throw new Error(`The settings of the clone detector are incomplete. ${chooseAgain}`);
  if (detector.kind === 'command' && !vscode.workspace.isTrusted) {
    throw new Error(`A command is not started in a workspace that is not trusted. ${chooseAgain}`);
  }
  if (detector.kind === 'model') return { detector, model: await models.connect() };
  if (detector.kind !== 'embeddings') return { detector };
  const server = await models.connect();
  if (server?.kind === 'server') return { detector, endpoint: endpointSchema.parse(server) };
  throw new Error('Embeddings need a server that you allow code to go to. Pick one with "Inquest: Choose Model".');
}

export async function chooseDetector({ models }: Services): Promise<void> {
  const model = models.current();
  const items = [
    { value: 'built-in', label: 'Built-in', detail: 'Learned weights. Nothing leaves this machine.' },
    { value: 'model', label: 'Chat model', detail: `Asks ${model?.name ?? 'the model that you choose next'}.` },
    { value: 'embeddings', label: 'Embeddings', detail: 'Compares the embeddings from your model’s server.' },
    { value: 'command', label: 'Command', detail: 'Asks your own program, in JSON lines.' },
  ].map((item) => ({ ...item, description: item.value === (userSetting('detector') ?? 'built-in') ? 'in use' : '' }));
  const title = 'Choose Clone Detector';
  const { value, label } = (await vscode.window.showQuickPick(items, { title })) ?? {};
  if (!value) return;
  const save = (name: string, setting: unknown) =>
    vscode.workspace.getConfiguration(section).update(name, setting, vscode.ConfigurationTarget.Global);
  if (value === 'embeddings') {
    const name = await vscode.window.showInputBox({
      title,
      prompt: 'The name of the embedding model on the server.',
      value: z.string().catch('').parse(userSetting('embeddingsModel')),
      validateInput: (text) => (text.trim() ? undefined : 'Type a name, or press Escape.'),
    });
    if (!name) return;
    await save('embeddingsModel', name.trim());
  } else if (value === 'command') {
    const earlier = userSetting('command');
    const line = await vscode.window.showInputBox({
      title,
      prompt: 'The program and its arguments, such as python3 judge.py. No shell reads them.',
      value: earlier ? JSON.stringify(earlier) : '',
      validateInput: (text) => (commandWords(text) ? undefined : commandForms),
    });
    if (!line) return;
    await save('command', commandWords(line));
  }
  await save('detector', value);
  vscode.window.setStatusBarMessage(`$(check) Clone detector: ${label}`, 10_000);
  if ((value === 'model' && !model) || (value === 'embeddings' && model?.provider !== 'server')) {
    await vscode.commands.executeCommand('inquest.chooseModel');
  }
}
