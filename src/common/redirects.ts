/** The HTTP statuses whose Location header a client follows. */

export const REDIRECTS: readonly number[] = [301, 302, 303, 307, 308];
