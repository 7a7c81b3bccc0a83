// An edit can be reached in every run and still have had no chance to matter. These find what it takes to try one.
import type { Definition, Step } from '../../languages/definitions';
import { callName, isFunction } from './definition-keys';

type Sides<T> = [old: T, now: T];

/** The statements that a moved one has passed, where either assigns what the other uses. Only those can show the move. */
export function crossedSteps(steps: Sides<Step[]>, changed: Sides<Step[]>): Sides<Step[]> {
  const keptOn = (side: 0 | 1, among = steps[side]) => among.filter((step) => !changed[side].includes(step));
  const rankOf = (side: 0 | 1, step: Step) => keptOn(side, steps[side].slice(0, steps[side].indexOf(step))).length;
  const feeds = ({ assigns }: Step, { mentions }: Step) => assigns !== undefined && mentions.includes(assigns.name);
  const crossedOn = (side: 0 | 1) =>
    changed[0].flatMap((moved) => {
      const [twin, ...more] = changed[1].filter(({ form }) => form === moved.form);
      if (!twin || more.length > 0) return [];
      const ranks = [rankOf(0, moved), rankOf(1, twin)];
      const passed = keptOn(side).slice(Math.min(...ranks), Math.max(...ranks));
      return passed.filter((step) => feeds(step, moved) || feeds(moved, step));
    });
  return [crossedOn(0), crossedOn(1)];
}

/** The whole edit is that a call gains or loses a named argument, and that is not the callee's own default. */
export function doubtAboutArgument(changed: Sides<Step[]>, definitions: Definition[]): string | undefined {
  const [less, more, ...others] = changed.flat().sort((a, b) => a.mentions.length - b.mentions.length);
  if (!less || !more || others.length > 0 || changed.some((steps) => steps.length === 0)) return undefined;
  if (!less.mentions.every((name) => more.mentions.includes(name))) return undefined;
  const callees = definitions.filter((each) => isFunction(each) && less.mentions.includes(callName(each)));
  for (const name of more.mentions.filter((each) => !less.mentions.includes(each))) {
    const given = valueGivenTo(name, more);
    const callee = callees.find(({ steps: [header] }) => given && (valueGivenTo(name, header) ?? given) !== given);
    if (callee) return `only one version passes \`${name}\` to ${callee.name}, and no run showed what that is for`;
  }
  return undefined;
}

/** The start of what follows `name =` or `name:` in a statement's form, which may put each word in quotes. */
function valueGivenTo(name: string, step: Step | undefined): string | undefined {
  const words = step?.form.replaceAll('"', '').split(/[ ()]+/) ?? [];
  const at = words.findIndex((word, index) => word === name && /^[=:]$/.test(words[index + 1] ?? ''));
  return at < 0 ? undefined : words[at + 2];
}

/**
 * An edit that only adds or only removes a statement such as `path = trim(path)` is harmless only if that statement is
 * idle. Runs that agree cannot tell this from their never having met a value that it is there for.
 */
export function doubtAboutRework(steps: Sides<Step[]>, [gone, come]: Sides<Step[]>): string | undefined {
  if (gone.length > 0 && come.length > 0) return undefined;
  const own = steps[gone.length > 0 ? 0 : 1];
  const isReadLater = (step: Step, name: string) =>
    own
      .slice(own.indexOf(step) + 1)
      .some((later) => later.mentions.includes(name) && !gone.includes(later) && !come.includes(later));
  const step = [...gone, ...come].find((each) => each.assigns?.isRework && isReadLater(each, each.assigns.name));
  const place = `line ${step?.line}${gone.length > 0 ? ' of the baseline' : ''}`;
  return step && `only one version reworks \`${step.assigns?.name}\`, at ${place}, and no run showed what that is for`;
}
