import { expect, test, vi } from 'vitest';
import { editorProxy } from '../../../extension/model/editor-proxy';

const user = vi.hoisted((): Record<string, unknown> => ({}));
vi.mock('vscode', () => {
  const inspect = (name: string) => ({ globalValue: user[name], workspaceValue: 'http://workspace.invalid' });
  return { workspace: { getConfiguration: () => ({ inspect }) } };
});

test("the user's proxy counts until it is turned off, and a workspace's never does", () => {
  expect(editorProxy()).toEqual({});
  Object.assign(user, { proxy: 'http://proxy.invalid', noProxy: ['corp.invalid'], proxyAuthorization: null });
  expect(editorProxy()).toEqual({ url: 'http://proxy.invalid', exceptions: ['corp.invalid'] });
  user.proxySupport = 'off';
  expect(editorProxy()).toBeUndefined();
});
