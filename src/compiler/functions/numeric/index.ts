/** The arithmetic operators, and the numeric and bitwise functions. */

import type { Entry } from '../entry.js';
import { bitwiseFunctions } from './bitwise.js';
import { exactFunctions } from './exact.js';
import { floatFunctions } from './float.js';
import { operatorFunctions } from './operators.js';
import { roundingFunctions } from './rounding.js';

export const numericFunctions: readonly Entry[] = [
  ...operatorFunctions,
  ...roundingFunctions,
  ...exactFunctions,
  ...floatFunctions,
  ...bitwiseFunctions,
];
