import { ModelError } from './chat-model';

const defaultBaseUrl = 'https://api.openai.com/v1';

export type ApiName = 'chat' | 'responses';

/** What a base URL says of its server. */
export interface Address {
  /** With no query, and without the path of a single API. */
  base: string;
  query: Record<string, string>;
  /** The API to ask first. */
  api: ApiName;
  /** Azure's name for the model, where the address holds it. */
  deployment?: string;
}

/** Azure refuses a deployment's address with no version. This is its latest that is no preview. */
const azureVersion = '2024-10-21';

/** Takes what a provider's console shows, which is often the whole address of one API. */
export function parseAddress(text: string | undefined): Address {
  const given = text?.trim() || defaultBaseUrl;
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw new ModelError('unreachable', 'The base URL is no HTTP address. Give one like http://localhost:11434/v1.');
  }
  const isAzure = url.hostname.endsWith('.azure.com');
  const named = url.pathname.replace(/(\/chat\/completions|\/responses|\/embeddings)?\/*$/, '');
  const path = named === '' && isAzure ? '/openai/v1' : named;
  const deployment = /\/openai\/deployments\/([^/]+)$/.exec(path)?.[1];
  const query = Object.fromEntries(url.searchParams);
  if (deployment) query['api-version'] ??= azureVersion;
  // Other servers add a Responses API as a thin layer over their chat API, so they get it only when they ask for it.
  const isOpenAi = url.hostname.endsWith('api.openai.com') || (isAzure && path === '/openai/v1');
  const api = isOpenAi || /\/responses\/*$/.test(url.pathname) ? 'responses' : 'chat';
  return { base: url.origin + path, query, api, deployment };
}

/** Azure's Responses API lies beside its deployments, and takes the deployment as the model's name. */
export function responsesAddress(address: Address): Address {
  if (!address.deployment) return address;
  return { ...address, base: address.base.replace(/deployments\/[^/]+$/, 'v1'), query: {} };
}

/** The host alone, as the rest of an address may hold a secret. */
export function serverName({ baseUrl }: { baseUrl?: string }): string {
  const address = baseUrl?.trim() || defaultBaseUrl;
  return URL.canParse(address) ? new URL(address).host : 'The server';
}
