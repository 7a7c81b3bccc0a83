import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { decodeText } from '../../../engine/workspace/decode';

const western = 'name = "naïve è €"\n';

test.each([
  ['utf8', western],
  ['utf8', `\uFEFF${western}`],
  ['utf16le', western],
  ['utf16be', western],
  ['utf16le', '\uFEFF名前 = 1\n'],
  ['utf16be', '\uFEFF名前 = 1\n'],
  ['windows-1252', western],
  ['koi8-r', '# coding: koi8-r\nname = "имя"\n'],
  ['shift_jis', '#!/usr/bin/python\n# -*- coding: shift_jis -*-\nname = "名前"\n'],
  ['windows-1252', `# coding: unheard-of\n${western}`],
  ['utf8', `\n\n# coding: koi8-r\n${western}`],
])('reads %s: %j', (encoding, text) => {
  expect(decodeText(iconv.encode(text.replaceAll('\n', '\r\n'), encoding))).toBe(text.replace('\uFEFF', ''));
});

test("a build's encoding counts for what is not UTF-8", () => {
  expect(decodeText(iconv.encode('"имя"', 'cp1251'), 'Cp1251')).toBe('"имя"');
  expect(decodeText(Buffer.from('"имя"'), 'Cp1251')).toBe('"имя"');
  expect(decodeText(Buffer.from('"é"', 'latin1'), 'UTF-8')).toBe('"é"');
});
