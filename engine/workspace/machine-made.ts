import { basename } from 'node:path';

const generatedName = /(_pb2(_grpc)?|[._-](generated|gen|pb)|\.bundle)\.\w+$/i;
const commentLine = /^\s*(#|\/\/|\/?\*|"""|''')/;
const generatedNotices = [
  /@generated|\b(auto-?|automatically |machine[- ])generated (by|from|file|code)/i,
  /\b(file|code|module) (is|was|has been) (\w+[- ]?)?generated/i,
  /^\W*generated (by|from|with)\b|['"] generated (by|from)\b/i,
];
/** About the file, unlike "do not modify the list". */
const handsOffNotice =
  /do not (edit|modify)\b(( this| it)?\s*($|[^\w\s`'"])|.*\b(file|class|code|manually|by hand|directly)\b)/i;

/** How a tool made a file, if no person wrote it. */
export function machineMade(path: string, text: string): 'minified' | 'generated' | undefined {
  if (/[.-]min\.\w+$/.test(path) || isMinified(text)) return 'minified';
  const head = text.slice(0, 3000).split('\n', 30);
  const isGenerated =
    generatedName.test(basename(path)) ||
    head.some((line) =>
      commentLine.test(line)
        ? generatedNotices.some((notice) => notice.test(line)) || handsOffNotice.test(line)
        : /^@([\w.]+\.)?Generated\b/.test(line),
    ) ||
    /^\/\/# sourceMappingURL=/m.test(text.slice(text.lastIndexOf('\n', text.length - 2)));
  return isGenerated ? 'generated' : undefined;
}

/** Most of the text lies in long lines of code. One long string among ordinary functions does not count. */
function isMinified(text: string): boolean {
  const long = text
    .split('\n')
    .filter((line) => line.length > 500 && (line.match(/[;{(]/g)?.length ?? 0) > line.length / 100);
  return long.reduce((total, line) => total + line.length, 0) > text.length / 2;
}
