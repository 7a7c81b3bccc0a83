import { patience } from './thresholds';

interface Closable {
  close(): Promise<void>;
}

interface Kept {
  key: string;
  held: Closable;
  controller: AbortController;
  timer?: NodeJS.Timeout;
}

/** Keeps the processes of the latest request, since the next one tends to be about the same code. */
export class KeptWarm {
  private idle: Kept | undefined;
  private isClosed = false;

  /** `key` holds all that decides what `open` gives, its type included. Aborting ends its processes. */
  async use<Held extends Closable, T>(
    key: string,
    signal: AbortSignal,
    open: (signal: AbortSignal) => Promise<Held>,
    work: (held: Held) => Promise<T>,
  ): Promise<T> {
    const found = this.idle?.key === key ? this.take() : undefined;
    const controller = found?.controller ?? new AbortController();
    const stop = () => controller.abort(signal.reason);
    signal.addEventListener('abort', stop);
    let held = found?.held as Held | undefined;
    try {
      signal.throwIfAborted();
      held ??= await open(controller.signal);
      const result = await work(held);
      signal.throwIfAborted();
      const earlier = this.take();
      const timer = setTimeout(() => void this.take()?.held.close(), patience.idleSeconds * 1000).unref();
      this.idle = { key, held, controller, timer };
      await Promise.all([earlier?.held.close(), this.isClosed && this.close()]);
      return result;
    } catch (error) {
      await held?.close();
      throw error;
    } finally {
      signal.removeEventListener('abort', stop);
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.release();
  }

  /** Ends what is kept now. Later requests may keep theirs. */
  async release(): Promise<void> {
    await this.take()?.held.close();
  }

  private take(): Kept | undefined {
    const kept = this.idle;
    clearTimeout(kept?.timer);
    this.idle = undefined;
    return kept;
  }
}
