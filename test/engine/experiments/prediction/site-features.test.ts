import { expect, test } from 'vitest';
import { codeTokens, subTokens } from '../../../../engine/experiments/inputs/prediction/code-tokens';
import { siteFeatures } from '../../../../engine/experiments/inputs/prediction/site-features';
import { markedSite } from './marked-site';

test('keeps the sort of a literal and drops comments', () => {
  expect(codeTokens(`f('', "a # b", b'x', 0, 17, 2.5) // n  # why`).join(' ')).toBe(
    'f ( "" , "s" , "b" , 0 , 2 , 0.5 ) // n',
  );
});

test('reads JavaScript as it reads the same Python', () => {
  expect(codeTokens('x = this.a === null && !b; // why\n/* more */ y = true')).toEqual(
    codeTokens('x = self.a == None and not b  # why\ny = True'),
  );
  expect(subTokens('maxHTTPRetries')).toEqual(subTokens('MAX_HTTP_RETRIES'));
});

test('gives the same features however the code is laid out', () => {
  const plain = siteFeatures(markedSite('total = add(a, «b»)\nprint(total)\n'));
  expect(siteFeatures(markedSite('\ttotal = add(\r\n\t\ta,\r\n\t\t«b»\r\n\t)\r\n\r\n\tprint(total)\r\n'))).toEqual(
    plain,
  );
});

test('is not misled by a docstring that began before the text did', () => {
  const features = siteFeatures(markedSite('the end of it.\n"""\nrows = []\nreturn «rows»\n'));
  expect(features).toContain('from empty[]');
});

test('follows a result to the uses of the name that it is given', () => {
  const features = siteFeatures(markedSite('found = db.«lookup»(f(a), b)\nfound.append(1)', 'return'));
  expect(features).toEqual(expect.arrayContaining(['call lookup', 'on db', 'target found', 'use .append']));
});

test('tells an attribute from a variable of the same name', () => {
  expect(siteFeatures(markedSite('other.size.strip()\nprint(«size»)'))).not.toContain('use .strip');
});

test('reads the type and the default of a parameter', () => {
  const features = siteFeatures(markedSite('def f(a, b: t.Optional[str] = None):\n  g(«b»)'));
  expect(features).toEqual(expect.arrayContaining(['type str', 'type optional', 'default None']));
});
