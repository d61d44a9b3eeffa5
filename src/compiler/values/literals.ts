/** Gives each literal its value and the narrowest type that holds it. */

import { integerLiteralOutOfRange, invalidBinaryLiteral } from '../../errors/conversion.js';
import { fail } from '../../errors/sql-error.js';
import type { Literal } from '../../sql/ast/expression.js';
import { decodeBinary } from '../../types/binary.js';
import { BOOLEAN, binaryType, FLOAT, MAX_PRECISION, numberType } from '../../types/data-type.js';
import { type Decimal, digitCount, parseDecimal, rescale, trimDecimal } from '../../types/decimal.js';
import { decimalToFloat } from '../../types/float.js';
import { constant, integerConstant, NULL, type Site, type Typed, textConstant } from './typed.js';

/** Zeros that end a fraction do not count towards the scale. A number that no NUMBER holds is a FLOAT. */
export function decimalConstant(decimal: Decimal): Typed {
  const trimmed = trimDecimal(decimal);
  const scale = Math.max(trimmed.scale, 0);
  const unscaled = rescale(trimmed.unscaled, trimmed.scale, scale);
  const precision = Math.max(digitCount(unscaled), scale + 1);
  return precision > MAX_PRECISION
    ? constant(decimalToFloat(decimal), FLOAT)
    : constant(unscaled, numberType(precision, scale));
}

function numberLiteral(digits: string, site: Site): Typed {
  if (/\D/.test(digits)) return decimalConstant(parseDecimal(digits) as Decimal);
  const value = BigInt(digits);
  if (digits.length > MAX_PRECISION && digitCount(value) > MAX_PRECISION)
    throw integerLiteralOutOfRange(digits, site.span);
  return integerConstant(value);
}

export function bindLiteral(literal: Literal, site: Site): Typed {
  switch (literal.type) {
    case 'null':
      return NULL;
    case 'boolean':
      return constant(literal.value, BOOLEAN);
    case 'number':
      return numberLiteral(literal.value, site);
    case 'string':
      return textConstant(literal.value);
    case 'binary': {
      const bytes = decodeBinary(literal.value, 'HEX') ?? fail(invalidBinaryLiteral(literal.value, site.span));
      return constant(bytes, binaryType(Math.max(bytes.length, 1)));
    }
  }
}
