import type { Containment } from '../../../process/containment';
import { containmentForTests } from '../../../process/sandbox';
import type { Workspace } from '../../../workspace/workspace';

/** What a project's tests are held to, by its settings, when they run with an edit or for an agent. */
export function containmentOf({ root, settings }: Workspace): Promise<Containment> {
  const { allowNetwork, allowProjectWrites } = settings.experiments;
  return containmentForTests(allowNetwork, allowProjectWrites ? root : undefined);
}
