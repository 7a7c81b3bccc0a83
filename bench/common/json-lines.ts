import { createReadStream, existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { PassThrough, pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import * as z from 'zod';

/** Reads one JSON Lines file, plain or gzip, or every such file in a folder, in order of name. */
export async function* readJsonLines<Row>(path: string, schema: z.ZodType<Row>): AsyncGenerator<Row> {
  for (const file of dataFiles(path)) {
    let number = 0;
    for await (const line of linesOf(file)) {
      number++;
      if (line.trim() !== '') yield parseRow(line, schema, `Line ${number} of ${file}`);
    }
  }
}

export function writeJsonLines(file: string, rows: readonly unknown[]): void {
  writeFileSync(file, rows.map((row) => `${JSON.stringify(row)}\n`).join(''));
}

function dataFiles(path: string): string[] {
  if (!existsSync(path)) throw new Error(`There is no data at ${path}. Give a folder or a JSON Lines file as --data.`);
  if (!statSync(path).isDirectory()) return [path];
  const names = readdirSync(path).filter((name) => /\.jsonl(\.gz)?$/.test(name));
  if (names.length === 0) throw new Error(`${path} holds no .jsonl or .jsonl.gz file. Give another path as --data.`);
  return names.sort().map((name) => join(path, name));
}

async function* linesOf(file: string): AsyncGenerator<string> {
  const decoder = (await isGzip(file)) ? createGunzip() : new PassThrough();
  // A failure of either stream ends the loop below, so the callback has nothing to do.
  pipeline(createReadStream(file), decoder, () => {});
  let pending = '';
  try {
    for await (const chunk of decoder.setEncoding('utf8')) {
      const [first = '', ...others] = String(chunk).split('\n');
      pending += first;
      for (const start of others) {
        yield pending;
        pending = start;
      }
    }
  } catch (error) {
    throw new Error(`${file} could not be read (${error}). Check that it is whole.`);
  }
  yield pending;
}

async function isGzip(file: string): Promise<boolean> {
  const handle = await open(file);
  const { buffer } = await handle.read(Buffer.alloc(2), 0, 2, 0).finally(() => handle.close());
  return buffer[0] === 0x1f && buffer[1] === 0x8b;
}

function parseRow<Row>(line: string, schema: z.ZodType<Row>, place: string): Row {
  let json: unknown;
  try {
    json = JSON.parse(line.trim());
  } catch {
    throw new Error(`${place} is not JSON. Each line must hold one whole JSON value.`);
  }
  const parsed = schema.safeParse(json);
  if (parsed.success) return parsed.data;
  throw new Error(`${place} is not a row of this benchmark. Correct these fields:\n${z.prettifyError(parsed.error)}`);
}
