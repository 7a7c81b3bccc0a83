import type { Observing } from '../../observing';
import { loadReader } from '../parse';
import { describeCase, draftObservedTest } from '../test-writer/observed-test';
import { bodyOf, constantOf } from './bodies';

export const typescriptObserving: Observing = {
  bodies: async (text, spans) =>
    (await loadReader())(text, (root) => spans.flatMap((span) => bodyOf(root, span) ?? [])),
  constants: async (text, spans) =>
    (await loadReader())(text, (root) => spans.flatMap((span) => constantOf(root, span))),
  equality: ({ kind }) => (kind === 'array' ? ['JSON.stringify(', ') === JSON.stringify(', ')'] : ['', ' === ', '']),
  describe: describeCase,
  draft: draftObservedTest,
};
