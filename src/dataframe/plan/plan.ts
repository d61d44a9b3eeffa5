/** A DataFrame's plan: how to make its SELECT, once the columns of its sources can be looked up. */

import type { ExecuteOptions, Result } from '../../connection/connection.js';
import { here, type Origin } from '../errors.js';
import type { Compilation } from './compilation.js';
import type { Layer } from './layer.js';

export interface Plan {
  readonly origin: Origin;
  compile(compilation: Compilation): Layer | Promise<Layer>;
  /** For a statement that the program wrote, which runs as it stands unless something is built on it. */
  readonly direct?: { readonly isQuery: boolean; text(): string; run(options: ExecuteOptions): Promise<Result> };
}

export type Operation = (layer: Layer, compilation: Compilation) => Layer | Promise<Layer>;

export const PLAN = Symbol('plan');

export interface Planned {
  readonly [PLAN]: Plan;
}

export const planOf = (compile: Plan['compile']): Plan => ({ origin: here(), compile });
