import type { Asserts, Loaded, ProgramSource, Runner } from '../../languages/running';
import type { Offers, ValuePlan } from '../../languages/value-plans';
import { ProblemError } from '../../workspace/problem-error';
import type { Workspace } from '../../workspace/workspace';
import { offerValues } from '../inputs/offers';
import { plausibleOffers } from '../inputs/plausible-offers';
import { boundsOf } from './condition-clues';
import { withDocumentedTypes } from './input-types';
import type { Watch } from './watch';

/** Makes a function ready to be called. `asserts` are those of its whole file. Undefined if a runner cannot find it. */
export async function loadCalls(
  runner: Runner,
  { workspace, path }: { workspace: Workspace; path: string },
  watch: Watch,
  asserts: Asserts[],
  narrow: (offers: Offers, loaded: Loaded) => Offers = (offers) => offers,
): Promise<{ loaded: Loaded; offers: Offers; unusable: string[] } | undefined> {
  const source: ProgramSource = {
    path,
    text: workspace.read(path) ?? '',
    function: watch.asserts.function,
    line: watch.asserts.line,
    asserts,
  };
  const loading = await runner.load(workspace, [source]);
  if (loading.event === 'rejected') {
    if (loading.reason === 'no-function') return undefined;
    const cause = `${workspace.relative(path)} does not compile: ${loading.message}.`;
    throw new ProblemError('syntax', cause, 'Correct it, and check again.');
  }
  const { numbers, texts } = boundsOf(watch.conditions, source.text);
  const literals: ValuePlan[] = [
    ...numbers.map((value): ValuePlan => ({ kind: Number.isInteger(value) ? 'int' : 'float', value })),
    ...texts.map((value): ValuePlan => ({ kind: 'str', value })),
  ];
  const programs = loading.programs.map((outline) => ({ ...outline, literals: [...literals, ...outline.literals] }));
  const loaded = withDocumentedTypes({ ...loading, programs }, watch);
  const offers = narrow(plausibleOffers(offerValues(loaded, [source]), loaded), loaded);
  return { loaded, offers, unusable: await runner.offer(offers) };
}
