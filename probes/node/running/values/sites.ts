import type { Span } from '../../../../engine/languages/observations';
import type { Slot } from '../slots/slots';
import type { Program } from '../source/program';

interface Asking {
  readonly program: Program;
  line(): number;
  numbered(key: string): string;
}

/** Where the code asks for the value, and its text there. Of several places on one line, the first unused. */
export function siteOf(world: Asking, key: string, slot: Slot): { text: string; span: Span; discarded: boolean } {
  const line = world.line();
  const mine = slot.hints.sites.flatMap((each) =>
    each.program === world.program.number
      ? { ...each, text: each.kind === 'variable' ? each.name : world.program.textAt(each.span) }
      : [],
  );
  const last = world.program.outline.statements.findLast((each) => each.line === line)?.endLine ?? line;
  const sites = mine.filter(({ span }) => span.startLine <= last && line <= span.endLine);
  const turn = Number(world.numbered(`${slot.name}@${line}`).split('#').at(-1)) || 1;
  const site =
    sites.find(({ text }) => text === key) ?? sites[(turn - 1) % sites.length] ?? mine.find(({ text }) => text === key);
  return site ?? { text: key, span: { startLine: line || 1, endLine: line || 1 }, discarded: false };
}
