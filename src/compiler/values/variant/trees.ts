/** Runs JavaScript over VARIANT values as trees: at once for constants, and row by row for the rest. */

import { type DataType, isSemiStructured } from '../../../types/data-type.js';
import type { Value } from '../../../types/value.js';
import { decodeVariant, encodeVariant, type Variant } from '../../../types/variant/index.js';
import { type ComputeOptions, computed, type Site, type Typed } from '../typed.js';

/** Like `computed`, with semi-structured arguments and results as trees. A NULL argument is `undefined`. */
export function computedOverTrees<Args extends readonly (Variant | Value)[]>(
  site: Site,
  args: readonly Typed[],
  returns: DataType,
  run: (...args: Args) => Variant | Value,
  options?: ComputeOptions,
): Typed {
  const isTree = args.map((arg) => isSemiStructured(arg.type));
  const decode = (value: Value, i: number): Variant | Value =>
    isTree[i] ? decodeVariant(value as string | null) : (value ?? undefined);
  const apply = (...values: Value[]): Value => {
    const result = run(...(values.map(decode) as readonly (Variant | Value)[] as Args));
    return isSemiStructured(returns) ? encodeVariant(result as Variant) : ((result ?? null) as Value);
  };
  return computed(site, args, returns, apply, options);
}
