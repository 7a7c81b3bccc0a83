import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkout, makeProject, pythons } from '../../../support/project';

// pip holds programs for Windows on every system. One that asks for WS2_32.dll is made from it.
const judge = `
import pathlib, sys, pip
sys.path.insert(0, sys.argv[1])
from inquest_probe.containment.native_code import NativeCode
plain = next(pathlib.Path(pip.__file__).parent.rglob("t64.exe")).read_bytes()
for name, content, stopped in [
    ("plain", plain, True),
    ("plain", plain, False),
    ("connecting", plain.replace(b"SHLWAPI.dll", b"WS2_32.dll\\0"), True),
    ("unknown", plain.replace(b"SHLWAPI.dll", b"libpq.dll\\0\\0"), True),
    ("cut", plain[:300], True),
]:
    pathlib.Path(name).write_bytes(content)
    print(name, stopped, NativeCode(writes_stopped=stopped).is_harmless_library(name))`;

test('a library of Windows may run only if writes are stopped and nothing that it needs can connect', () => {
  const cwd = makeProject({ 'System32/KERNEL32.dll': '', 'System32/SHLWAPI.dll': '', 'System32/WS2_32.dll': '' });
  const env = process.platform === 'win32' ? process.env : { SYSTEMROOT: cwd };
  const said = execFileSync(pythons.bare, ['-B', '-c', judge, join(checkout, 'probes', 'python')], { cwd, env });
  expect(String(said).trim().split(/\r?\n/)).toEqual([
    'plain True True',
    'plain False False',
    'connecting True False',
    'unknown True False',
    'cut True False',
  ]);
});
