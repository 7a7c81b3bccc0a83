import type { Use, Used } from '../linking';
import type { ReadTree } from './parse';

export function usesOfSchema(_read: ReadTree, _name: string, _versions: [Used, Used]): Use[] {
  return [];
}
