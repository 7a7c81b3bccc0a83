import { BlockList, isIP } from 'node:net';
import * as z from 'zod';
import { ModelError } from './chat-model';

/** The editor's `http.*` settings. What they leave out comes from the environment. */
export const proxySettingsSchema = z.object({
  url: z.string().optional(),
  exceptions: z.array(z.string()).optional(),
  authorization: z.string().optional(),
});
export type ProxySettings = z.infer<typeof proxySettingsSchema>;

/** Code that is meant for a model on this machine must not travel to a proxy. */
const thisMachine = ['localhost', '127.0.0.0/8', '::1', '0.0.0.0'];

/** The proxy through which a server is reached, if there is one. */
export function proxyFor(server: URL, settings: ProxySettings = {}, environment = process.env): URL | undefined {
  const variable = (name: string) => environment[name] || environment[name.toUpperCase()];
  const given =
    settings.url ||
    (server.protocol === 'https:' && variable('https_proxy')) ||
    variable('http_proxy') ||
    variable('all_proxy');
  const exceptions = [...thisMachine, ...(settings.exceptions ?? []), ...(variable('no_proxy')?.split(/[,\s]+/) ?? [])];
  if (!given || exceptions.some((exception) => covers(exception.toLowerCase(), server))) return undefined;
  const address = given.includes('://') ? given : `http://${given}`;
  if (URL.canParse(address) && /^https?:/i.test(address)) return new URL(address);
  const cure = `Set ${settings.url ? 'http.proxy' : 'HTTPS_PROXY'} to one like http://proxy:3128`;
  throw new ModelError('unreachable', `The proxy is no HTTP address. ${cure}, or list the server in NO_PROXY.`);
}

/** As curl reads NO_PROXY: a name covers the names beneath it, and an address may be a range. */
function covers(exception: string, server: URL): boolean {
  if (exception === '*') return true;
  const host = server.hostname.replace(/^\[|\]$/g, '');
  const [, network = '', bits = ''] = /^(.+)\/(\d+)$/.exec(exception) ?? [];
  if (isIP(network)) {
    const [family, most] = isIP(network) === 4 ? (['ipv4', 32] as const) : (['ipv6', 128] as const);
    const range = new BlockList();
    range.addSubnet(network, Math.min(Number(bits), most), family);
    return range.check(host, family);
  }
  const port = server.port || (server.protocol === 'https:' ? '443' : '80');
  const name = exception.replace(/^\*?\./, '');
  return [host, server.hostname, `${server.hostname}:${port}`].some((form) => `.${form}`.endsWith(`.${name}`));
}
