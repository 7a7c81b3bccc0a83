import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { build } from './build.mjs';
import { root } from './setup.mjs';

await build();
const args = ['explain', 'examples/python-unittest/tests/test_slots.py'];
console.log(`$ inquest ${args.join(' ')}\n`);
const env = { ...process.env, INQUEST_MODEL: '' };
const { status } = spawnSync(process.execPath, [join(root, 'dist', 'cli.js'), ...args], {
  cwd: root,
  env,
  stdio: 'inherit',
});
// The example's test fails on purpose, so a finding (status 1) is this script's success.
process.exit(status === 1 ? 0 : status || 1);
