import { expressAdapter } from './express';
import { reactAdapter } from './react/library';

/** What a library needs as it is loaded. */
interface Adapter {
  files: RegExp;
  /** These take the place of the real globals, in its files alone. */
  globals?: object;
  /** Is handed what each of those files exports. */
  adapt(path: string, exports: unknown): void;
}

const adapters: Adapter[] = [reactAdapter, expressAdapter];

export const adapterOf = (path: string): Adapter | undefined => adapters.find(({ files }) => files.test(path));
