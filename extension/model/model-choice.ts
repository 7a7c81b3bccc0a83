import * as vscode from 'vscode';
import * as z from 'zod';
import { ModelError } from '../../engine/model/chat-model';
import type { JobModel } from '../worker/engine-client';
import { editorChat, editorModelName } from './editor-chat';
import { editorProxy } from './editor-proxy';
import { openAiUrl, parseEndpoint } from './endpoint';

export type Choice = { provider: 'editor'; name: string } | { provider: 'server'; name: string; baseUrl: string };

const noticesKey = 'acceptedModelNotices';

/** The model that the user chose, its key, and their consent to send it code. */
export class ModelChoice {
  private saving: Promise<unknown> = Promise.resolve();

  constructor(private readonly context: vscode.ExtensionContext) {}

  current(): Choice | undefined {
    const provider = userSetting('provider', z.enum(['editor', 'server']));
    const name = userSetting('name', z.string().min(1));
    if (!provider || !name) return undefined;
    if (provider === 'editor') return { provider, name };
    return { provider, name, baseUrl: userSetting('baseUrl', z.string()) ?? '' };
  }

  async save(choice: Choice | undefined): Promise<void> {
    const settings = vscode.workspace.getConfiguration('inquest.model');
    const set = (name: string, value?: string) => settings.update(name, value, vscode.ConfigurationTarget.Global);
    const writes = [
      set('name', choice?.name),
      set('baseUrl', choice?.provider === 'server' ? choice.baseUrl : undefined),
      set('provider', choice?.provider),
    ];
    this.saving = Promise.allSettled(writes);
    await Promise.all(writes);
  }

  /** The model for a job. One that cannot be had fails when asked, so that the report arrives and says why. */
  async connect(): Promise<JobModel | undefined> {
    // Half-written settings would pair the new name with the old server.
    await this.saving;
    const choice = this.current();
    if (!choice) return undefined;
    const { name } = choice;
    const timeoutSeconds = userSetting('timeoutSeconds', z.number().positive());
    const declined = unavailable(name, 'No code was sent to the model, because you declined.');
    if (choice.provider === 'editor') {
      const model = (await vscode.lm.selectChatModels()).find((model) => editorModelName(model) === name);
      if (!model) return unavailable(name, `The editor does not offer ${name} now.`);
      return (await this.consent(choice)) ? { kind: 'editor', chat: editorChat(model, timeoutSeconds) } : declined;
    }
    const endpoint = parseEndpoint(choice.baseUrl);
    if (endpoint.kind === 'invalid')
      return unavailable(name, `inquest.model.baseUrl is not usable. ${endpoint.reason}`);
    const { baseUrl } = endpoint;
    if (!(await this.consent({ ...choice, baseUrl }))) return declined;
    return { kind: 'server', name, baseUrl, apiKey: await this.key(baseUrl), proxy: editorProxy(), timeoutSeconds };
  }

  /** Asks once for each place that code would go to, also when the settings were edited by hand. */
  async consent(choice: Choice): Promise<boolean> {
    const destination =
      choice.provider === 'server' ? choice.baseUrl : `the editor’s model provider “${choice.name.split('/')[0]}”`;
    const accepted = z.array(z.string()).catch([]).parse(this.context.globalState.get(noticesKey));
    if (accepted.includes(destination)) return true;
    const detail =
      `When you ask for an explanation, Inquest sends the failing test, its error, source code of your workspace, ` +
      `uncommitted changes and recorded values to ${destination}. Run Selection sends the code that it runs, if ` +
      'lines stay unreached. Ask a Model sends doc comments and the signatures around them, or both versions of ' +
      'a changed function. The model may read any source file that is not ignored. ' +
      'A model that you make the clone detector gets the functions that it judges. ' +
      'Inquest reads no ignored files or .env files for the model.';
    const answer = await vscode.window.showInformationMessage(
      'Send code to this model?',
      { modal: true, detail },
      'Allow',
    );
    if (answer) await this.context.globalState.update(noticesKey, [...accepted, destination]);
    return answer !== undefined;
  }

  async forgetNotices(): Promise<void> {
    await this.context.globalState.update(noticesKey, undefined);
  }

  /** A key is filed under its server, so changing the address never sends it somewhere else. */
  async key(baseUrl: string): Promise<string | undefined> {
    return (await this.storedKey(baseUrl)) ?? (baseUrl === openAiUrl ? process.env.OPENAI_API_KEY : undefined);
  }

  async storedKey(baseUrl: string): Promise<string | undefined> {
    return this.context.secrets.get(secretName(baseUrl));
  }

  async storeKey(baseUrl: string, key: string): Promise<void> {
    const { secrets } = this.context;
    await (key ? secrets.store(secretName(baseUrl), key) : secrets.delete(secretName(baseUrl)));
  }
}

const secretName = (baseUrl: string) => `apiKey ${baseUrl}`;

/** Never a workspace's value: a cloned repository must not choose where its reader's code goes. */
function userSetting<Value>(name: string, schema: z.ZodType<Value>): Value | undefined {
  return schema.safeParse(vscode.workspace.getConfiguration('inquest.model').inspect(name)?.globalValue).data;
}

function unavailable(name: string, reason: string): JobModel {
  const error = new ModelError('refused', `${reason} Run "Inquest: Choose Model" to pick another, or none.`);
  return { kind: 'editor', chat: { name, complete: () => Promise.reject(error) } };
}
