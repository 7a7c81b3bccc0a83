export const openAiUrl = 'https://api.openai.com/v1';

export type Endpoint = { kind: 'valid'; baseUrl: string } | { kind: 'invalid'; reason: string };

/** One spelling for each server, since its key and the user's consent are filed under it. */
export function parseEndpoint(text: string): Endpoint {
  const url = URL.canParse(text.trim()) ? new URL(text.trim()) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    return { kind: 'invalid', reason: 'The address must start with http:// or https://.' };
  }
  // An Azure address names the version of its API.
  if (url.username || url.password || [...url.searchParams.keys()].some((name) => name !== 'api-version')) {
    return { kind: 'invalid', reason: 'Leave passwords and parameters out of the address. A key is asked for next.' };
  }
  return { kind: 'valid', baseUrl: url.origin + url.pathname.replace(/(\/chat\/completions)?\/*$/, '') + url.search };
}
