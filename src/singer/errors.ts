/** Why the tap stopped. */

export class TapError extends Error {}
