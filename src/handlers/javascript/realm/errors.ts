/** What the procedure API throws. As on Snowflake, it is no Error. */

import { handlerFrames } from '../bridge.js';

export class ApiError {
  readonly stack: string;
  readonly stackTraceTxt: string;

  constructor(
    method: string,
    readonly message: string,
    readonly code = 100183,
    readonly state = 'P0000',
  ) {
    const [caller] = handlerFrames(new Error().stack ?? '');
    this.stack = `${method}, line ${caller?.line} position ${caller?.position}`;
    this.stackTraceTxt = this.stack;
  }

  toString(): string {
    return this.message;
  }
}
