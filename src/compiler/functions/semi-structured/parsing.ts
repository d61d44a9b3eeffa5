/** Documents from text and back: JSON and XML. */

import { quote, type Sql, sql } from '../../../engine/sql.js';
import { invalidParameterValue } from '../../../errors/session.js';
import { DocumentError } from '../../../errors/variant.js';
import { BOOLEAN, OBJECT, VARCHAR, VARIANT } from '../../../types/data-type.js';
import { jsonText, parseJson, type Variant } from '../../../types/variant/index.js';
import { parseXml } from '../../../types/variant/parse-xml.js';
import { MAX_DEPTH } from '../../../types/variant/tree.js';
import { toXml } from '../../../types/variant/xml.js';
import { once } from '../../values/once.js';
import { constant, type Typed, typed } from '../../values/typed.js';
import { asText, mayHoldTags } from '../../values/variant/stored.js';
import { type CallSite, type Entry, scalar } from '../entry.js';
import { boolean, fixed, named, optional, text } from '../params.js';
import { document, isStructured, overTrees } from './define.js';

/**
 * Matches the texts that DuckDB, if it accepts them, reads just as `parseJson` does: no hole or trailing comma, no
 * string that could look like a tag, and no number that would be stored with one.
 */
const ORDINARY_JSON = (() => {
  const string = String.raw`"(?:[^"\\\x7f]|\\[^u]|\\u(?:[^0]|0[^0]|00[^7]))*"`;
  const whole = String.raw`-?\d{1,38}|(?:-?[1-9]\d{0,14}|0)\.0{1,9}`;
  const number = String.raw`${whole}|-?(?:\d{1,9}\.\d{0,5}[1-9]0{0,9}|\d{1,3}\.\d{0,5}[1-9]\d{0,6})`;
  const value = String.raw`[\s\[{]*(?:${string}|${number}|true|false|null|\[\s*\]|\{\s*\})[\s\]}]*`;
  return `${value}(?:[,:]${value})*`;
})();

const STRING_OR_POINT_ZERO = String.raw`("(?:[^"\\]|\\.)*")|\.0\b`;

/** DuckDB keeps a repeated key, which sorting has put next to its twin. Two objects may meet so too, harmlessly. */
function mayRepeatKeys(sorted: Typed): Sql {
  const nested = sql`flatten(list_filter(json_keys('[' || ${sorted} || ']', '$..*'), lambda k: len(k) > 1))`;
  const keys = sql`CASE WHEN ${sorted} LIKE '_%{%' THEN ${nested} ELSE json_keys(${sorted}) END`;
  return sql`invoke(lambda keys: len(list_filter(keys, lambda k, i: k = keys[i + 1])) > 0, ${keys})`;
}

/** DuckDB writes `2.0` for a whole number that had a point. The pattern steps over strings, and is too slow for every row. */
const withWholeNumbers = (json: Typed): Sql =>
  sql`CASE WHEN contains(${json}, '.0') AND regexp_matches(${json}, '\\.0\\b') THEN regexp_replace(${json}, ${quote(STRING_OR_POINT_ZERO)}, '\\1', 'g') ELSE ${json} END`;

/** The stored text of an ordinary document, and NULL for any other text. */
function parsedByEngine(json: Typed): Typed {
  const containers = sql`strlen(${json}) - strlen(replace(replace(${json}, '[', ''), '{', ''))`;
  const shallow = sql`CASE WHEN strlen(${json}) > ${2 * MAX_DEPTH} THEN ${containers} <= ${MAX_DEPTH} ELSE true END`;
  const ordinary = sql`regexp_full_match(${json}, ${quote(ORDINARY_JSON)}) AND ${shallow}`;
  const normalized = typed(sql`CASE WHEN ${ordinary} THEN try(${asText(sql`json_normalize(${json})`)}) END`, VARIANT);
  return once([normalized], ([sorted]) =>
    typed(sql`CASE WHEN NOT ${mayRepeatKeys(sorted)} THEN ${withWholeNumbers(sorted)} END`, VARIANT),
  );
}

/** The stored text of a document that is already known to be ordinary, and to repeat no key. */
export const storeOrdinaryJson = (json: Typed): Typed =>
  once([typed(asText(sql`json_normalize(${json})`), VARIANT)], ([sorted]) => typed(withWholeNumbers(sorted), VARIANT));

/** The document that `parse` reads, or the fault that it finds. */
function attempt(parse: () => Variant): { document?: Variant; fault?: string } {
  try {
    return { document: parse() };
  } catch (error) {
    if (error instanceof DocumentError) return { fault: error.fault };
    throw error;
  }
}

function allowsDuplicates(parameter: Typed | undefined): boolean {
  const letters = String(parameter?.constant ?? 's');
  if (!/^[ds]+$/.test(letters)) throw invalidParameterValue('parameter', letters);
  return letters.endsWith('d');
}

function bindParseJson(json: Typed, parameter: Typed | undefined, site: CallSite): Typed {
  const options = { allowDuplicates: allowsDuplicates(parameter) };
  return overTrees(site, [json], {
    returns: VARIANT,
    exact: (source: string) =>
      site.name === 'PARSE_JSON' ? parseJson(source, options) : attempt(() => parseJson(source, options)).document,
    lower: (exact) => sql`coalesce(${parsedByEngine(json)}, CASE WHEN ${json} IS NOT NULL THEN ${exact()} END)`,
  });
}

const xmlParams = [named('STR', text), optional(named('DISABLE_AUTO_CONVERT', boolean))] as const;

export const parsingFunctions: readonly Entry[] = [
  scalar({
    names: ['PARSE_JSON', 'TRY_PARSE_JSON'],
    params: [text, optional(fixed(text))],
    bind: ([json, parameter], site) => bindParseJson(json, parameter, site),
  }),
  scalar({
    names: ['CHECK_JSON'],
    params: [text],
    bind: ([json], site) =>
      overTrees(site, [json], { returns: VARCHAR, exact: (source: string) => attempt(() => parseJson(source)).fault }),
  }),
  scalar({
    names: ['TO_JSON'],
    params: [document],
    bind: ([value], site) =>
      overTrees(site, [value], {
        returns: VARCHAR,
        exact: (variant: Variant) => jsonText(variant, site.env.parameters, value.type),
        lower: (exact) =>
          isStructured(value.type)
            ? exact().sql
            : sql`CASE WHEN ${mayHoldTags(value)} THEN ${exact()} ELSE ${value} END`,
      }),
  }),
  scalar({
    names: ['PARSE_XML'],
    params: xmlParams,
    bind: ([xml, verbatim = constant(false, BOOLEAN)], site) =>
      overTrees(site, [xml, verbatim], {
        returns: OBJECT,
        exact: (source: string, keepText: boolean) => parseXml(source, !keepText),
      }),
  }),
  scalar({
    names: ['CHECK_XML'],
    params: xmlParams,
    bind: ([xml], site) =>
      overTrees(site, [xml], { returns: VARCHAR, exact: (source: string) => attempt(() => parseXml(source)).fault }),
  }),
  scalar({
    names: ['TO_XML'],
    params: [document],
    bind: ([value], site) =>
      overTrees(site, [value], { returns: VARCHAR, exact: (variant: Variant) => toXml(variant, site.env.parameters) }),
  }),
];
