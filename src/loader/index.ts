/** `quinzee/loader`. */

export { type FileOptions, files } from './files/source.js';
export * from './portable.js';
export { singer, type Tap } from './taps/source.js';
