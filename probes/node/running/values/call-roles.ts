import type { Slot } from '../slots/slots';

const asks = /^(get|is|has|can|should|count|find|lookup|exists|contains|to|as)$/;
const acts = new RegExp(
  '^(add|append|cancel|clear|close|commit|connect|create|delete|destroy|disconnect|dispatch|drop|emit|enqueue|exec|' +
    'execute|fire|flush|insert|install|kill|log|mkdir|notify|on|once|pop|post|publish|push|put|register|remove|' +
    'rename|reset|rollback|run|save|schedule|send|set|start|stop|submit|subscribe|terminate|unlink|update|' +
    'upload|write)$',
);

/** A call is an effect if its name is a command, or if either version makes it and throws its result away. */
export function isEffect(callee: Slot, result: Slot, isAnswerLost = false): boolean {
  const verb = /[a-z]+/.exec(callee.hints.name.replace(/^.*:/, ''))?.[0] ?? '';
  return (
    acts.test(verb) || ((isAnswerLost || result.hints.sites.some(({ discarded }) => discarded)) && !asks.test(verb))
  );
}

/** These give the next thing each time, so that a loop over them can end. */
export const isAdvancing = ({ hints }: Slot): boolean =>
  /^\.?(pop|shift|next\w*|read|readLine|poll|exec|dequeue)$/.test(hints.name);

/** Objects of such names hold functions that are meant to be taken out of them. */
export const isBagOfFunctions = (key: string): boolean =>
  /^the context|(props|opt(ion)?s|dep(endencie)?s|config|callbacks|handlers|actions|args|params|utils|helpers|argument\d|\))$/i.test(
    key,
  );
