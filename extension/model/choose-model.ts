import * as vscode from 'vscode';
import type { Services } from '../services';
import { withoutLinks } from '../workspace/documents';
import { editorModelName } from './editor-chat';
import { editorProxy } from './editor-proxy';
import { openAiUrl, parseEndpoint } from './endpoint';
import type { Choice } from './model-choice';

const prompt = { title: 'Inquest: Choose Model', ignoreFocusOut: true };

interface Source extends vscode.QuickPickItem {
  /** Gives nothing if the user backs out. */
  choose(services: Services): Promise<Choice | 'none' | undefined>;
}

const localServer = (label: string, url: string): Source => ({
  label,
  description: url,
  choose: (services) => chooseAddress(services, url),
});

const sources: Source[] = [
  { label: 'No model', description: 'Evidence only; nothing leaves this machine', choose: async () => 'none' },
  { label: 'The editor’s models', description: 'Copilot and other model extensions', choose: chooseEditorModel },
  { label: 'OpenAI', description: openAiUrl, choose: (services) => chooseOnServer(services, openAiUrl) },
  localServer('Ollama', 'http://localhost:11434/v1'),
  localServer('llama.cpp', 'http://localhost:8080/v1'),
  localServer('vLLM', 'http://localhost:8000/v1'),
  {
    label: 'Another server',
    description: 'Any address that speaks OpenAI’s API',
    choose(services) {
      const current = services.models.current();
      return chooseAddress(services, current?.provider === 'server' ? current.baseUrl : '');
    },
  },
];

export async function chooseModel(services: Services): Promise<void> {
  const { models } = services;
  const placeHolder = `Where does the language model run? Now: ${models.current()?.name ?? 'no model'}`;
  const choice = await (await vscode.window.showQuickPick(sources, { ...prompt, placeHolder }))?.choose(services);
  if (choice === undefined || (choice !== 'none' && !(await models.consent(choice)))) return;
  await models.save(choice === 'none' ? undefined : choice);
  vscode.window.setStatusBarMessage(`Inquest now uses ${choice === 'none' ? 'no model' : choice.name}.`, 8000);
}

async function chooseEditorModel(): Promise<Choice | undefined> {
  const items = (await vscode.lm.selectChatModels()).map((model) => ({
    label: model.name,
    description: editorModelName(model),
  }));
  if (items.length === 0) {
    void vscode.window.showInformationMessage(
      'The editor offers no language models. Install or sign in to an extension that provides them, or choose a server.',
    );
    return undefined;
  }
  const picked = await vscode.window.showQuickPick(items, { ...prompt, placeHolder: 'Which model?' });
  return picked && { provider: 'editor', name: picked.description };
}

async function chooseAddress(services: Services, value: string): Promise<Choice | undefined> {
  const address = await vscode.window.showInputBox({
    ...prompt,
    value,
    prompt: 'The server’s address, which usually ends in /v1.',
    validateInput(text) {
      const endpoint = parseEndpoint(text);
      return endpoint.kind === 'invalid' ? endpoint.reason : undefined;
    },
  });
  const endpoint = parseEndpoint(address ?? '');
  return endpoint.kind === 'valid' ? chooseOnServer(services, endpoint.baseUrl) : undefined;
}

async function chooseOnServer(services: Services, baseUrl: string): Promise<Choice | undefined> {
  const { models } = services;
  const empty = baseUrl === openAiUrl ? 'to use OPENAI_API_KEY' : 'if the server needs none';
  const key = await vscode.window.showInputBox({
    ...prompt,
    password: true,
    value: await models.storedKey(baseUrl),
    prompt: `The API key for ${baseUrl}, kept in the editor’s secret storage. Leave it empty ${empty}.`,
  });
  if (key === undefined) return undefined;
  await models.storeKey(baseUrl, key.trim());
  const name = await chooseName(services, baseUrl);
  return name ? { provider: 'server', name, baseUrl } : undefined;
}

async function chooseName({ engine, models }: Services, baseUrl: string): Promise<string | undefined> {
  const request = { baseUrl, apiKey: await models.key(baseUrl), proxy: editorProxy() };
  const listed = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title: 'Asking the server for its models', cancellable: true },
    (_, token) => {
      const controller = new AbortController();
      token.onCancellationRequested(() => controller.abort());
      return engine.run('listModels', request, { deadlineSeconds: 30, signal: controller.signal });
    },
  );
  if (listed.kind === 'cancelled') return undefined;
  const typeName = async (reason: string) =>
    (await vscode.window.showInputBox({ ...prompt, prompt: withoutLinks(`${reason}Type the model’s name.`) }))?.trim();
  if (listed.kind === 'stopped') return typeName(`The models could not be listed. ${listed.problem.cause} `);
  if (listed.report.length === 0) return typeName('The server lists no models. ');

  const other = { label: '$(edit) Type a name…', alwaysShow: true };
  const items = [...listed.report.map((label) => ({ label })), other];
  const picked = await vscode.window.showQuickPick(items, { ...prompt, placeHolder: 'Which model?' });
  return picked === other ? typeName('') : picked?.label;
}
