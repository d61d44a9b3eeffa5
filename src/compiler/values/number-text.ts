/** Prints a number by a format model. The usual models, of digits, groups and a point, stay in SQL. */

import { quote, type Sql, type SqlPart, sql, storageSql } from '../../engine/sql.js';
import { MAX_PRECISION, MAX_TEXT_LENGTH, numberType, textType } from '../../types/data-type.js';
import { powerOfTen } from '../../types/decimal.js';
import { numberPrinter } from '../../types/number-format/index.js';
import { zeroOf } from './arithmetic.js';
import { accelerated } from './folding.js';
import { once } from './once.js';
import { computed, constant, type Site, type Typed, typed } from './typed.js';

const TEXT = textType(MAX_TEXT_LENGTH);

const PLAIN_MODEL = /^(FM)?(\$?)([09](?:,?[09])*)(\.[09]*)?$/i;

interface PlainModel {
  /** Padding is left out. */
  readonly compact: boolean;
  readonly dollar: string;
  /** The model before its point, and from its point on. */
  readonly whole: string;
  readonly fraction: string;
}

const digitsIn = (part: string): number => part.replace(/\D/g, '').length;

function plainModel(format: string): PlainModel | undefined {
  const [, compact, dollar = '', whole, fraction = ''] = PLAIN_MODEL.exec(format) ?? [];
  return whole && digitsIn(format) < MAX_PRECISION ? { compact: !!compact, dollar, whole, fraction } : undefined;
}

/** The pieces of a part of the model, each run of digits read from its place in `filled`, which starts at `start`. */
function placed(part: string, filled: Typed, start: number): Sql {
  let next = start;
  const pieces = (part.match(/,|[^,]+/g) ?? ['']).map((run) => {
    if (run === ',') return quote(run);
    next += run.length;
    return sql`${filled}[${next - run.length}:${next - 1}]`;
  });
  return sql`concat(${pieces})`;
}

const padding = (text: SqlPart, width: number): Sql => sql`repeat(' ', ${width} - strlen(${text}))`;

/** `filled` is a 1, then the number with a digit in each of the model's places. */
function layOut(filled: Typed, negative: Sql, { compact, dollar, whole, fraction }: PlainModel): Sql {
  // The digits from the first 0 to the last always show, and so does the one before the point.
  const shownFrom = whole.includes('0') ? whole.indexOf('0') : whole.length - 1;
  const shownTo = Math.max(fraction.lastIndexOf('0'), 0) + 1;
  const [leading, trailing] = [whole.slice(0, shownFrom), fraction.slice(shownTo)];
  const hasDecimals = fraction.length > 1;
  const middle = whole.slice(shownFrom) + (hasDecimals ? fraction.slice(0, shownTo) : '');
  const pieces = [
    sql`CASE WHEN ${negative} THEN ${quote(`-${dollar}`)} ELSE ${quote(dollar)} END`,
    ...(leading ? [sql`ltrim(${placed(leading, filled, 2)}, '0,')`] : []),
    placed(middle, filled, 2 + digitsIn(leading)),
    ...(fraction === '.' ? [quote(fraction)] : []),
  ];
  const decimals = sql`rtrim(${filled}[${-trailing.length}:], '0')`;
  if (compact) return sql`concat(${trailing ? [...pieces, decimals] : pieces})`;
  const width = 1 + dollar.length + whole.length + fraction.length - trailing.length;
  const padded = once([typed(sql`concat(${pieces})`, TEXT)], ([text]) =>
    typed(sql`${padding(text, width)} || ${text}`, TEXT),
  );
  return trailing ? sql`${padded} || rpad(${decimals}, ${trailing.length}, ' ')` : padded.sql;
}

/** NULL for a number that has too many digits for the model. */
function printPlain(value: Typed, model: PlainModel): Sql {
  const [digits, places] = [digitsIn(model.whole + model.fraction), digitsIn(model.fraction)];
  const type = numberType(digits + 1, places);
  const limit = constant(powerOfTen(digits), type);
  const size = typed(sql`TRY_CAST(abs(${value}) AS ${storageSql(type)})`, type);
  const withLeadingOne = once([size], ([rounded]) =>
    typed(sql`CASE WHEN ${rounded} < ${limit} THEN CAST(${rounded} + ${limit} AS VARCHAR) END`, TEXT),
  );
  return once([withLeadingOne], ([filled]) =>
    typed(
      sql`CASE WHEN ${filled} IS NOT NULL THEN ${layOut(filled, sql`${value} < ${zeroOf(value)}`, model)} END`,
      TEXT,
    ),
  ).sql;
}

export function numberToText(value: Typed, format: Typed, site: Site): Typed {
  const { type } = value;
  const print = numberPrinter(type.kind === 'float' ? 'REAL' : 'FIXED');
  const exact = (number: bigint | number, pattern: string): string =>
    print(typeof number === 'bigint' ? { unscaled: number, scale: 'scale' in type ? type.scale : 0 } : number, pattern);
  const model = type.kind === 'number' && typeof format.constant === 'string' && plainModel(format.constant);
  if (!model) return computed(site, [value, format], TEXT, exact);
  return accelerated(site, [value, format], { returns: TEXT, exact, lower: ([number]) => printPlain(number, model) });
}
