/** Rejects with the signal's reason even if the work pays no heed to it. */
export function untilAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  // Many waits share one signal, and Node warns of a leak at its eleventh listener.
  const own = AbortSignal.any([signal]);
  return new Promise((resolve, reject) => {
    const abort = () => reject(own.reason);
    if (own.aborted) abort();
    own.addEventListener('abort', abort);
    void work.then(resolve, reject).finally(() => own.removeEventListener('abort', abort));
  });
}
