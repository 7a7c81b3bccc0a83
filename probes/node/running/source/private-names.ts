import { digest } from '../values/keys';
import { ancestorsOf, endOf, isMember, type Node, parentOf, startOf, walk } from './ast';
import { ownName } from './names';
import { parseSource } from './parse';

/**
 * Turns the private names of an imported module into symbols, as `Emitter` does for the code's own file, so that an
 * invented instance can have them and a real one can be compared. Lines stay where they are.
 */
export function withOpenPrivateNames(path: string, text: string): string {
  if (!/\.#[\p{L}_$]/u.test(text)) return text;
  const edits: [start: number, end: number, text: string][] = [];
  try {
    walk(parseSource(path, text).tree, (node) => {
      if (node.type === 'PrivateName') edits.push(...editsFor(node, symbolFor(node, path), text));
    });
  } catch {
    return text;
  }
  return edits
    .sort(([a, aEnd], [b, bEnd]) => b - a || bEnd - aEnd)
    .reduce((all, [start, end, part]) => all.slice(0, start) + part + all.slice(end), text);
}

/** A class and the one that it extends may use the same name, so the symbol says whose it is. */
function symbolFor(node: Node & { id: { name: string } }, path: string): string {
  const declares = (each: Node) =>
    'key' in each && each.key.type === 'PrivateName' && each.key.id.name === node.id.name;
  const body = ancestorsOf(node).find((each) => each.type === 'ClassBody' && each.body.some(declares));
  const owner = body && parentOf(body);
  return `__inquest.symbol('#${node.id.name} ${digest(`${path} ${owner && ownName(owner)}`).toString(36)}')`;
}

function editsFor(node: Node, symbol: string, text: string): [number, number, string][] {
  const [parent, start, end] = [parentOf(node) ?? node, startOf(node), endOf(node)];
  if (parent.type === 'BinaryExpression') return [[start, end, symbol]];
  if (isMember(parent)) {
    const dot = text.lastIndexOf('.', start);
    return [[dot, end, `${parent.optional ? '.' : ''}${text.slice(dot + 1, start)}[${symbol}]`]];
  }
  // With no semicolon before it, the bracket would index the value of the field above.
  return [
    [startOf(parent), startOf(parent), ';'],
    [start, end, `[${symbol}]`],
  ];
}
