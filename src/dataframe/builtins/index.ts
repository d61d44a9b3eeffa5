/** The wrappers of built-in functions. Generated from the function entries by `npm test -- -u`. */

export * from './aggregate.js';
export * from './conditional.js';
export * from './context.js';
export * from './conversion.js';
export * from './data-generation.js';
export * from './date-and-time.js';
export * from './file.js';
export * from './handler.js';
export * from './history.js';
export * from './metadata.js';
export * from './numeric.js';
export * from './semi-structured.js';
export * from './streams-and-tasks.js';
export * from './string-and-binary.js';
export * from './window.js';
