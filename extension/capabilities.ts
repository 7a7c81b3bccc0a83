import { readFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import type * as vscode from 'vscode';
import * as z from 'zod';

const languageSchema = z.object({
  id: z.string(),
  name: z.string(),
  extensions: z.array(z.string()),
  hasContracts: z.boolean(),
});

/** What the engine can do with each of the editor's languages. The build writes it beside this bundle. */
export const capabilities = z
  .array(languageSchema)
  .parse(JSON.parse(readFileSync(join(__dirname, 'languages.json'), 'utf8')));

export const capabilitiesOf = (languageId: string) => capabilities.find(({ id }) => id === languageId);

/** Undefined for a file that is no code. */
export const languageNameOf = (path: string): string | undefined =>
  capabilities.find(({ extensions }) => extensions.includes(extname(path)))?.name;

export const getsVerdict = ({ uri, languageId }: vscode.TextDocument): boolean =>
  uri.scheme === 'file' && capabilitiesOf(languageId) !== undefined;
