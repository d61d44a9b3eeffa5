/** The Levenshtein distance between two lists of characters. */

export function levenshtein(first: readonly string[], second: readonly string[]): number {
  const distances = Array.from({ length: second.length + 1 }, (_, i) => i);
  let distance = second.length;
  for (const [row, character] of first.entries()) {
    let diagonal = row;
    distance = row + 1;
    for (let column = 1; column <= second.length; column++) {
      const above = distances[column] as number;
      distance = Math.min(above + 1, distance + 1, diagonal + (character === second[column - 1] ? 0 : 1));
      distances[column] = distance;
      diagonal = above;
    }
  }
  return distance;
}
