import { parseExpression } from '@babel/parser';
import { ancestorsOf, isFunction, type Node, startOf } from '../source/ast';
import type { Source } from '../source/parse';

/** The type that a JavaScript file's `@param {type} name` gives a parameter, if TypeScript's syntax can read it. */
export function documentedType({ text, comments, isTypeScript }: Source, parameter: Node): Node | undefined {
  if (isTypeScript || parameter.type !== 'Identifier') return undefined;
  const owner = ancestorsOf(parameter).slice(0, 2).find(isFunction);
  const comment = owner && comments.findLast(({ end = 0 }) => end <= startOf(owner));
  if (!owner || !comment || !/^\s*[^\n;{}]*$/.test(text.slice(comment.end, startOf(owner)))) return undefined;
  const tags = [...comment.value.matchAll(/@param\s+\{(.+)\}\s+(\[)?([\w$]+)(?![\w$.])/g)];
  const [, written, bracket] = tags.find((tag) => tag[3] === parameter.name) ?? [];
  if (!written) return undefined;
  const type = written
    .replace(/^\?(.*)/, '$1 | null')
    .replace(/\.</g, '<')
    .replace(/\b(String|Number|Boolean)\b/g, (word) => word.toLowerCase())
    .replace(/=$/, ' | undefined');
  try {
    const node = parseExpression(`x as ${type}${bracket ? ' | undefined' : ''}`, { plugins: ['typescript'] });
    return node.type === 'TSAsExpression' ? node.typeAnnotation : undefined;
  } catch {
    return undefined;
  }
}
