import { endOf, walk } from './ast';
import { parseSource } from './parse';

/** Once its type is stripped, a field `get` with no semicolon would make a getter of the member below it. */
export function withFieldsEnded(path: string, text: string): string {
  if (!/\b(get|set|static)[!?]?:.*[^;,\s]\s*$/m.test(text)) return text;
  const ends: number[] = [];
  try {
    walk(parseSource(path, text).tree, (node) => {
      if (node.type === 'ClassProperty' && !node.value && !node.declare && !node.abstract) ends.push(endOf(node));
    });
  } catch {
    return text;
  }
  return ends.sort((a, b) => b - a).reduce((all, end) => `${all.slice(0, end)};${all.slice(end)}`, text);
}
