import type { ExplainReport } from '../../../../../engine/reports/explain';

/** Each step of a report's chain as `file:line sentence`. */
export const chainLines = ({ chain }: ExplainReport): string[] =>
  chain?.steps.map(({ location, text }) => `${location.file.replace(/.*\//, '')}:${location.startLine} ${text}`) ?? [];

export const aloneAndUntried = { neighbourSeconds: 0, experimentSeconds: 0 };
