import type { Cause, Link } from './cause';
import { declaredKind } from './origins';
import { handsOn, type Slice, voidSources } from './slice';

export interface Hop {
  cause: Cause;
  how?: Exclude<Link['how'], 'maybe'>;
  skipped?: number;
}

const mostShown = 8;
const mostBeyond = 4;
/** Where a NaN arose is worth more than any suspect line, and less than one that an experiment singled out. */
const voidWorth = 2.5;
const tieBreak = 0.2;
const costs = { value: 1, decision: 1.5, during: 1.5, quoted: 1 };

/**
 * One path through a slice. Every link is observed; which of them to take is a choice. It goes to the cause that
 * `interest` puts highest, and on from there for as long as only one way is open.
 */
export function chooseChain(slice: Slice, interest: (cause: Cause) => number): Hop[] {
  const ways = cheapestWays(slice);
  const sources = voidSources(slice);
  const worth = (cause: Cause) => {
    const own = interest(cause) + (sources.includes(cause) ? voidWorth : 0);
    const readsDeclared = cause.links.some(({ to, how }) => how === 'value' && declaredKind(to));
    const isPassedGuard = cause.held === false && cause.step?.site?.header?.mayLeave;
    return own > 0
      ? own + tieBreak * (Number(readsDeclared) - Number(handsOn(cause)) - Number(isPassedGuard ?? false))
      : 0;
  };
  // The ways come cheapest first, and the sort is stable.
  const [best] = [...ways.keys()].filter((cause) => worth(cause) > 0).sort((a, b) => worth(b) - worth(a));
  const target = best ?? slice.root;
  const hops: Hop[] = [];
  for (let cause: Cause | undefined = target; cause; cause = ways.get(cause)?.from) {
    hops.unshift({ cause, how: ways.get(cause)?.how });
  }
  for (let last = target, added = 0; added < mostBeyond; added++) {
    const next = onlyWayOn(slice, last, added === 0);
    // An argument that was only passed along adds nothing to the step that shows its value.
    const isPadding = next?.kind === 'argument' && !slice.isVoid(next);
    if (!next || isPadding || hops.some(({ cause }) => cause === next)) break;
    hops.push({ cause: next, how: 'value' });
    last = next;
  }
  return shortened(hops, target);
}

function cheapestWays({ root, isVoid }: Slice): Map<Cause, { from?: Cause; how?: Hop['how'] }> {
  const ways = new Map<Cause, { from?: Cause; how?: Hop['how'] }>();
  const open = new Map<Cause, { cost: number; from?: Cause; how?: Hop['how'] }>([[root, { cost: 0 }]]);
  while (open.size > 0) {
    const [cause, way] = [...open].reduce((least, each) => (each[1].cost < least[1].cost ? each : least));
    open.delete(cause);
    ways.set(cause, way);
    for (const { to, how } of cause.links) {
      if (how === 'maybe' || ways.has(to)) continue;
      const isSame = to.value !== undefined && to.value === cause.value;
      const cost = way.cost + costs[how] * (isVoid(to) ? 0.2 : isSame ? 0.4 : 1);
      if (cost < (open.get(to)?.cost ?? Infinity)) open.set(to, { cost, from: cause, how });
    }
  }
  return ways;
}

function onlyWayOn({ isVoid }: Slice, cause: Cause, mayComputeIt: boolean): Cause | undefined {
  const used = cause.links.flatMap(({ to, how }) => (how === 'value' ? to : []));
  const carriers = used.filter((to) => isVoid(to) || (to.value !== undefined && to.value === cause.value));
  const declared = used.filter(declaredKind);
  const isFirst = cause.kind === 'failure';
  return [carriers, declared, isFirst || mayComputeIt ? used : []].find(({ length }) => length === 1)?.[0];
}

/** First the steps that only hand a value on are left out, and then those in the middle. */
function shortened(hops: Hop[], target: Cause): Hop[] {
  const kept = new Set(hops);
  const inner = hops.slice(1, -1).filter(({ cause }) => cause !== target);
  const repeats = inner.filter((hop) => {
    const next = hops[hops.indexOf(hop) + 1]?.cause;
    return hop.cause.value !== undefined && next?.value === hop.cause.value && !hop.cause.step?.sql.length;
  });
  const middle = (hop: Hop) => Math.abs(inner.indexOf(hop) - inner.length / 3);
  for (const hop of [...repeats, ...inner.toSorted((a, b) => middle(a) - middle(b))]) {
    if (kept.size > mostShown) kept.delete(hop);
  }
  let previous = -1;
  return hops.flatMap((hop, i) => {
    if (!kept.has(hop)) return [];
    const passed = hops.slice(previous + 1, i + 1);
    previous = i;
    const how = passed.find((each) => each.how === 'quoted' || each.how === 'during')?.how ?? hop.how;
    return [{ cause: hop.cause, how, skipped: passed.length - 1 || undefined }];
  });
}
