/** Aggregates over hashes of rows: HASH_AGG, HyperLogLog for distinct counts, and MinHash for similarity. */

import { type Sql, sql, stored } from '../../../engine/sql.js';
import { invalidState } from '../../../errors/aggregate.js';
import { fail } from '../../../errors/sql-error.js';
import { binaryType, FLOAT, numberType, OBJECT, VARIANT } from '../../../types/data-type.js';
import { decodeVariant, type Variant } from '../../../types/variant/index.js';
import { computed, type Typed, typed } from '../../values/typed.js';
import type { AggregateSite, Entry } from '../entry.js';
import { any, binary, fixed, integer, object } from '../params.js';
import { define } from '../string/define.js';
import { allItems, distinctBytes, distinctItems, readBytes } from './gather.js';
import { allPresent, COUNT, constantBetween, counted, countOf, unframed } from './shared.js';
import { arrayIn, fieldOf, gatheredStates, numberIn, writeState } from './states.js';

const HASH = numberType(19);

const TWO_TO_64 = 2n ** 64n;

/** The hash of the values, from 0 to 2^64 - 1. */
const unsignedHash = (values: readonly Typed[], site: AggregateSite): Sql =>
  sql`(CAST(${site.call('HASH', ...values)} AS HUGEINT) + ${TWO_TO_64 / 2n})`;

/** A sum ignores the order of rows and, unlike XOR, sees a row that comes twice. */
const hashAggregate = unframed({
  names: ['HASH_AGG'],
  params: [any],
  rest: any,
  modifiers: ['distinct'],
  bind(values, site) {
    const total = site.run('sum', [unsignedHash(values, site)], { distinct: site.distinct });
    return typed(stored(sql`coalesce(${total} % ${TWO_TO_64} - ${TWO_TO_64 / 2n}, 0)`, HASH), HASH, false);
  },
});

/** A HyperLogLog state has a byte for each register: the longest run of zeros, plus one, among its hashes. */
const PRECISION = 12;
const REGISTERS = 2 ** PRECISION;
const RANK_BITS = 64 - PRECISION;
const HLL_STATE = binaryType(REGISTERS);
const HLL = 'HyperLogLog';

const checked = (registers: Uint8Array): Uint8Array =>
  registers.length === REGISTERS ? registers : fail(invalidState(HLL));

/** Each mark is a register's index, with a rank in the bits above it. */
function registersOf(marks: readonly number[]): Uint8Array {
  const registers = Buffer.alloc(REGISTERS);
  for (const mark of marks) {
    const index = mark % REGISTERS;
    registers[index] = Math.max(registers.readUInt8(index), mark >> PRECISION);
  }
  return registers;
}

function estimate(registers: Uint8Array): bigint {
  const harmonic = checked(registers).reduce((sum, rank) => sum + 2 ** -rank, 0);
  const raw = ((0.7213 / (1 + 1.079 / REGISTERS)) * REGISTERS ** 2) / harmonic;
  const empty = registers.filter((rank) => rank === 0).length;
  // While many registers are empty, their share is the better measure.
  return BigInt(Math.round(raw <= 2.5 * REGISTERS && empty > 0 ? REGISTERS * Math.log(REGISTERS / empty) : raw));
}

function exportRegisters(registers: Uint8Array): string | null {
  const ranks = [...checked(registers)].map(BigInt);
  const indices = ranks.flatMap((rank, index) => (rank ? [BigInt(index)] : []));
  const sparse = new Map(Object.entries({ indices, maxLzCounts: ranks.filter((rank) => rank > 0n) }));
  const layout = indices.length < REGISTERS / 4 ? { sparse } : { dense: ranks };
  return writeState({ ...layout, precision: BigInt(PRECISION), version: 4n });
}

function importRegisters(state: Variant): Uint8Array {
  const numbers = (member: Variant): number[] => arrayIn(member, HLL).map((item) => numberIn(item, HLL));
  const sparse = fieldOf(state, 'sparse');
  if (!sparse) return checked(Uint8Array.from(numbers(fieldOf(state, 'dense'))));
  const [indices, ranks] = [numbers(fieldOf(sparse, 'indices')), numbers(fieldOf(sparse, 'maxLzCounts'))];
  const isIndex = (index: number): boolean => Number.isInteger(index) && index >= 0 && index < REGISTERS;
  if (indices.length !== ranks.length || !indices.every(isIndex)) throw invalidState(HLL);
  const registers = new Uint8Array(REGISTERS);
  for (const [i, index] of indices.entries()) registers[index] = ranks[i] as number;
  return registers;
}

