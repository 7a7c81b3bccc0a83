import { createServer, type IncomingHttpHeaders } from 'node:http';
import { text } from 'node:stream/consumers';
import * as z from 'zod';

/** An HTTP reply. A string body is sent as it is, and any other as JSON. */
export interface ScriptedReply {
  status?: number;
  headers?: Record<string, string>;
  body: unknown;
}

export interface RawRequest {
  url: string;
  headers: IncomingHttpHeaders;
  body: Record<string, unknown>;
}

/** A server on loopback that answers at any path. As a proxy it answers by itself, and refuses to open a tunnel. */
export async function startRawServer(
  answer: (request: RawRequest, index: number) => ScriptedReply | Promise<ScriptedReply>,
) {
  const requests: RawRequest[] = [];
  const server = createServer(async (incoming, outgoing) => {
    const request = {
      url: incoming.url ?? '',
      headers: incoming.headers,
      body: JSON.parse((await text(incoming)) || '{}'),
    };
    const { status = 200, headers, body } = await answer(request, requests.push(request) - 1);
    const isText = typeof body === 'string';
    outgoing.writeHead(status, { 'content-type': isText ? 'text/html' : 'application/json', ...headers });
    outgoing.end(isText ? body : JSON.stringify(body));
  });
  server.on('connect', ({ url = '', headers }, socket) => {
    requests.push({ url, headers, body: {} });
    socket.end('HTTP/1.1 407 Proxy Authentication Required\r\n\r\n');
  });
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  const { port } = z.object({ port: z.number() }).parse(server.address());
  const close = () =>
    new Promise<void>((resolve) => {
      server.close(() => resolve());
      server.closeAllConnections();
    });
  return { origin: `http://127.0.0.1:${port}`, requests, close };
}
