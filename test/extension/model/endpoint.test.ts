import { expect, test } from 'vitest';
import { parseEndpoint } from '../../../extension/model/endpoint';

test.each([' http://LOCALHOST:80/v1/ ', 'http://localhost/v1/chat/completions', 'http://localhost/v1#top'])(
  '%j has the one spelling that keys are filed under',
  (text) => expect(parseEndpoint(text)).toEqual({ kind: 'valid', baseUrl: 'http://localhost/v1' }),
);

test.each(['', 'localhost:11434', 'file:///v1', 'http://me:secret@localhost/v1', 'http://localhost/v1?key=secret'])(
  '%j is refused',
  (text) => expect(parseEndpoint(text).kind).toBe('invalid'),
);

test("an Azure deployment's address keeps its version", () => {
  const deployment = 'https://shop.openai.azure.com/openai/deployments/gpt';
  expect(parseEndpoint(`${deployment}/chat/completions?api-version=2024-10-21`)).toEqual({
    kind: 'valid',
    baseUrl: `${deployment}?api-version=2024-10-21`,
  });
});
