import type { ClonesReport } from '../../reports/clones';
import { CloneIndex } from './clone-index';
import type { CloneOptions, ClonesRequest } from './clone-requests';

/** One scan. A caller that will ask again keeps a `CloneIndex` instead. */
export const findClones = (request: ClonesRequest, options?: CloneOptions): Promise<ClonesReport> =>
  new CloneIndex().scan(request, options);
