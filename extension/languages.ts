import type * as vscode from 'vscode';
import { activationEvents } from '../package.json';

/** The manifest's `onLanguage` events are the one list of languages. The menus read it through a context key. */
export const supportedLanguages = activationEvents.flatMap((event) => /^onLanguage:(.+)/.exec(event)?.[1] ?? []);

export const isSupported = ({ uri, languageId }: vscode.TextDocument): boolean =>
  uri.scheme === 'file' && supportedLanguages.includes(languageId);
