/** FLATTEN: a row for each member of an array or an object. */

import { quote, type Sql, sql, stored } from '../../../engine/sql.js';
import { invalidParameterValue } from '../../../errors/session.js';
import { fail } from '../../../errors/sql-error.js';
import { invalidParameterType } from '../../../errors/variant.js';
import { ARRAY, INTEGER, isSemiStructured, typeName, VARCHAR, VARIANT } from '../../../types/data-type.js';
import type { Variant } from '../../../types/variant/index.js';
import { cast } from '../../values/cast.js';
import { once } from '../../values/once.js';
import { computed, type Typed, typed } from '../../values/typed.js';
import { childPath, extract, PLAIN_KEY, parsePath } from '../../values/variant/paths.js';
import { asText, elementList, startsWith, UNDEFINED_SQL } from '../../values/variant/stored.js';
import { computedOverTrees } from '../../values/variant/trees.js';
import { type CallSite, type Entry, tableFunction } from '../entry.js';
import { any, boolean, fixed, named, optional, type Param, text } from '../params.js';
import { memberType, typeAt } from './access.js';
import { declaredMember } from './define.js';

interface Options {
  /** The PATH argument, with which every row's path starts. */
  readonly prefix: string;
  readonly arrays: boolean;
  readonly objects: boolean;
  /** An empty container gives a row too. */
  readonly outer: boolean;
}

/** A list with an item for each row, and the columns that an item stands for. */
interface Members {
  readonly list: Sql;
  /** The item of a row that stands for no member. */
  readonly blank: Sql;
  columns(item: Sql): Record<'key' | 'path' | 'index' | 'value' | 'parent', Sql>;
}

const expandable = (value: Typed, { arrays, objects }: Options): Sql =>
  sql`ascii(${value}) IN (${[...(arrays ? '[' : ''), ...(objects ? '{' : '')].map((opener) => opener.charCodeAt(0))})`;

function directMembers(target: Typed, options: Options, site: CallSite): Members {
  const list = once([target], ([value]) => {
    const elements = sql`list_transform(${elementList(value)}, lambda v, i: {k: NULL::VARCHAR, i: i - 1, v: v})`;
    const pairs = sql`list_zip(json_keys(${value}), json_extract(${value}, '$.*')::VARCHAR[])`;
    const members = sql`CASE WHEN ${startsWith(value, '[')} THEN list_filter(${elements}, lambda e: e.v <> ${UNDEFINED_SQL})
      ELSE list_transform(${pairs}, lambda e: {k: e[1], i: NULL::BIGINT, v: e[2]}) END`;
    return typed(
      options.arrays && options.objects ? members : sql`CASE WHEN ${expandable(value, options)} THEN ${members} END`,
      ARRAY,
    );
  });
  const prefix = quote(options.prefix);
  const parent = once([target], ([value]) =>
    typed(sql`CASE WHEN ${expandable(value, options)} THEN ${value} END`, VARIANT),
  );
  return {
    list: list.sql,
    blank: sql`{k: NULL::VARCHAR, i: NULL::BIGINT, v: NULL::VARCHAR}`,
    columns: (item) => ({
      key: sql`${item}.k`,
      index: sql`${item}.i`,
      value: sql`${item}.v`,
      path: sql`CASE WHEN ${item}.i IS NOT NULL THEN ${prefix} || '[' || ${item}.i || ']'
        WHEN regexp_full_match(${item}.k, ${quote(PLAIN_KEY)}) THEN ${quote(options.prefix && `${options.prefix}.`)} || ${item}.k
        ELSE ${computed(site, [typed(sql`${item}.k`, VARCHAR)], VARCHAR, (key: string) => childPath(options.prefix, key))} END`,
      parent: parent.sql,
    }),
  };
}

/** Each member at any depth, as an object. It names its parent by a JSON pointer, since few queries read THIS. */
function descendants(root: Variant, { prefix, arrays, objects, outer }: Options): Variant[] {
  const rows: Variant[] = [];
  const visit = (parent: Variant, parentPath: string, pointer: string): void => {
    if (!((arrays && Array.isArray(parent)) || (objects && parent instanceof Map))) return;
    const members = [...parent.entries()].filter(([, value]) => value !== undefined);
    if (outer && members.length === 0) rows.push(new Map(Object.entries({ path: `.${parentPath}`, pointer })));
    for (const [step, value] of members) {
      const path = childPath(parentPath, step);
      const place = typeof step === 'number' ? { index: BigInt(step) } : { key: `.${step}` };
      rows.push(new Map(Object.entries({ ...place, path: `.${path}`, pointer, value })));
      visit(value, path, `${pointer}/${String(step).replaceAll('~', '~0').replaceAll('/', '~1')}`);
    }
  };
  visit(root, prefix, '');
  return rows;
}

