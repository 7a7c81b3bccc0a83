import type { SyntaxNode } from '../syntax/grammar';
import type { Mutation } from './language';
import { brief, lookalikesOf, mending, replace, subtle, textNeedOf } from './mutation-kit';

/** What is often got wrong or left out in calls of a language's common libraries. */
export interface CallHabits {
  /** Names of methods, keywords and options that are written for each other. Each group has spaces between. */
  lookalikes: string[];
  /** By function, the arguments that it is often meant to have as well. */
  options: Record<string, string[]>;
  /** By method, the calls that are often meant to follow it. */
  followers: Record<string, string[]>;
}

const listed = (table: Record<string, string[]>, name: string) => (Object.hasOwn(table, name) ? table[name] : []) ?? [];

export const otherWords = (word: SyntaxNode, { lookalikes }: CallHabits): Mutation[] =>
  lookalikesOf(word, lookalikes).map((edit, _, { length }) =>
    mending({ ...edit, likelihood: Math.min(0.8, 1.6 / length) }),
  );

/** `receiver` is what the method is called on. `accessor` comes before each follower, as `.str` does in a data frame. */
export function habitsOf(
  call: SyntaxNode,
  { name, receiver, accessor = '' }: { name: string; receiver?: SyntaxNode | null; accessor?: string },
  { options, followers }: CallHabits,
): Mutation[] {
  const list = call.childForFieldName('arguments');
  if (!list?.text.startsWith('(') || /^generator/.test(list.type)) return [];
  const last = list.namedChildren.findLast(({ type }) => !/comment/.test(type));
  const chain = call.parent?.parent?.text ?? '';
  const added = listed(options, name)
    .filter((option) => !list.text.includes(option.replace(/=.*/, '=')) && !/splat/.test(last?.type ?? ''))
    .map((option) => {
      const description = `Give ${brief(name)} ${brief(option)}`;
      return last
        ? replace(last, `${last.text}, ${option}`, 1, description)
        : replace(list, `(${option})`, 1, description);
    });
  const followed = listed(followers, name)
    .filter((follower) => !chain.includes(follower))
    .map((follower, place) => {
      const description = `Add ${brief(follower)} after ${brief(call.text)}`;
      const edit = replace(call, `${call.text}${accessor}${follower}`, place === 0 ? 0.9 : 0.7, description);
      return { ...edit, needs: textNeedOf(follower.slice(1, -2)) };
    });
  const isLink = !last && receiver?.childForFieldName('arguments') && call.parent?.type !== 'expression_statement';
  const dropped = isLink && receiver ? [replace(call, receiver.text, /^reversed?$/.test(name) ? 1 : 0.2)] : [];
  return [...[...added, ...followed].map(subtle), ...dropped].map(mending);
}

/** Where a function changes the case of one text, another that it compares is often meant to get the same. */
export function sameCase(operand: SyntaxNode | null | undefined, owner: SyntaxNode | null): Mutation[] {
  const change = /\.(lower|upper|casefold|to(Lower|Upper)Case)\(\)/.exec(owner?.text ?? '')?.[0];
  if (
    !change ||
    !operand ||
    !/^(identifier|attribute|member_expression|field_access|method_invocation)$/.test(operand.type)
  )
    return [];
  const isChanged = owner?.text.split('\n').some((line) => line.includes(change) && line.includes(`${operand.text} =`));
  return isChanged || operand.text.includes(change)
    ? []
    : [{ ...mending(subtle(replace(operand, operand.text + change, 1))), needs: { is: 'case' } }];
}
