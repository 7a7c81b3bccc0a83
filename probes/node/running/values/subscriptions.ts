interface Subscription {
  /** The key of the stand-in that was asked. */
  owner: string;
  topic: string;
  listener: unknown;
  isOfEvents: boolean;
  isOnce: boolean;
  signal?: { aborted?: boolean };
}

interface Channel {
  name: string;
  owner: string;
  isOfEvents: boolean;
  listeners: unknown[];
}

const adds = /^(add(Event)?Listener|on|once|subscribe)$/;
const removes = /^(remove(Event)?Listener|off|unsubscribe)$/;

/** Who listens to the stand-ins. It is compared as a state, since subscribing anew more or less often shows nowhere. */
export class Subscriptions {
  /** By owner: the step in which it last called its listeners. */
  readonly lastHeard = new Map<string, string>();
  private all: Subscription[] = [];
  private readonly handles = new Map<unknown, Subscription>();

  /** What a call gives, if it is one that subscribes or unsubscribes. */
  take(owner: string, method: string, given: unknown[]): { answer: unknown } | undefined {
    const listener = given.find((each) => typeof each === 'function');
    const options = Object(given[2]);
    const isCapture = given[2] === true || options.capture === true;
    const topic = typeof given[0] === 'string' ? `: ${given[0]}${isCapture ? ', capturing' : ''}` : '';
    const matches = (each: Subscription) =>
      each.owner === owner && each.topic === topic && (!listener || each.listener === listener);
    if (removes.test(method)) {
      this.all = this.all.filter((each) => !matches(each) && each !== this.handles.get(given[0]));
      return { answer: undefined };
    }
    if (!adds.test(method) || !listener) return undefined;
    const isOfEvents = method === 'addEventListener';
    const isOnce = method === 'once' || options.once === true;
    const made: Subscription = { owner, topic, listener, isOfEvents, isOnce, signal: options.signal };
    if (!isOfEvents || !this.live().some(matches)) this.all.push(made);
    const unsubscribe = () => {
      this.all = this.all.filter((each) => each !== made);
    };
    const handle = Object.assign(unsubscribe, { unsubscribe, remove: unsubscribe, dispose: unsubscribe });
    this.handles.set(handle, made);
    return { answer: isOfEvents ? undefined : handle };
  }

  list(): string[] {
    return this.live()
      .map((each) => `${nameOf(each)}${each.isOnce ? ', once' : ''}`)
      .sort();
  }

  channels(): Channel[] {
    const live = this.live().sort((a, b) => (nameOf(a) < nameOf(b) ? -1 : Number(nameOf(a) > nameOf(b))));
    return [...new Map(live.map((each) => [nameOf(each), each]))].map(([name, { owner, isOfEvents }]) => ({
      name,
      owner,
      isOfEvents,
      listeners: live.filter((each) => nameOf(each) === name).map(({ listener }) => listener),
    }));
  }

  private live(): Subscription[] {
    return this.all.filter(({ signal }) => signal?.aborted !== true);
  }
}

const nameOf = ({ owner, topic }: Subscription) => `${owner}${topic}`;
