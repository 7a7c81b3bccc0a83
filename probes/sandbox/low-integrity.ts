import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import koffi from 'koffi';

// From winnt.h.
const lowLevel = 'S-1-16-4096';
const queryAndAdjust = 0x88;
const integrityLevel = 25;
const integrityGroup = 0x20;

/** Windows lets a process of low integrity write only to what is labelled so. It does not stop connections. */
export function lowerIntegrity(writable: string): void {
  const icacls = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'icacls.exe');
  execFileSync(icacls, [writable, '/setintegritylevel', '(OI)(CI)L', '/t', '/q'], { windowsHide: true });
  const [kernel, security] = [koffi.load('kernel32.dll'), koffi.load('advapi32.dll')];
  const label = koffi.struct('Label', { sid: 'void *', attributes: 'uint32' });
  const ownProcess = kernel.func('void *GetCurrentProcess()');
  const openToken = security.func('int OpenProcessToken(void *, uint32, _Out_ void **)');
  const makeSid = security.func('int ConvertStringSidToSidW(str16, _Out_ void **)');
  const sizeOfSid = security.func('uint32 GetLengthSid(void *)');
  const setOnToken = security.func('int SetTokenInformation(void *, int, Label *, uint32)');
  const [token, sid]: [unknown[], unknown[]] = [[null], [null]];
  const isLowered =
    openToken(ownProcess(), queryAndAdjust, token) &&
    makeSid(lowLevel, sid) &&
    setOnToken(
      token[0],
      integrityLevel,
      { sid: sid[0], attributes: integrityGroup },
      koffi.sizeof(label) + sizeOfSid(sid[0]),
    );
  if (!isLowered) throw new Error('Windows would not lower the integrity of the process');
}
