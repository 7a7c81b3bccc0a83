import crypto from 'node:crypto';
import zlib from 'node:zlib';
import { World } from '../values/world';
import { divert } from './virtual-time';

type Functions = Record<string, (...given: unknown[]) => unknown>;

/** Node hashes and compresses in other threads. A run has to know, or it would take the wait for an endless one. */
export function finishBackgroundWork(): void {
  const withCallbacks = [
    ...['pbkdf2', 'scrypt', 'hkdf'].map((name) => [crypto, name] as const),
    ...['gzip', 'gunzip', 'deflate', 'inflate', 'unzip', 'brotliCompress', 'brotliDecompress'].map(
      (name) => [zlib, name] as const,
    ),
  ];
  for (const [module, name] of withCallbacks) {
    const functions = module as unknown as Functions;
    divert(functions, name, (...given: unknown[]) => {
      const callback = given.pop() as (error: unknown, result?: unknown) => void;
      const work = async () => functions[`${name}Sync`]?.(...given);
      work().then((result) => callback(null, result), callback);
    });
  }
  const subtle: Functions = Object.getPrototypeOf(crypto.webcrypto.subtle);
  for (const name of Object.keys(subtle)) {
    const real = subtle[name];
    subtle[name] = function (this: unknown, ...given) {
      const promise = real?.apply(this, given);
      World.current?.backgroundWork.push(promise);
      return promise;
    };
  }
}
