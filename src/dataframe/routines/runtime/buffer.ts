/** Stands in for `node:buffer`, which the code that shows values imports but does not call for hexadecimal. */

export const isUtf8 = undefined;
