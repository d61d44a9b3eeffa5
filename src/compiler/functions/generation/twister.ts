/** MT19937-64, the generator behind a seeded RANDOM. */

const SIZE = 312;
const MIDDLE = 156;
const LOW_BITS = 0x7fff_ffffn;

/** Gives the next signed 64-bit integer on each call. */
export function mersenneTwister(seed: bigint): () => bigint {
  const state = new BigUint64Array(SIZE);
  const word = (index: number): bigint => state[index % SIZE] as bigint;
  state[0] = seed;
  for (let i = 1; i < SIZE; i++) state[i] = 6364136223846793005n * (word(i - 1) ^ (word(i - 1) >> 62n)) + BigInt(i);
  let position = 0;
  return () => {
    const joined = (word(position) & ~LOW_BITS) | (word(position + 1) & LOW_BITS);
    let value = word(position + MIDDLE) ^ (joined >> 1n) ^ (joined & 1n ? 0xb502_6f5a_a966_19e9n : 0n);
    state[position] = value;
    position = (position + 1) % SIZE;
    value ^= (value >> 29n) & 0x5555_5555_5555_5555n;
    value ^= (value << 17n) & 0x71d6_7fff_eda6_0000n;
    value ^= (value << 37n) & 0xfff7_eee0_0000_0000n;
    return BigInt.asIntN(64, value ^ (value >> 43n));
  };
}