function allMembers(target: Typed, options: Options, site: CallSite): Members {
  const rows = computedOverTrees(site, [target], ARRAY, (root: Variant) => descendants(root, options));
  const field = (item: Sql, name: string): Sql => sql`json_extract_string(${item}, ${quote(`$.${name}`)})`;
  return {
    list: elementList(rows),
    blank: sql`'{"pointer":""}'`,
    columns: (item) => ({
      // The dot before these texts keeps them from being stored with a tag.
      key: sql`${field(item, 'key')}[2:]`,
      path: sql`${field(item, 'path')}[2:]`,
      index: field(item, 'index'),
      value: asText(sql`json_extract(${item}, '$.value')`),
      parent: once([typed(asText(sql`json_extract(${target}, ${field(item, 'pointer')})`), VARIANT)], ([value]) =>
        typed(sql`CASE WHEN ${expandable(value, options)} THEN ${value} END`, VARIANT),
      ).sql,
    }),
  };
}

function modeOf(mode: Typed | undefined): Pick<Options, 'arrays' | 'objects'> {
  const kinds = String(mode?.constant ?? 'BOTH').toUpperCase();
  if (!['ARRAY', 'OBJECT', 'BOTH'].includes(kinds)) throw invalidParameterValue('MODE', mode?.constant);
  return { arrays: kinds !== 'OBJECT', objects: kinds !== 'ARRAY' };
}

const inputParam: Param = {
  ...any,
  label: 'VARIANT',
  convert(arg, site) {
    if (isSemiStructured(arg.type)) return arg;
    return arg.type.kind === 'null'
      ? cast(arg, VARIANT, site)
      : fail(invalidParameterType(typeName(arg.type), 'INPUT', site.span));
  },
};

export const flatten: Entry = tableFunction({
  names: ['FLATTEN'],
  params: [
    named('INPUT', inputParam),
    optional(named('PATH', fixed(text))),
    optional(named('OUTER', fixed(boolean))),
    optional(named('RECURSIVE', fixed(boolean))),
    optional(named('MODE', fixed(text))),
  ],
  bind([input, path, outer, recursive, mode], site) {
    const steps = parsePath(String(path?.constant ?? ''), site.name);
    const options = {
      ...modeOf(mode),
      prefix: steps.reduce<string>(childPath, ''),
      outer: outer?.constant === true,
    };
    const target = extract(input, steps, site);
    const members = recursive?.constant ? allMembers(target, options, site) : directMembers(target, options, site);
    const type = recursive?.constant ? VARIANT : typeAt(input.type, steps, site);
    const declared = type?.kind === 'object' ? undefined : type && memberType(type, undefined, site);
    const padded = once([typed(members.list, ARRAY)], ([list]) =>
      typed(sql`CASE WHEN len(${list}) > 0 THEN ${list} ELSE [${members.blank}] END`, ARRAY),
    );
    return {
      list: options.outer ? padded.sql : members.list,
      columns(item) {
        const { key, path: fullPath, index, value, parent } = members.columns(item);
        const emptyPath = sql`CASE WHEN ${parent} IS NOT NULL THEN ${quote(options.prefix)} END`;
        return [
          { name: 'SEQ', value: typed(stored(sql`${site.rowNumber()} + 1`, INTEGER), INTEGER) },
          { name: 'KEY', value: cast(typed(key, VARCHAR), type?.kind === 'map' ? type.key : VARCHAR, site) },
          {
            name: 'PATH',
            value: typed(options.outer ? sql`coalesce(${fullPath}, ${emptyPath})` : fullPath, VARCHAR),
          },
          { name: 'INDEX', value: typed(stored(index, INTEGER), INTEGER) },
          { name: 'VALUE', value: declaredMember(typed(value, VARIANT), declared, site) },
          { name: 'THIS', value: typed(parent, VARIANT) },
        ];
      },
    };
  },
});
