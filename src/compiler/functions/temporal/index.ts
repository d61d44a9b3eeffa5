/** The date and time functions, and `+` and `-` on dates. */

import type { Entry } from '../entry.js';
import { arithmeticFunctions } from './arithmetic.js';
import { constructionFunctions } from './construction.js';
import { conversionFunctions } from './conversion.js';
import { extractionFunctions } from './extraction.js';
import { intervalFunctions } from './intervals.js';
import { roundingFunctions } from './rounding.js';
import { zoneFunctions } from './zones.js';

export const temporalFunctions: readonly Entry[] = [
  ...arithmeticFunctions,
  ...constructionFunctions,
  ...conversionFunctions,
  ...extractionFunctions,
  ...intervalFunctions,
  ...roundingFunctions,
  ...zoneFunctions,
];
