/** SQL format models for numbers, as TO_CHAR prints by them and TO_NUMBER reads by them. */

export { parseNumber } from './parse.js';
export { printNumber } from './print.js';
