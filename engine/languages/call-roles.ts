const asks = /^(get|is|has|can|should|count|find|lookup|exists|contains|to|as)$/;
const acts = new RegExp(
  '^(add|append|cancel|clear|close|commit|connect|create|delete|destroy|disconnect|dispatch|drop|emit|enqueue|exec|' +
    'execute|fire|flush|insert|install|kill|log|mkdir|notify|on|once|pop|post|publish|push|put|register|remove|' +
    'rename|reset|rollback|run|save|schedule|send|set|start|stop|submit|subscribe|terminate|unlink|update|' +
    'upload|write)$',
);

/** A call of code that is not there is an effect if its name is a command, or if its result is thrown away. */
export function isEffectByName(name: string, isDiscarded: boolean): boolean {
  const verb = /[a-z]+/.exec(name)?.[0] ?? '';
  return acts.test(verb) || (isDiscarded && !asks.test(verb));
}
