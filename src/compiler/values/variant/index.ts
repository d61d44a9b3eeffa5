/** Casts to and from VARIANT, and its comparison keys. */

export { castFields } from './convert.js';
export { fromVariant } from './from-variant.js';
export { variantEqualityKey, variantOrderKey } from './keys.js';
export { textListToArray } from './stored.js';
export { toVariant } from './to-variant.js';
