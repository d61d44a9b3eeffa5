/** Writes stage locations and the options of file formats, COPY, PUT and GET. */

import { quoteString } from '../../sql/identifiers.js';
import { DataFrameError } from '../errors.js';

/** Snowflake's options in camel case, such as `{ fieldDelimiter: ';', nullIf: ['NA'] }`. */
export type Options = Readonly<Record<string, string | number | boolean | readonly string[] | undefined>>;

export const locationText = (location: string): string =>
  quoteString(location.startsWith('@') ? location : `@${location}`);

export const optionsText = (options: Options): string =>
  Object.entries(options)
    .flatMap(([key, value]) => {
      if (value === undefined) return [];
      if (!/^[a-z]\w*$/i.test(key)) throw new DataFrameError(`'${key}' is not the name of an option.`);
      const name = key.replace(/(?<=[a-z\d])[A-Z]/g, '_$&').toUpperCase();
      if (typeof value === 'object') return `${name} = (${value.map(quoteString).join(', ')})`;
      return `${name} = ${typeof value === 'string' ? quoteString(value) : String(value).toUpperCase()}`;
    })
    .join(' ');
