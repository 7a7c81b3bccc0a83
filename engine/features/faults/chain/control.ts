import type { Site } from '../../../languages/flow/flow';
import type { Step } from './replay';

const mostStepsSearched = 400;

/** The latest run of each header between two steps of a frame that passes a test, the nearest first. */
function headersBefore(step: Step, from: number, isWanted: (site: Site, each: Step) => boolean): Step[] {
  const found = new Map<Site, Step>();
  for (const each of step.frame.steps
    .slice(Math.max(from, step.position - mostStepsSearched), step.position)
    .reverse()) {
    if (each.site?.header && !found.has(each.site) && isWanted(each.site, each)) found.set(each.site, each);
  }
  return [...found.values()];
}

/** The decisions that let a step run: the header around it, and each guard before it that could have jumped past it. */
export function deciders(step: Step): Step[] {
  const within = step.site?.within;
  const [header] = headersBefore(step, 0, (site) => site === within);
  const guards = headersBefore(
    step,
    (header?.position ?? -1) + 1,
    (site) => site !== step.site && site.header?.mayLeave === true,
  );
  return header ? [...guards, header] : guards;
}

/** The decisions since `from` that could have given a variable another value, had they gone the other way. */
export const couldHaveWritten = (step: Step, name: string, from: number): Step[] =>
  headersBefore(step, from, (site) => site.header?.mayWrite.has(name) === true && site !== step.site?.within);

/** Whether the test of an `if` held, where the next line to run tells. */
export function heldAt({ site, frame, position }: Step): boolean | undefined {
  const then = site?.header?.guarded;
  if (!site || !then || site.header?.tests.length !== 1) return undefined;
  const next = frame.steps[position + 1];
  if (then.endLine > site.endLine)
    return next !== undefined && then.startLine <= next.line && next.line <= then.endLine;
  // It shares its line with what it guards.
  if (!site.header.mayLeave || site.header.endLine > site.endLine || site.within?.header?.isLoop) return undefined;
  return next === undefined;
}

/** Which turn of its innermost loop a step ran in, with that turn's header. */
export function turnOf(step: Step): { header: Step; count: number } | undefined {
  let loop = step.site?.within;
  while (loop && !loop.header?.isLoop) loop = loop.within;
  if (!loop?.header) return undefined;
  const { startLine, header } = loop;
  const earlier = step.frame.steps.slice(0, step.position);
  const entry = earlier.findLastIndex(({ site, line }) => site && (line < startLine || line > header.endLine));
  const turns = earlier.slice(entry + 1).filter(({ site }) => site === loop);
  const last = turns.at(-1);
  return last && { header: last, count: turns.length };
}

/** The guards that were passed in all that a failing check called. In a block, that is by the steps under its header. */
export function unmetGuards(check: Step): Step[] {
  const earlier = check.frame.steps.slice(0, check.position + 1);
  const opening = earlier.findLast(({ site, position }) => site === check.site && position < check.position);
  const below = (step: Step): Step[] =>
    step.callees.flatMap(({ steps }) =>
      steps.flatMap((each) => [each, ...(each.start > step.start ? below(each) : [])]),
    );
  const calling = check.site?.opensBlock && opening ? earlier.slice(opening.position) : [check];
  return [...new Set(calling.flatMap(below))].filter((step) => step.site?.header?.mayLeave && !step.site.header.isLoop);
}
