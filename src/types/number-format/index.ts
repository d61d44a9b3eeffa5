/** SQL format models for numbers, as TO_CHAR prints by them and TO_NUMBER reads by them. */

export { numberParser } from './parse.js';
export { numberPrinter } from './print.js';
