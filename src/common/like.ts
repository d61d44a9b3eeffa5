/** LIKE for the names of objects, ignoring case as SHOW does. */

/** Matches without backtracking further than the latest `%`, so that no pattern is slow. */
function matches(pattern: readonly string[], text: readonly string[]): boolean {
  let step = 0;
  let position = 0;
  let retry: { readonly step: number; position: number } | undefined;
  while (position < text.length) {
    const token = pattern[step];
    if (token === '%') {
      retry = { step: ++step, position };
    } else if (token === '_' || (token !== undefined && token.replace(/^\\(?=.)/su, '') === text[position])) {
      step++;
      position++;
    } else if (retry) {
      step = retry.step;
      position = ++retry.position;
    } else {
      return false;
    }
  }
  return pattern.slice(step).every((token) => token === '%');
}

/** A test for whatever has a name. A backslash makes the next character literal. */
export function matchesLike(pattern: string | undefined): (item: { readonly name: string }) => boolean {
  if (pattern === undefined) return () => true;
  const tokens = pattern.toUpperCase().match(/\\.|./gsu) ?? [];
  const [firstWord = ''] = /[^%_\\]+/.exec(pattern.toUpperCase()) ?? [];
  return ({ name }) => {
    const upper = name.toUpperCase();
    return upper.includes(firstWord) && matches(tokens, [...upper]);
  };
}
