/** Functions over VECTOR values. They compute in double precision. */

import { quote, type Sql, sql, stored } from '../../../engine/sql.js';
import { invalidArgumentTypes } from '../../../errors/binding.js';
import { invalidParameterValue } from '../../../errors/session.js';
import { type DataType, FLOAT, sameType, typeName } from '../../../types/data-type.js';
import { cast } from '../../values/cast.js';
import { once } from '../../values/once.js';
import { computed, type Typed, typed } from '../../values/typed.js';
import { unframed } from '../aggregate/shared.js';
import { type CallSite, type Entry, scalar } from '../entry.js';
import { fixed, integer, type Param } from '../params.js';

type VectorType = Extract<DataType, { kind: 'vector' }>;

/** An array or a bare NULL takes the type of the vector beside it. */
const vector: Param = { label: 'VECTOR', exact: ['vector'], coerces: ['array'], convert: (arg) => arg };

function sharedType(args: readonly Typed[], site: CallSite): VectorType {
  const [type, ...others] = args.flatMap((arg) => (arg.type.kind === 'vector' ? [arg.type] : []));
  if (type && others.every((other) => sameType(other, type))) return type;
  throw invalidArgumentTypes(
    site.name,
    args.map((arg) => typeName(arg.type)),
    site.span,
  );
}

const doubles = (value: Typed): Sql => sql`CAST(${value} AS DOUBLE[])`;

const norm = (a: Sql): Sql => sql`sqrt(list_inner_product(${a}, ${a}))`;

/** The quotient is NaN for a zero vector, where DuckDB's own division would fail. */
const quotient = (dividend: Sql, divisor: Sql): Sql =>
  sql`CASE ${divisor} WHEN 0 THEN 'nan'::DOUBLE ELSE ${dividend} / ${divisor} END`;

const cosine = (a: Sql, b: Sql): Sql => quotient(sql`list_inner_product(${a}, ${b})`, sql`(${norm(a)} * ${norm(b)})`);

const measure = (name: string, lower: (a: Sql, b: Sql) => Sql): Entry =>
  scalar({
    names: [name],
    params: [vector, vector],
    bind([first, second], site) {
      const type = sharedType([first, second], site);
      return once([cast(first, type, site), cast(second, type, site)], ([a, b]) =>
        typed(sql`(${lower(doubles(a), doubles(b))})`, FLOAT),
      );
    },
  });

const asFloats = (type: VectorType): VectorType => ({ ...type, element: 'float' });

function normalized(elements: readonly number[]): number[] {
  const length = Math.hypot(...elements);
  return elements.map((element) => Math.fround(element / length));
}

/** Applies one of DuckDB's list aggregates at each position of the vectors that are not NULL. */
const elementWise = (name: string, reducer: 'sum' | 'min' | 'max' | 'avg'): Entry =>
  unframed({
    names: [name],
    params: [vector],
    bind([value], site) {
      const type = sharedType([value], site);
      const returns = reducer === 'avg' ? asFloats(type) : type;
      const all = site.run('list', [value], { filter: sql`${value} IS NOT NULL` });
      const atPosition = sql`list_aggregate(list_transform(${all}, lambda v: v[i]), ${quote(reducer)})`;
      const elements = sql`list_transform(generate_series(1, ${type.dimension}), lambda i: ${atPosition})`;
      return typed(sql`CASE WHEN len(${all}) > 0 THEN ${stored(elements, returns)} END`, returns);
    },
  });

export const vectorFunctions: readonly Entry[] = [
  elementWise('VECTOR_SUM', 'sum'),
  elementWise('VECTOR_MIN', 'min'),
  elementWise('VECTOR_MAX', 'max'),
  elementWise('VECTOR_AVG', 'avg'),
  scalar({
    names: ['VECTOR_NORMALIZE'],
    params: [vector],
    bind: ([value], site) => computed(site, [value], asFloats(sharedType([value], site)), normalized),
  }),
  measure('VECTOR_INNER_PRODUCT', (a, b) => sql`list_inner_product(${a}, ${b})`),
  measure('VECTOR_L2_DISTANCE', (a, b) => sql`list_distance(${a}, ${b})`),
  measure(
    'VECTOR_L1_DISTANCE',
    (a, b) => sql`list_sum(list_transform(list_zip(${a}, ${b}), lambda e: abs(e[1] - e[2])))`,
  ),
  measure('VECTOR_COSINE_SIMILARITY', cosine),
  // Despite its name, this is the similarity too.
  measure('VECTOR_COSINE_DISTANCE', cosine),
  scalar({
    names: ['VECTOR_TRUNCATE', 'VECTOR_TRUNC'],
    params: [vector, fixed(integer)],
    bind([value, size], site) {
      const type = sharedType([value], site);
      const dimension = Number(size.constant);
      if (dimension < 1 || dimension > type.dimension) throw invalidParameterValue('dimension', size.constant);
      return typed(sql`list_slice(${value}, 1, ${dimension})`, { ...type, dimension });
    },
  }),
];
