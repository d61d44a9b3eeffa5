/** A bounded cache around a function of one key. */

/** Remembers what `compute` makes of each key, and starts afresh once it holds `most`. */
export function remembering<Key, T>(most: number, compute: (key: Key) => T): (key: Key) => T {
  const known = new Map<Key, T>();
  return (key) => {
    const found = known.get(key);
    if (found !== undefined) return found;
    const computed = compute(key);
    if (known.size >= most) known.clear();
    known.set(key, computed);
    return computed;
  };
}
