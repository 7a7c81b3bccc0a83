import type { StackFrame } from '../../engine/features/faults/case-file';

/** Reads a stack as JUnit, unittest or pytest printed it. The innermost frame comes first. */
export function parseStack(printed: string, language: string): StackFrame[] {
  if (language === 'java') return javaFrames(printed);
  const pytest = pytestFrames(printed);
  return (pytest.length > 0 ? pytest : tracebackFrames(printed)).reverse();
}

/** A cause is printed after the exception that wraps it, and lies deeper. */
function javaFrames(printed: string): StackFrame[] {
  const framePattern = /^\s*at (?:\S*\/)?([\w$.]+)\.([\w$<>]+)\(([\w$]+\.\w+):(\d+)\)/gm;
  return printed
    .split(/^\s*Caused by:/m)
    .reverse()
    .flatMap((part) => [...part.matchAll(framePattern)])
    .map(([, type = '', name = '', file = '', line]) => ({
      file: [...type.split('.').slice(0, -1), file].join('/'),
      line: Number(line),
      name,
    }));
}

function tracebackFrames(printed: string): StackFrame[] {
  return [...printed.matchAll(/^\s*File "(.+)", line (\d+), in (\S+)/gm)].map(([, file = '', line, name = '']) => ({
    file,
    line: Number(line),
    name,
  }));
}

/** In pytest's long form the place comes after the function's source, which alone gives its name. */
function pytestFrames(printed: string): StackFrame[] {
  const frames: StackFrame[] = [];
  let declared: string | undefined;
  for (const text of printed.split('\n')) {
    declared ??= /^>?\s+(?:async )?def (\w+)/.exec(text)?.[1];
    const [, file, line, name] = /^(\S+\.py):(\d+):(?: in (\S+)| [\w.]*)?\s*$/.exec(text) ?? [];
    if (file === undefined) continue;
    frames.push({ file, line: Number(line), name: name ?? declared ?? '' });
    declared = undefined;
  }
  return frames;
}
