import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type * as vscode from 'vscode';
import * as z from 'zod';

const languageSchema = z.object({ id: z.string(), name: z.string(), hasContracts: z.boolean() });

/** What the engine can do with each of the editor's languages. The build writes it beside this bundle. */
export const capabilities = z
  .array(languageSchema)
  .parse(JSON.parse(readFileSync(join(__dirname, 'languages.json'), 'utf8')));

export const capabilitiesOf = (languageId: string) => capabilities.find(({ id }) => id === languageId);

export const getsVerdict = ({ uri, languageId }: vscode.TextDocument): boolean =>
  uri.scheme === 'file' && capabilitiesOf(languageId) !== undefined;
