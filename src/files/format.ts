/** File formats: the options of each type, and how a name, a stage or a statement chooses one. */

import type { Properties } from '../catalog/objects.js';
import type { Resolver } from '../catalog/resolver.js';
import { invalidCopy, optionOfOtherFormat } from '../errors/files.js';
import { unsupported } from '../errors/sql-error.js';
import { parseObjectName } from '../sql/parse.js';
import { ENCODINGS } from './encodings.js';
import {
  count,
  defaultsOf,
  flag,
  type Option,
  type OptionTable,
  oneOf,
  readOptions,
  refused,
  scalarText,
  text,
  texts,
  type Values,
  type WrittenOptions,
} from './options.js';

const MAX_DELIMITER_LENGTH = 20;
const CONTROL_CHARACTERS: Readonly<Record<string, string>> = { '\\t': '\t', '\\n': '\n', '\\r': '\r', '\\\\': '\\' };

/** Characters may be written in hexadecimal or octal, or as escapes that the string's own quoting has let through. */
function decodeCharacters(given: string): string {
  if (/^0x(?:[\da-f]{2})+$/i.test(given)) return Buffer.from(given.slice(2), 'hex').toString();
  const decoded = given.replace(
    /\\(?:x([\da-f]{2})|([0-3][0-7]{2})|[tnr\\])/gi,
    (sequence, hex?: string, octal?: string) =>
      hex || octal
        ? String.fromCharCode(hex ? Number.parseInt(hex, 16) : Number.parseInt(octal ?? '', 8))
        : (CONTROL_CHARACTERS[sequence] ?? sequence),
  );
  // `\xC2\xA2` spells the bytes of one character.
  return /^(?:[\xc2-\xf4][\x80-\xbf]+)+$/.test(decoded) ? Buffer.from(decoded, 'latin1').toString() : decoded;
}

/** NONE is the empty string. */
const characters = (fallback: string, longest: number): Option<string> => ({
  read(written) {
    const given = scalarText(written);
    if (given === undefined) return undefined;
    const decoded = given.toUpperCase() === 'NONE' ? '' : decodeCharacters(given);
    return decoded.length <= longest ? decoded : undefined;
  },
  fallback,
});

const encoding: Option<string> = {
  read: (written) => [scalarText(written)?.toUpperCase().replace(/[-_]/g, '') ?? ''].find((name) => name in ENCODINGS),
  fallback: 'UTF8',
};

const STREAM_COMPRESSIONS = ['AUTO', 'GZIP', 'BZ2', 'BROTLI', 'ZSTD', 'DEFLATE', 'RAW_DEFLATE', 'NONE'] as const;

export type Compression = (typeof STREAM_COMPRESSIONS)[number];

const TYPE = oneOf('CSV', 'JSON', 'PARQUET', 'AVRO', 'ORC', 'XML');

const VALUE_FORMATS = {
  DATE_FORMAT: text('AUTO'),
  TIME_FORMAT: text('AUTO'),
  TIMESTAMP_FORMAT: text('AUTO'),
  BINARY_FORMAT: oneOf('HEX', 'BASE64', 'UTF8', 'UTF-8'),
};

const STRINGS = { TRIM_SPACE: flag(), NULL_IF: texts(), REPLACE_INVALID_CHARACTERS: flag() };

const TEXT_FILES = { COMPRESSION: oneOf(...STREAM_COMPRESSIONS), SKIP_BYTE_ORDER_MARK: flag(true) };

const CSV = {
  TYPE,
  RECORD_DELIMITER: characters('\n', MAX_DELIMITER_LENGTH),
  FIELD_DELIMITER: characters(',', MAX_DELIMITER_LENGTH),
  FILE_EXTENSION: text(),
  SKIP_HEADER: count(),
  PARSE_HEADER: flag(),
  ...VALUE_FORMATS,
  ESCAPE: characters('', 1),
  ESCAPE_UNENCLOSED_FIELD: characters('\\', 1),
  ...STRINGS,
  FIELD_OPTIONALLY_ENCLOSED_BY: characters('', 1),
  NULL_IF: texts('\\N'),
  ...TEXT_FILES,
  ERROR_ON_COLUMN_COUNT_MISMATCH: flag(true),
  VALIDATE_UTF8: refused('VALIDATE_UTF8 = FALSE', flag(true)),
  SKIP_BLANK_LINES: flag(),
  EMPTY_FIELD_AS_NULL: flag(true),
  ENCODING: encoding,
  MULTI_LINE: flag(true),
};

const JSON_OPTIONS = {
  TYPE,
  FILE_EXTENSION: text(),
  ...VALUE_FORMATS,
  ...STRINGS,
  ...TEXT_FILES,
  ENABLE_OCTAL: refused('ENABLE_OCTAL', flag()),
  ALLOW_DUPLICATE: flag(),
  STRIP_OUTER_ARRAY: flag(),
  STRIP_NULL_VALUES: flag(),
  IGNORE_UTF8_ERRORS: flag(),
  MULTI_LINE: flag(true),
};

