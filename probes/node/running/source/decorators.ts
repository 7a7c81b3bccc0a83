import type * as t from '@babel/types';
import { endOf, isCall, isFunction, keyOf, type Node, startOf, walk } from './ast';
import { parseSource, type Source } from './parse';

export const decoratorsOf = (node: Node): t.Decorator[] => ('decorators' in node && node.decorators) || [];

/** Offsets and lines stay as they are. */
export function withoutDecorators({ tree, text }: Source): string {
  let kept = text;
  walk(tree, (node) => {
    const [start, end] = [startOf(node), endOf(node)];
    if (node.type === 'Decorator')
      kept = kept.slice(0, start) + kept.slice(start, end).replace(/./g, ' ') + kept.slice(end);
  });
  return kept;
}

/** The statement that applies a class's decorators, by a call of `decorate`. `write` gives the text of an expression. */
export function decorating(node: t.Class, decorate: string, write: (node: Node) => string): string {
  const listed = (owner: Node) =>
    decoratorsOf(owner).map(({ expression }) => {
      const callee = isCall(expression) ? expression.callee : expression;
      const made = isCall(expression)
        ? `given: () => [${expression.arguments.map(write).join()}], make: (...$) => ${write(callee)}(...$)`
        : `make: () => ${write(callee)}`;
      return `{name: ${JSON.stringify(write(callee))}, ${made}}`;
    });
  const place = (owner: Node, more: string) =>
    listed(owner).length > 0 ? [`{${more}, decorators: [${listed(owner).join()}]}`] : [];
  const members = node.body.body.flatMap((member) => {
    const kind = 'kind' in member ? member.kind : 'field';
    const key = kind === 'constructor' ? 'undefined' : JSON.stringify(keyOf(member));
    const own = `key: ${key}, isStatic: ${Boolean('static' in member && member.static)}`;
    const parameters = isFunction(member) ? member.params : [];
    return [
      ...parameters.flatMap((each, at) => place(each, `${own}, kind: "parameter", index: ${at}`)),
      ...place(member, `${own}, kind: "${kind}"`),
    ];
  });
  const places = [...members, ...place(node, 'kind: "class"')];
  return node.id && places.length > 0 ? `;${node.id.name} = ${decorate}(${node.id.name}, [${places.join()}]);` : '';
}

/** For an imported module. Node has no decorators, so they are applied after each class. */
export function withDecoratorsApplied(path: string, text: string, decorate: string): string {
  if (!/^\s*@[\w$]|[(,] *@[\w$]+\(/m.test(text)) return text;
  const source = parseSource(path, text);
  const classes: t.Class[] = [];
  walk(source.tree, (node) => node.type !== 'ClassDeclaration' || classes.push(node));
  const write = (node: Node) => text.slice(startOf(node), endOf(node));
  return classes
    .sort((a, b) => endOf(b) - endOf(a))
    .reduce(
      (all, each) => all.slice(0, endOf(each)) + decorating(each, decorate, write) + all.slice(endOf(each)),
      withoutDecorators(source),
    );
}
