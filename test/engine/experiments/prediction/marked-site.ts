import type { UseKind, ValueSite } from '../../../../engine/experiments/inputs/prediction/value-site';

/** The site whose name stands between « and ». */
export function markedSite(code: string, kind: UseKind = 'variable'): ValueSite {
  const [before = '', name = '', after = ''] = code.split(/[«»]/);
  return { name, kind, before, after };
}
