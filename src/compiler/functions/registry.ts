/** Every built-in function and operator, by family and by name. */

import { aggregateFunctions } from './aggregate/index.js';
import { conditionalFunctions } from './conditional.js';
import { contextFunctions } from './context.js';
import { conversionFunctions } from './conversion.js';
import type { Entry } from './entry.js';
import { fileFunctions } from './files.js';
import { generationFunctions } from './generation.js';
import { handlerFunctions } from './handlers.js';
import { historyFunctions } from './history.js';
import { metadataFunctions } from './metadata.js';
import { numericFunctions } from './numeric/index.js';
import { pipelineFunctions } from './pipelines/index.js';
import { semiStructuredFunctions } from './semi-structured/index.js';
import { stringFunctions } from './string/index.js';
import { temporalFunctions } from './temporal/index.js';
import { windowFunctions } from './window.js';

export const FAMILIES: Readonly<Record<string, readonly Entry[]>> = {
  Aggregate: aggregateFunctions,
  Conditional: conditionalFunctions,
  Context: contextFunctions,
  Conversion: conversionFunctions,
  'Data generation': generationFunctions,
  File: fileFunctions,
  Handler: handlerFunctions,
  History: historyFunctions,
  Numeric: numericFunctions,
  'Date and time': temporalFunctions,
  Metadata: metadataFunctions,
  'Semi-structured': semiStructuredFunctions,
  'String and binary': stringFunctions,
  'Streams and tasks': pipelineFunctions,
  Window: windowFunctions,
};

const byName = new Map<string, Entry[]>();
for (const entry of Object.values(FAMILIES).flat()) {
  for (const name of entry.names) byName.set(name, [...(byName.get(name) ?? []), entry]);
}

export const builtinsNamed = (name: string): readonly Entry[] => byName.get(name) ?? [];

/** The names that a call can spell. Operators and other internal entries have none. */
export const publicNames = ({ names }: Entry): string[] => names.filter((name) => /^[A-Z][\w$]*$/.test(name));
