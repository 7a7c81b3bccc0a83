import { parseExpression } from '@babel/parser';
import { ancestorsOf, isFunction, type Node, startOf } from '../source/ast';
import type { Source } from '../source/parse';

/** The type that a JavaScript file's `@param {type} name` gives a parameter, if TypeScript's syntax can read it. */
export function documentedType({ text, comments, isTypeScript }: Source, parameter: Node): Node | undefined {
  const named = parameter.type === 'RestElement' ? parameter.argument : parameter;
  if (isTypeScript || named.type !== 'Identifier') return undefined;
  const owner = ancestorsOf(parameter).slice(0, 2).find(isFunction);
  const comment = owner && comments.findLast(({ end = 0 }) => end <= startOf(owner));
  if (!owner || !comment || !/^\s*[^\n;{}]*$/.test(text.slice(comment.end, startOf(owner)))) return undefined;
  const tags = [...comment.value.matchAll(/@param\s+\{([^@\n]+)\}\s+(\[)?([\w$]+)(?![\w$.])/g)];
  const [, written, bracket] = tags.find((tag) => tag[3] === named.name) ?? [];
  if (!written) return undefined;
  const type = written
    .replace(/^!|^\.\.\./, '')
    .replace(/^\?(.+)|(.+)\?$/, '$1$2 | null')
    .replace(/\.</g, '<')
    .replace(/\bObject</g, 'Record<')
    .replace(/\*/g, 'any')
    .replace(/^function\b.*/, 'Function')
    .replace(/\b(String|Number|Boolean)\b/g, (word) => word.toLowerCase())
    .replace(/=$/, ' | undefined');
  const isItem = named !== parameter && !/^Array\b|\[\]$/.test(written);
  const whole = isItem ? `(${type})[]` : `${type}${bracket ? ' | undefined' : ''}`;
  try {
    const node = parseExpression(`x as ${whole}`, { plugins: ['typescript'] });
    return node.type === 'TSAsExpression' ? node.typeAnnotation : undefined;
  } catch {
    return undefined;
  }
}
