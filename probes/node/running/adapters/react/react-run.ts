import type { Caller } from '../../calls';
import type { Hooks, Made } from '../../hooks';
import type { Sequel } from '../../sequel';
import { Unreal, type World } from '../../values/world';
import { libraryOf } from './library';
import { insideRender, Mounted } from './mounted';
import { Stage } from './stage';
import { Tour } from './tour';

const missing = 'hooks need a renderer: install react and react-dom';

/** What React adds to a run. For code that calls no hook and is no component, nothing. */
export class ReactRun {
  private readonly stages: Stage[] = [];
  private subject: Mounted | undefined;

  constructor(
    private readonly world: World,
    private readonly caller: Caller,
  ) {}

  get mounted(): boolean {
    return this.world.loaded.react.isMounted;
  }

  /** Why runs that agree say little. */
  get unobserved(): string | undefined {
    const { isInstalled, callsHooks, importsReact } = this.world.loaded.react;
    return !isInstalled && callsHooks && importsReact ? `its ${missing}` : undefined;
  }

  /** Runs code that is not mounted. */
  around(work: () => unknown): unknown {
    const { world } = this;
    const { callsHooks, asksAlike } = world.loaded.react;
    // Its stand-in holds no state, so only what both versions ask of it alike can be compared.
    if (this.unobserved && world.isCompared && !asksAlike) throw new Unreal(`its ${missing}`);
    const library = callsHooks && world.plan.inject && libraryOf(world);
    if (!library) return work();
    const stage = new Stage(world, library);
    this.stages.push(stage);
    return insideRender(stage, library, world, work);
  }

  mount(made: Made, hooks: Hooks): unknown {
    const library = libraryOf(this.world);
    if (!library) throw new Unreal('react or react-dom failed to load: install them again');
    this.subject = new Mounted(this.world, library, this.caller);
    this.stages.push(this.subject.stage);
    try {
      this.subject.mount(made);
    } catch (error) {
      // Nothing was shown, so what its statements did is unknown.
      if (!hooks.deliberate.has(error)) hooks.completed.clear();
      throw error;
    }
    return this.subject.view();
  }

  async tour(sequel: Sequel): Promise<void> {
    if (this.subject) await new Tour(this.world, this.subject, sequel).take();
  }

  close(): void {
    for (const stage of this.stages) stage.close();
  }
}
