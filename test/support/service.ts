import { createServer } from 'node:net';
import { onTestFinished } from 'vitest';

/** A service of the test's own, on loopback or on a socket file, that counts its visitors. */
export async function startService(address: string | { host: string; port: number } = { host: '127.0.0.1', port: 0 }) {
  const service = { visits: 0, port: 0 };
  const server = createServer((socket) => {
    service.visits++;
    socket.destroy();
  });
  await new Promise<void>((resolve) => server.listen(address, () => resolve()));
  onTestFinished(() => void server.close());
  const bound = server.address();
  service.port = typeof bound === 'object' && bound ? bound.port : 0;
  return service;
}
