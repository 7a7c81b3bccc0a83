import { homedir, hostname, tmpdir } from 'node:os';
import { basename } from 'node:path';
import type { Secrets } from '../../../secrets/secrets';
import type { Workspace } from '../../../workspace/workspace';

const spaced = (text: string) => ` ${text.toLowerCase().replace(/[^\p{L}\d]+/gu, ' ')} `;

/** Whether a text may stand in a test of this file: it holds no secret, and nothing that another checkout would lack. */
export function mayShowIn(workspace: Workspace, path: string, secrets: Secrets): (text: string) => boolean {
  const places = [workspace.root, `${homedir()}/`, `${tmpdir()}/inquest`, '<scratch>'].filter(
    ({ length }) => length > 3,
  );
  // A name that the file itself spells is likelier to come from there.
  const own = spaced(`${workspace.relative(path)} ${workspace.read(path)}`);
  const names = [hostname(), basename(homedir()), basename(workspace.root)]
    .map(spaced)
    .filter((each) => each.trim().length > 3 && !own.includes(each));
  return (text) =>
    !places.some((each) => text.includes(each)) &&
    !names.some((each) => spaced(text).includes(each)) &&
    secrets.spansIn(text).length === 0;
}
