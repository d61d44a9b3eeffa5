/** Functions over MAP values, which are stored as objects with their keys as text. */

import { invalidArgumentTypes } from '../../../errors/binding.js';
import { at } from '../../../errors/sql-error.js';
import { invalidKeyType } from '../../../errors/variant.js';
import { BOOLEAN, type DataType, INTEGER, typeName, VARCHAR, VARIANT } from '../../../types/data-type.js';
import type { Variant, VariantObject } from '../../../types/variant/index.js';
import { canCoerce, cast } from '../../values/cast.js';
import { unify } from '../../values/common-type.js';
import { constant, type Typed } from '../../values/typed.js';
import { fromVariant, toVariant } from '../../values/variant/index.js';
import { type CallSite, type Entry, scalar } from '../entry.js';
import { any, boolean, optional, param } from '../params.js';
import { member, overTrees, storedMember } from './define.js';
import { buildObject, insertMember, pairsOf, selectMembers } from './objects.js';

type MapType = Extract<DataType, { kind: 'map' }>;

const map = param('MAP', ['map'], [], { kind: 'map', key: VARCHAR, value: VARIANT });

const typeOf = (source: Typed): MapType => source.type as MapType;

/** A key as the map stores it. An array of keys is left as it is. */
function storedKey(source: Typed, key: Typed, site: CallSite): Typed {
  if (key.type.kind === 'array' && site.name === 'MAP_PICK') return key;
  const declared = typeOf(source).key;
  if (!canCoerce(key.type, declared))
    throw invalidArgumentTypes(site.name, [typeName(source.type), typeName(key.type)], site.span);
  return cast(declared.kind === 'number' ? cast(key, INTEGER, site) : key, VARCHAR, site);
}

function entriesOf(members: VariantObject, { key: keyType }: MapType): [Variant, Variant][] {
  if (keyType.kind !== 'number') return [...members];
  const entries = [...members].map(([key, value]): [bigint, Variant] => [BigInt(key), value]);
  return entries.sort(([a], [b]) => Number(a - b));
}

function mapConstruct(args: readonly Typed[], site: CallSite): Typed {
  const given = pairsOf(args, site);
  const keys = unify(
    given.map(({ key }) => key),
    site,
  );
  const values = unify(
    given.map(({ value }) => value),
    site,
  );
  const key = at(keys, 0).type;
  if (key.kind !== 'text' && !(key.kind === 'number' && key.scale === 0))
    throw invalidKeyType(site.name, typeName(key), site.span);
  const pairs = keys.map((each, i) => ({ key: cast(each, VARCHAR, site), value: toVariant(at(values, i), site) }));
  return buildObject(pairs, { kind: 'map', key, value: at(values, 0).type }, true, site);
}

export const mapFunctions: readonly Entry[] = [
  scalar({ names: ['MAP_CONSTRUCT'], params: [member, member], rest: member, bind: mapConstruct }),
  scalar({
    names: ['MAP_CAT'],
    params: [map, map],
    bind: ([first, second], site) =>
      overTrees(site, [first, fromVariant(second, first.type, site)], {
        returns: first.type,
        exact: (a: VariantObject, b: VariantObject) => new Map([...a, ...b]),
      }),
  }),
  scalar({
    names: ['MAP_CONTAINS_KEY'],
    params: [any, map],
    bind: ([key, source], site) =>
      overTrees(site, [storedKey(source, key, site), source], {
        returns: BOOLEAN,
        exact: (name: string, members: VariantObject) => members.has(name),
      }),
  }),
  scalar({
    names: ['MAP_DELETE', 'MAP_PICK'],
    params: [map, any],
    rest: any,
    bind([source, ...keys], site) {
      const names = keys.map((key) => storedKey(source, key, site));
      return selectMembers(source, names, site.name === 'MAP_PICK', source.type, site);
    },
  }),
  scalar({
    names: ['MAP_INSERT'],
    params: [map, any, member, optional(boolean)],
    bind([source, key, value, update = constant(false, BOOLEAN)], site) {
      const stored = storedMember(value, typeOf(source).value, site);
      return insertMember([source, storedKey(source, key, site), stored, update], source.type, site);
    },
  }),
  scalar({
    names: ['MAP_KEYS'],
    params: [map],
    bind: ([source], site) =>
      overTrees(site, [source], {
        returns: { kind: 'array', element: typeOf(source).key },
        exact: (members: VariantObject) => entriesOf(members, typeOf(source)).map(([key]) => key),
      }),
  }),
  scalar({
    names: ['MAP_ENTRIES'],
    params: [map],
    bind([source], site) {
      const type = typeOf(source);
      const fields = [
        { name: 'key', type: type.key },
        { name: 'value', type: type.value },
      ];
      return overTrees(site, [source], {
        returns: { kind: 'array', element: { kind: 'object', fields } },
        exact: (members: VariantObject) =>
          entriesOf(members, type).map(([key, value]) => new Map(Object.entries({ key, value }))),
      });
    },
  }),
  scalar({
    names: ['MAP_SIZE'],
    params: [map],
    bind: ([source], site) =>
      overTrees(site, [source], { returns: INTEGER, exact: (members: VariantObject) => BigInt(members.size) }),
  }),
];
