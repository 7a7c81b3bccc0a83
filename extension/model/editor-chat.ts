import * as vscode from 'vscode';
import * as z from 'zod';
import {
  type AssistantMessage,
  type ChatMessage,
  type ChatModel,
  type ChatReply,
  type ChatRequest,
  ModelError,
} from '../../engine/model/chat-model';

export const editorModelName = ({ vendor, id }: vscode.LanguageModelChat) => `${vendor}/${id}`;

/** One of the editor's models behind the engine's interface. */
export function editorChat(model: vscode.LanguageModelChat, timeoutSeconds = 600): ChatModel {
  return {
    name: model.name,
    maxPromptTokens: model.maxInputTokens,
    async complete(request, signal) {
      signal.throwIfAborted();
      const source = new vscode.CancellationTokenSource();
      const cancel = () => source.cancel();
      const timer = setTimeout(cancel, timeoutSeconds * 1000);
      signal.addEventListener('abort', cancel);
      // A provider may ignore its token, so the wait ends here either way.
      const cancelled = new Promise<never>((_, reject) => source.token.onCancellationRequested(reject));
      try {
        return await Promise.race([cancelled, exchange(model, request, source.token)]);
      } catch (error) {
        signal.throwIfAborted();
        if (!source.token.isCancellationRequested) throw modelError(model.name, error);
        const message = `${model.name} gave no answer in ${timeoutSeconds} s. Raise inquest.model.timeoutSeconds.`;
        throw new ModelError('timeout', message);
      } finally {
        clearTimeout(timer);
        signal.removeEventListener('abort', cancel);
        source.dispose();
      }
    },
  };
}

async function exchange(
  model: vscode.LanguageModelChat,
  { messages, tools }: ChatRequest,
  token: vscode.CancellationToken,
): Promise<ChatReply> {
  const options = {
    justification: 'Inquest asks the model for explanations, inputs and assertions, which it then checks.',
    tools: tools.map(({ name, description, parameters }) => ({ name, description, inputSchema: parameters })),
  };
  const response = await model.sendRequest(messages.map(toEditorMessage), options, token);
  const message: AssistantMessage = { role: 'assistant', text: '', toolCalls: [] };
  for await (const part of response.stream) {
    if (part instanceof vscode.LanguageModelTextPart) message.text += part.value;
    else if (part instanceof vscode.LanguageModelToolCallPart) {
      message.toolCalls.push({ id: part.callId, name: part.name, arguments: JSON.stringify(part.input ?? {}) });
    }
  }
  // The editor reports no usage, and the token cap needs a figure.
  const count = (texts: string[]) => model.countTokens(texts.join('\n'), token);
  const usage = await Promise.all([
    count([...messages.map(textOf), JSON.stringify(tools)]),
    count([textOf(message)]),
  ]).then(
    ([prompt, completion]) => ({ prompt, completion }),
    () => undefined,
  );
  return { message, usage };
}

function textOf(message: ChatMessage): string {
  const calls = message.role === 'assistant' ? message.toolCalls : [];
  return message.text + calls.map((call) => call.name + call.arguments).join('');
}

/** The editor's API has no system role, and takes a tool's result as a message of the user's. */
function toEditorMessage(message: ChatMessage): vscode.LanguageModelChatMessage {
  const text = new vscode.LanguageModelTextPart(message.text);
  if (message.role === 'tool') {
    return vscode.LanguageModelChatMessage.User([new vscode.LanguageModelToolResultPart(message.callId, [text])]);
  }
  if (message.role !== 'assistant') return vscode.LanguageModelChatMessage.User([text]);
  const calls = message.toolCalls.map(
    (call) => new vscode.LanguageModelToolCallPart(call.id, call.name, inputOf(call.arguments)),
  );
  return vscode.LanguageModelChatMessage.Assistant(message.text || calls.length === 0 ? [text, ...calls] : calls);
}

function inputOf(json: string): object {
  try {
    return z.record(z.string(), z.unknown()).parse(JSON.parse(json));
  } catch {
    // The engine has already told the model, in the call's result, that these arguments were broken.
    return {};
  }
}

function modelError(name: string, error: unknown): ModelError {
  const said = error instanceof Error ? error.message : String(error);
  const another = 'or run "Inquest: Choose Model" to pick another.';
  const code = error instanceof vscode.LanguageModelError ? error.code : undefined;
  if (code === 'NoPermissions') {
    return new ModelError('unauthorized', `Inquest may not use ${name}. Allow it in the Accounts menu, ${another}`);
  }
  if (code === 'Blocked') return new ModelError('quota', `${name} is blocked (${said}). Wait, ${another}`);
  if (/token limit|context (length|window)|too (long|many tokens)/i.test(said)) {
    return new ModelError('context-overflow', `The prompt is too long for ${name} (${said}). Try again, ${another}`);
  }
  if (/\btool/i.test(said) && /support/i.test(said)) return new ModelError('no-tools', `${name} cannot call tools.`);
  return new ModelError('unreachable', `${name} failed (${said}). Try again, ${another}`);
}
