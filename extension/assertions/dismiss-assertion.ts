import type { DismissalRequest } from '../../engine/features/oracles/oracle-actions';
import { warnOf } from '../advice/advice';
import type { Services } from '../services';
import { shorten } from '../view/shorten';
import type { Outcome } from '../worker/engine-client';

/** Dismisses an assertion or restores it, as a decision that can be taken back. */
export async function decideAssertion(
  { engine, hints, decisions }: Services,
  request: DismissalRequest,
  dismiss: boolean,
): Promise<Outcome<null>> {
  const store = async (dismiss: boolean) => {
    const outcome = await engine.run('dismissal', { ...request, dismiss }, { deadlineSeconds: 600 });
    hints.refresh();
    return outcome;
  };
  const undo = async () => {
    const outcome = await store(!dismiss);
    if (outcome.kind === 'stopped') warnOf(outcome.problem, request);
    return outcome.kind === 'done';
  };
  const outcome = await store(dismiss);
  const summary = `${dismiss ? 'Dismissed' : 'Restored'} ${shorten(request.expression)}.`;
  if (outcome.kind === 'done') decisions.record({ summary, topic: 'assertions', undo });
  return outcome;
}
