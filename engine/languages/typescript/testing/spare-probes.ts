import type { Probe } from '../../../process/probe';
import type { PassEvent } from './passes';

/** A probe, with all that its sessions have learned of it. */
export interface HeldProbe {
  probe: Probe<PassEvent>;
  scratch: string;
  /** The files that it has loaded, each with the number of lines put above its own. */
  shifts: Map<string, number>;
  /** By path: how often a file has been saved since the probe started. */
  saves: Record<string, number>;
  /** Ends it. */
  stop: AbortController;
  /** Its last pass ended, and left nothing that the next could meet. */
  isAsNew: boolean;
}

const mostSpares = 3;

/** Starting Vitest or Jest takes longer than most test files do, so a probe goes on to the next session. */
export class SpareProbes {
  private idle: { kind: string; held: HeldProbe }[] = [];
  private isClosed = false;

  /** `kind` holds all that decides how a probe is started. */
  take(kind: string): HeldProbe | undefined {
    const found = this.idle.find((each) => each.kind === kind);
    this.idle = this.idle.filter((each) => each !== found);
    return found?.held;
  }

  async keep(kind: string, held: HeldProbe): Promise<void> {
    if (this.isClosed || !held.isAsNew || this.idle.length >= mostSpares) return held.probe.close();
    this.idle.push({ kind, held });
  }

  /** Takes over the probes that know each of the changed files as a module, and so can forget it. */
  inherit(earlier: SpareProbes, changed: string[]): void {
    this.idle = earlier.idle.filter(({ held }) => changed.every((path) => held.shifts.has(path)));
    earlier.idle = earlier.idle.filter((each) => !this.idle.includes(each));
    for (const { held } of this.idle) for (const path of changed) held.saves[path] = (held.saves[path] ?? 0) + 1;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all(this.idle.splice(0).map(({ held }) => held.probe.close()));
  }
}
