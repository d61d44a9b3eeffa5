/** Options that are declared by their defaults, as those of file formats, COPY and PUT are. */

import type { Properties, PropertyValue } from '../catalog/objects.js';
import { invalidParameterValue, unknownParameter } from '../errors/session.js';
import { fail, unsupported } from '../errors/sql-error.js';

/** An option as it was written: a bare word is told from a string, and a number from both. */
export type Written =
  | { readonly kind: 'word' | 'string' | 'number'; readonly text: string }
  | { readonly kind: 'list'; readonly items: readonly Written[] }
  | { readonly kind: 'options'; readonly options: WrittenOptions };

export type WrittenOptions = Readonly<Record<string, Written>>;

/** Gives nothing for a value that the option cannot have. */
export type Reader<T extends PropertyValue = PropertyValue> = (written: Written) => T | undefined;

export interface Option<T extends PropertyValue = PropertyValue> {
  readonly read: Reader<T>;
  readonly fallback: T;
}

export type OptionTable = Readonly<Record<string, Option>>;

export type Values<Table extends OptionTable> = { readonly [Name in keyof Table]: Table[Name]['fallback'] };

export const scalarText = (written: Written): string | undefined => ('text' in written ? written.text : undefined);

export const text = (fallback = ''): Option<string> => ({ read: scalarText, fallback });

export const flag = (fallback = false): Option<boolean> => ({
  read: (written) => ({ TRUE: true, FALSE: false })[scalarText(written)?.toUpperCase() as string],
  fallback,
});

export const count = (fallback = 0): Option<number> => ({
  read: (written) => (/^\d+$/.test(scalarText(written) ?? '') ? Number(scalarText(written)) : undefined),
  fallback,
});

/** Any word that the pattern matches, in upper case. */
export const matching = (pattern: RegExp, fallback: string): Option<string> => ({
  read: (written) => pattern.exec(scalarText(written)?.toUpperCase() ?? '')?.[0],
  fallback,
});

/** The first word is the default. */
export const oneOf = <const Word extends string>(...words: [Word, ...Word[]]): Option<Word> => ({
  read: (written) => words.find((word) => word === scalarText(written)?.toUpperCase()),
  fallback: words[0],
});

export const texts = (...fallback: string[]): Option<readonly string[]> => ({
  read(written) {
    const items = (written.kind === 'list' ? written.items : [written]).map(scalarText);
    return items.includes(undefined) ? undefined : (items as string[]);
  },
  fallback,
});

/** `(NAME = value …)`, which `read` checks. */
export const nested = (read: (options: WrittenOptions) => Properties): Option<Properties> => ({
  read(written) {
    if (written.kind === 'list' && written.items.length === 0) return {};
    return written.kind === 'options' ? read(written.options) : undefined;
  },
  fallback: {},
});

/** An option of Snowflake's that may only be given its default. */
export const refused = (name: string, option: Option = text()): Option => ({
  read: (written) => (option.read(written) === option.fallback ? option.fallback : fail(unsupported(name))),
  fallback: option.fallback,
});

function shown(written: Written): string {
  if (!('text' in written)) return '(…)';
  return written.kind === 'string' ? `'${written.text}'` : written.text;
}

/** Checks the options that were given, and adds no defaults. */
export function readOptions<Table extends OptionTable>(
  table: Table,
  given: WrittenOptions,
  unknown: (name: string) => Error = unknownParameter,
): Partial<Values<Table>> & Properties {
  const entries = Object.entries(given).map(([name, written]) => {
    const option = (Object.hasOwn(table, name) && table[name]) || fail(unknown(name));
    return [name, option.read(written) ?? fail(invalidParameterValue(name, shown(written)))];
  });
  return Object.fromEntries(entries);
}

export const defaultsOf = <Table extends OptionTable>(table: Table): Values<Table> =>
  Object.fromEntries(Object.entries(table).map(([name, { fallback }]) => [name, fallback])) as Values<Table>;

export const optionValues = <Table extends OptionTable>(table: Table, given: WrittenOptions): Values<Table> => ({
  ...defaultsOf(table),
  ...readOptions(table, given),
});