const PARQUET = {
  TYPE,
  ...STRINGS,
  COMPRESSION: oneOf(...STREAM_COMPRESSIONS, 'SNAPPY', 'LZO'),
  SNAPPY_COMPRESSION: flag(true),
  BINARY_AS_TEXT: flag(true),
  USE_LOGICAL_TYPE: flag(),
  USE_VECTORIZED_SCANNER: flag(),
};

/** Formats of the last three types can be defined, but no file of theirs can be read. */
export const FORMAT_OPTIONS: Readonly<Record<FormatType, OptionTable>> = {
  CSV,
  JSON: JSON_OPTIONS,
  PARQUET,
  AVRO: { TYPE, ...STRINGS, COMPRESSION: TEXT_FILES.COMPRESSION },
  ORC: { TYPE, ...STRINGS },
  XML: {
    TYPE,
    ...TEXT_FILES,
    IGNORE_UTF8_ERRORS: flag(),
    PRESERVE_SPACE: flag(),
    STRIP_OUTER_ELEMENT: flag(),
    DISABLE_AUTO_CONVERT: flag(),
    REPLACE_INVALID_CHARACTERS: flag(),
  },
};

type FormatType = typeof TYPE.fallback;

export type CsvFormat = Values<typeof CSV> & { readonly TYPE: 'CSV' };
export type JsonFormat = Values<typeof JSON_OPTIONS> & { readonly TYPE: 'JSON' };
export type ParquetFormat = Values<typeof PARQUET> & { readonly TYPE: 'PARQUET' };
export type Format = CsvFormat | JsonFormat | ParquetFormat;

export const formatType = ({ TYPE: type }: Properties): FormatType => (type ?? TYPE.fallback) as FormatType;

/** Checks options that are laid over `current` ones. */
export function readFormat(given: WrittenOptions, current: Properties = {}): Properties {
  const type = formatType({ ...current, ...readOptions({ TYPE }, given.TYPE ? { TYPE: given.TYPE } : {}) });
  const ofOtherType = Object.keys(given).find(
    (name) => !(name in FORMAT_OPTIONS[type]) && Object.values(FORMAT_OPTIONS).some((table) => name in table),
  );
  if (ofOtherType) throw optionOfOtherFormat(ofOtherType, type);
  const options = readOptions(FORMAT_OPTIONS[type], given);
  if (type === 'CSV') checkCsv({ ...defaultsOf(CSV), ...current, ...options });
  return options;
}

function checkCsv({ FIELD_DELIMITER: field, RECORD_DELIMITER: record, ...format }: Values<typeof CSV>): void {
  if (format.PARSE_HEADER && format.SKIP_HEADER > 0)
    throw invalidCopy('SKIP_HEADER is not supported with PARSE_HEADER.');
  if (field && record && (field.includes(record) || record.includes(field))) {
    throw invalidCopy('Neither of FIELD_DELIMITER and RECORD_DELIMITER may be a substring of the other.');
  }
}

/** `FILE_FORMAT = name`, `(FORMAT_NAME = name …)` or `(TYPE = … …)`. Beside a name, options are checked when it is used. */
export const FILE_FORMAT: Option<Properties> = {
  read(written) {
    if ('text' in written) return { FORMAT_NAME: written.text };
    if (written.kind === 'list') {
      const [only, ...others] = written.items;
      return others.length > 0 ? undefined : only ? FILE_FORMAT.read(only) : {};
    }
    const { FORMAT_NAME: name, ...rest } = written.options;
    if (!name) return readFormat(rest);
    return { FORMAT_NAME: scalarText(name) ?? '', ...readOptions({ ...PARQUET, ...JSON_OPTIONS, ...CSV }, rest) };
  },
  fallback: {},
};

/** A format's own options, with those of the format that it names beneath them. */
export function declaredFormat({ FORMAT_NAME: name, ...own }: Properties, resolver: Resolver): Properties {
  if (name === undefined) return own;
  const named = resolver.object('fileFormat', parseObjectName(String(name)), { action: 'SELECT' });
  resolver.rights.require(named, 'USAGE');
  const type = formatType(named.properties);
  const stray = Object.keys(own).find((option) => !(option in FORMAT_OPTIONS[type]));
  if (stray) throw optionOfOtherFormat(stray, type);
  return { ...named.properties, ...own };
}

export function completeFormat(declared: Properties): Format {
  const type = formatType(declared);
  if (type !== 'CSV' && type !== 'JSON' && type !== 'PARQUET') throw unsupported(`${type} files`);
  return { ...defaultsOf(FORMAT_OPTIONS[type]), ...declared, TYPE: type } as Format;
}
