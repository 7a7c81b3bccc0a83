import type { DocExample } from '../contracts';
import { afterClosing, leadingLiteral, onOneLine } from './literals';

const gives =
  /^`*;?\s*(?:={1,3}>?|-+>|[→⇒]|(?:will |should |would )?(?:returns?|gives?|yields?|produces?|evaluates? to|results? in|equals?|is|be)\b:?)\s*`*/;
const raises = /^`*;?\s*(?:(?:=>?|-+>)\s*|(?:will )?(?:throws?|raises?) (?:an? )?)`*(\w*(?:Error|Exception))\b/;
/** Any other word after the value may qualify it, as "if" or "seconds" does. */
const endsClaim = /^`*(?:[ \t]*(?:$|\n|\(|\/\/|#)|[.,;](?:\s|$)|\s+(?:and|but|while|whereas)\s)/;
const qualified = /^[^.\n]*\b(if|when|unless|or)\b/i;
const doubtful = /\b(if|when|unless|suppose|assuming|given|after|with|instead|not)\b[^.\n]*$/i;
const longestCall = 400;

/**
 * The calls of a function that a comment pairs with their results, in prose or in a table: "`f(2)` returns 4",
 * `Text.pad("a", 2) = "a "`. Only a call that needs nothing but its own arguments counts.
 */
export function statedExamples(comment: string, firstLine: number, qualifiedName: string): DocExample[] {
  const [name = '', owner = ''] = qualifiedName.replaceAll('$', '\\$').split('.').reverse();
  const callee = new RegExp(`(?<![\\w$.#(])(?:${owner}\\.)?${name}(?=\\()`, 'g');
  return [...comment.matchAll(callee)].flatMap(({ 0: written, index }): DocExample[] => {
    const open = index + written.length;
    const end = afterClosing(comment.slice(0, open + longestCall), open);
    if (!end) return [];
    const [list, rest] = [comment.slice(open, end), comment.slice(end)];
    const values = list.replace(/(?<=[(,]\s*)\w+=(?!=)|\bnew \w+(\[\])+\s*/g, '');
    if (leadingLiteral(values) !== values || doubtful.test(comment.slice(Math.max(0, index - longestCall), index)))
      return [];
    const thrown = raises.exec(rest);
    const link = gives.exec(rest)?.[0];
    const expected = link && leadingLiteral(rest.slice(link.length));
    const claim = thrown?.[0] ?? (expected && link + expected);
    const after = rest.slice(claim?.length);
    if (!claim || !endsClaim.test(after) || qualified.test(after)) return [];
    const words = (thrown?.[0] ?? link ?? '').replace(/[`;]/g, '').trim();
    const lineAt = (at: number) => firstLine + comment.slice(0, at).split('\n').length - 1;
    return [
      {
        setup: [],
        call: onOneLine(qualifiedName + list),
        expected: thrown ? undefined : onOneLine(expected ?? ''),
        exception: thrown?.[1],
        text: onOneLine(`${written}${list} ${words} ${thrown ? '' : expected}`),
        startLine: lineAt(index),
        endLine: lineAt(end + claim.length),
      },
    ];
  });
}

/** A Javadoc or JSDoc comment without its margin and inline markup, line for line. */
export const bareComment = (comment: string): string =>
  comment
    .replace(/^\/\*+|\*\/$/g, '')
    .replace(/^[ \t]*\*(?: |$)/gm, '')
    .replace(/\{@code ((?:[^{}\n]|\{[^{}\n]*\})*)\}|<(?:code|tt)>(.*?)<\/(?:code|tt)>/g, '`$1$2`')
    .replace(/<\/?(?:pre|p|li|br)\s*\/?>/gi, ' ');

/** Javadoc is HTML. In a JSDoc example, an entity stands for itself. */
export const withoutEntities = (text: string): string =>
  text.replace(/&(quot|lt|gt|amp|rarr);/g, (whole, name: string) => entities[name] ?? whole);

const entities: Record<string, string> = { quot: '"', lt: '<', gt: '>', amp: '&', rarr: '→' };
