/** Moves files between this machine and a stage. */

import { quoteString } from '../../sql/identifiers.js';
import { allRows } from '../output/results.js';
import type { Statements } from '../statements.js';
import type { Row } from '../values/native.js';
import { locationText, type Options, optionsText } from './stage-options.js';

export class Files {
  constructor(private readonly statements: Statements) {}

  /** `path` may have wildcards. As on Snowflake, files are gzipped unless `autoCompress` is false. */
  put(path: string, location: string, options: Options = {}): Promise<Row[]> {
    return this.transfer(`PUT ${quoteString(`file://${path}`)} ${locationText(location)}`, options);
  }

  get(location: string, folder: string, options: Options = {}): Promise<Row[]> {
    return this.transfer(`GET ${locationText(location)} ${quoteString(`file://${folder}`)}`, options);
  }

  private async transfer(command: string, options: Options): Promise<Row[]> {
    return allRows(await this.statements.run(`${command} ${optionsText(options)}`.trim()));
  }
}
