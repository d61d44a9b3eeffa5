/** The engine for users' regular expressions, which runs in linear time. It is large, so it loads on first use. */

import { createRequire } from 'node:module';

let library: typeof import('re2js') | undefined;

export function re2(): typeof import('re2js') {
  library ??= createRequire(import.meta.url)('re2js') as typeof import('re2js');
  return library;
}
