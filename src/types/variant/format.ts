/** Writes VARIANT values as the text that users see. */

import type { DataType } from '../data-type.js';
import { formatValue } from '../format.js';
import type { SessionParameters } from '../parameters.js';
import { decodeVariant, MARK, padExponent, quoteJson } from './encoding.js';
import { exactDigits, isXml, sortedKeys, type Variant } from './tree.js';
import { xmlText } from './xml.js';

/** How stored text starts when it may be an XML element. */
export const XML_PREFIX = '{"$":';

function doubleText(value: number, { STRICT_JSON_OUTPUT }: SessionParameters): string {
  if (!Number.isFinite(value)) return STRICT_JSON_OUTPUT ? `"${value}"` : String(value);
  return (Object.is(value, -0) ? '-' : '') + padExponent(value.toExponential(15));
}

function memberType(type: DataType | undefined, key: string): DataType | undefined {
  if (type?.kind === 'map') return type.value;
  return type?.kind === 'object' ? type.fields?.find((field) => field.name === key)?.type : undefined;
}

/** Compact JSON, as TO_JSON returns it. A structured `type` puts an object's keys in their declared order. */
export function jsonText(variant: Variant, parameters: SessionParameters, type?: DataType): string {
  if (variant === undefined) return parameters.STRICT_JSON_OUTPUT ? 'null' : 'undefined';
  if (typeof variant === 'string') return quoteJson(variant);
  if (typeof variant === 'number') return doubleText(variant, parameters);
  if (variant === null || typeof variant !== 'object') return String(variant);
  if (Array.isArray(variant)) {
    const element = type?.kind === 'array' ? type.element : undefined;
    return `[${variant.map((item) => jsonText(item, parameters, element)).join(',')}]`;
  }
  if (!(variant instanceof Map)) {
    return exactDigits(variant) ?? quoteJson(formatValue(variant.value, variant.type, parameters));
  }
  const keys = type?.kind === 'object' && type.fields ? type.fields.map((field) => field.name) : sortedKeys(variant);
  const member = (key: string): string => jsonText(variant.get(key), parameters, memberType(type, key));
  return `{${keys.map((key) => `${quoteJson(key)}:${member(key)}`).join(',')}}`;
}

/** The index of the quote that closes the string opened at `start`. */
function stringEnd(json: string, start: number): number {
  let at = start + 1;
  while (json[at] !== '"') at += json[at] === '\\' ? 2 : 1;
  return at;
}

function indented(json: string, width: number): string {
  let result = '';
  let copied = 0;
  let margin = '\n';
  const insert = (at: number, text: string): void => {
    result += json.slice(copied, at) + text;
    copied = at;
  };
  for (let at = 0; at < json.length; at++) {
    const char = json[at];
    if (char === '"') at = stringEnd(json, at);
    else if (char === ':') insert(at + 1, ' ');
    else if (char === ',') insert(at + 1, margin);
    else if (char === '}' || char === ']') {
      margin = margin.slice(0, -width);
      insert(at, margin);
    } else if (char === '{' || char === '[') {
      if (json[at + 1] === '}' || json[at + 1] === ']') at++;
      else {
        margin += ' '.repeat(width);
        insert(at + 1, margin);
      }
    }
  }
  return result + json.slice(copied);
}

function hasFields(type: DataType | undefined): boolean {
  if (type?.kind === 'array') return hasFields(type.element);
  return type?.kind === 'map' ? hasFields(type.value) : type?.kind === 'object' && type.fields !== undefined;
}

/** A stored value as a result shows it: JSON indented by JSON_INDENT, or XML. */
export function formatVariant(stored: string, parameters: SessionParameters, type?: DataType): string {
  const width = parameters.JSON_INDENT;
  let json = stored;
  if (stored.includes(MARK) || stored.startsWith(XML_PREFIX) || hasFields(type)) {
    const variant = decodeVariant(stored);
    if (isXml(variant)) return xmlText(variant, parameters, width);
    json = jsonText(variant, parameters, type);
  }
  return width === 0 ? json : indented(json, width);
}

/** A VARIANT cast to VARCHAR: a scalar loses its quotes, and JSON null is SQL NULL. */
export function plainText(variant: Variant, parameters: SessionParameters): string | null {
  if (variant === null || variant === undefined) return null;
  if (typeof variant === 'number') return formatValue(variant, { kind: 'float' }, parameters);
  if (typeof variant !== 'object') return String(variant);
  if (isXml(variant)) return xmlText(variant, parameters);
  if (Array.isArray(variant) || variant instanceof Map) return jsonText(variant, parameters);
  return exactDigits(variant) ?? formatValue(variant.value, variant.type, parameters);
}
