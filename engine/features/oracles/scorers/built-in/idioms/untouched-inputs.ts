import { isContainer, type Term } from '../../../../../languages/oracle-tree';
import { keyword, termToken } from '../../../grammar/tokens';
import type { Idiom, Wording } from './wording';

const changing =
  '(?:modif(?:y|ies|ying|ied)|mutat(?:es?|ing|ed)|chang(?:es?|ing|ed)|alter(?:s|ing|ed)?|touch(?:es|ing|ed)?)';
const spared = '(?:unchanged|untouched|unmodified|unaltered|intact|alone|as is)';
const active = new RegExp(`\\b(?:(?:does|do|will|must) not|doesn't|won't|never|without) ${changing}\\b`);
const passive = new RegExp(
  `\\b(?:(?:is|are|will) (?:not|never)(?: be)? ${changing}|` +
    `(?:is|are) left ${spared}|(?:remains?|stays?) ${spared})\\s*(?:in place)?(?=[.,;:)]|$| and)`,
);
const leaving = new RegExp(`\\b(leav(?:es?|ing) )(.{1,40}?) ${spared}\\b`);
const anyInput =
  /^\s*(?:(?:the|its|any|either|of|original|given|input)\s+)*(?:inputs?|arguments?|originals?|parameters?)\s*$/;
const switchesIt = /in_?place|copy|mutat/i;

/** "Does not modify the input", "`items` is left untouched". */
export const untouchedInputs: Idiom = (wording) => {
  const { scope } = wording.question;
  if (scope.parameters.some(({ name }) => switchesIt.test(name))) return [];
  return subjectsIn(wording).map((subject) => [termToken(subject), keyword('unchanged')]);
};

function subjectsIn(wording: Wording): Term[] {
  const { text, question } = wording;
  const [object, left, kept] = [wording.after(active), leaving.exec(text), passive.exec(text)];
  if (object !== undefined) return named(wording, object, wording.clauseEnd(object));
  if (left) {
    const start = left.index + (left[1]?.length ?? 0);
    return named(wording, start, start + (left[2]?.length ?? 0));
  }
  if (!kept) return [];
  const start = /^.*(?:[,;:(]|\b(?:and|but|that|so)\s)/.exec(text.slice(0, kept.index))?.[0].length ?? 0;
  const { slot, name } = question.sentence.part;
  const isOwn = slot === 'param' && /^\s*(it|which|this)?\s*$/.test(text.slice(start, kept.index));
  return isOwn ? question.scope.parameters.filter((each) => each.name === name) : named(wording, start, kept.index);
}

function named(wording: Wording, start: number, end: number): Term[] {
  const { parameters, receiver } = wording.question.scope;
  const words = wording.text.slice(start, end);
  const one = wording.parameterIn(start, end);
  if (one) return [one];
  const mutable = parameters.filter(({ type }) => isContainer(type) || /^(object|unknown)$/.test(type.kind));
  // A method's "original" is its instance.
  const isOfAll =
    anyInput.test(words) || (mutable.length === 1 && /^\s*(it|them|the (original|input) \w+)\s*$/.test(words));
  if (!isOfAll || (receiver && !/input|argument|parameter/.test(words))) return [];
  const containers = mutable.filter(({ type }) => isContainer(type));
  return /(input|argument|parameter)s/.test(words)
    ? mutable
    : (containers.length > 0 ? containers : mutable).slice(0, 1);
}
