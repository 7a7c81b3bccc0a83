import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const quickCompilerFlag = '-XX:TieredStopAtLevel=1';
/** Less room for the program's own path. */
const windowsLineLength = 30_000;

/** Flags for a JVM that lives for seconds. They come first, so that a project's own flags win. */
export function quickStartFlags(ownFlags: string[] = []): string[] {
  const choosesCollector = ownFlags.some((flag) => /-XX:\+Use\w+GC\b/.test(flag));
  return [quickCompilerFlag, '-XX:-UsePerfData', ...(choosesCollector ? [] : ['-XX:+UseSerialGC'])];
}

/** A classpath can be longer than a command line may be, so `java` and `javac` read their arguments from a file. */
export function jdkArguments(folder: string, args: string[], platform = process.platform): string[] {
  // Windows reads that file in its local code page, which would garble an accent in the user's name.
  if (platform === 'win32' && args.join('" "').length < windowsLineLength) return args;
  const path = join(folder, 'arguments');
  const quote = (arg: string) => `"${arg.replace(/[\\"]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  writeFileSync(path, args.map(quote).join('\n'));
  return [`@${path}`];
}