const hyperLogLog = [
  // An exact count is within the error that these allow, and DuckDB's estimate is much coarser than Snowflake's.
  unframed({
    names: ['APPROX_COUNT_DISTINCT', 'APPROXIMATE_COUNT_DISTINCT', 'HLL'],
    params: [any],
    rest: any,
    modifiers: ['distinct'],
    bind: (values, site) => counted(countOf(values, true, site)),
  }),
  unframed({
    names: ['HLL_ACCUMULATE'],
    params: [any],
    rest: any,
    modifiers: ['distinct'],
    bind(values, site) {
      const rank = sql`${RANK_BITS + 1} - length(bin(CAST(hash >> ${PRECISION} AS BIGINT)))`;
      const mark = sql`invoke(lambda hash: hash % ${REGISTERS} + ${REGISTERS} * (${rank}), ${unsignedHash(values, site)})`;
      const marks = distinctItems(mark, site, { filter: allPresent(values) });
      return computed(site, [marks], HLL_STATE, (items: string) => registersOf(JSON.parse(items)));
    },
  }),
  unframed({
    names: ['HLL_COMBINE'],
    params: [binary],
    modifiers: ['distinct'],
    bind: ([state], site) =>
      computed(site, [distinctBytes(state, site)], HLL_STATE, (items: string) =>
        readBytes(items).reduce(
          (all, next) => checked(next).map((rank, i) => Math.max(rank, all[i] as number)),
          new Uint8Array(REGISTERS),
        ),
      ),
  }),
  define({ names: ['HLL_ESTIMATE'], params: [binary], returns: COUNT, compute: estimate }),
  define({ names: ['HLL_EXPORT'], params: [binary], returns: OBJECT, compute: exportRegisters }),
  define({
    names: ['HLL_IMPORT'],
    params: [object],
    returns: HLL_STATE,
    compute: (state: string) => importRegisters(decodeVariant(state)),
  }),
];

const MINHASH = 'MinHash';
const MOST_HASH_FUNCTIONS = 1024;

/** MurmurHash3's finaliser. */
function mix(value: number): number {
  const once = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const twice = Math.imul(once ^ (once >>> 13), 0xc2b2ae35);
  return (twice ^ (twice >>> 16)) >>> 0;
}

const minHashState = (minima: readonly number[]): string | null =>
  writeState({ state: minima.map(BigInt), type: 'minhash', version: 1n });

/** For each hash function, its minimum in every state. */
function minimaByFunction(items: string): number[][] {
  const states = gatheredStates(items).map((state) => arrayIn(fieldOf(state, 'state'), MINHASH));
  if (states.some((state) => state.length !== states[0]?.length)) throw invalidState(MINHASH);
  return (states[0] ?? []).map((_, i) => states.map((state) => numberIn(state[i], MINHASH)));
}

const least = (values: readonly number[]): number => values.reduce((a, b) => Math.min(a, b), 2 ** 32);

const minHash = [
  unframed({
    names: ['MINHASH'],
    params: [fixed(integer), any],
    rest: any,
    modifiers: ['distinct'],
    bind([size, ...values], site) {
      const length = constantBetween(size, 'number of hash functions', 1, MOST_HASH_FUNCTIONS, site);
      const hashes = distinctItems(sql`${unsignedHash(values, site)} % ${2 ** 32}`, site, {
        filter: allPresent(values),
      });
      return computed(site, [hashes], VARIANT, (items: string) => {
        const all: number[] = JSON.parse(items);
        return minHashState(Array.from({ length }, (_, i) => least(all.map((hash) => mix(hash ^ mix(i + 1))))));
      });
    },
  }),
  unframed({
    names: ['MINHASH_COMBINE'],
    params: [object],
    modifiers: ['distinct'],
    bind: ([state], site) =>
      computed(site, [allItems(state.sql, site)], VARIANT, (items: string) =>
        items === '[]' ? null : minHashState(minimaByFunction(items).map(least)),
      ),
  }),
  unframed({
    names: ['APPROXIMATE_SIMILARITY', 'APPROXIMATE_JACCARD_INDEX'],
    params: [object],
    modifiers: ['distinct'],
    bind: ([state], site) =>
      computed(site, [allItems(state.sql, site)], FLOAT, (items: string) => {
        const functions = minimaByFunction(items);
        const agreeing = functions.filter((minima) => new Set(minima).size === 1);
        return functions.length > 0 ? agreeing.length / functions.length : null;
      }),
  }),
];

export const cardinalityFunctions: readonly Entry[] = [hashAggregate, ...hyperLogLog, ...minHash];
