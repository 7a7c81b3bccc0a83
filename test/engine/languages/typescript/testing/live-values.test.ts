import { expect, test } from 'vitest';
import { fragment, mark } from '../../../../../probes/node/elements';
import { liveSnapshot } from '../../../../../probes/node/testing/recording/live-values';

const element = (type: unknown, children?: unknown) => ({ $$typeof: mark, type, key: null, props: { children } });
const seen = (...children: unknown[]) => liveSnapshot(element('p', children), new Set());

test('a recorded element is seen by the children that it shows', () => {
  expect(seen('Total', false)).toEqual(seen('Total', null));
  expect(seen('Total: ', 3)).toEqual(seen(element(fragment, 'Total: 3')));
  expect(seen(element('b', false))).toEqual(seen(element('b')));
});

test('a zero is shown, where `false` is not', () => {
  expect(seen('Total', 0)).not.toEqual(seen('Total', false));
});
