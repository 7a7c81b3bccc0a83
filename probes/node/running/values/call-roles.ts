import { isEffectByName } from '../../../../engine/languages/call-roles';
import type { Slot } from '../slots/slots';

/** A call is an effect if its name is a command, or if either version makes it and throws its result away. */
export function isEffect(callee: Slot, result: Slot, isAnswerLost = false): boolean {
  const isDiscarded = isAnswerLost || result.hints.sites.some(({ discarded }) => discarded);
  return isEffectByName(callee.hints.name.replace(/^.*:/, ''), isDiscarded);
}

/** These give the next thing each time, so that a loop over them can end. */
export const isAdvancing = ({ hints }: Slot): boolean =>
  /^\.?(pop|shift|next\w*|read|readLine|poll|exec|dequeue)$/.test(hints.name);

/** Objects of such names hold functions that are meant to be taken out of them. */
export const isBagOfFunctions = (key: string): boolean =>
  /^the context|(props|opt(ion)?s|dep(endencie)?s|config|callbacks|handlers|actions|args|params|utils|helpers|argument\d|\))$/i.test(
    key,
  );
