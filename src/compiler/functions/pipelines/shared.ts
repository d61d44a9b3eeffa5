/** What the functions about streams, tasks and dynamic tables have in common. */

import type { ObjectOf } from '../../../catalog/objects.js';
import { invalidArgument } from '../../../errors/session.js';
import { fail } from '../../../errors/sql-error.js';
import { tryParseObjectName } from '../../../sql/parse.js';
import type { Typed } from '../../values/typed.js';
import type { CallSite } from '../entry.js';

/** The parts of the name that a constant argument spells. */
export const partsIn = ({ constant }: Typed, { name, span }: CallSite): string[] =>
  (typeof constant === 'string' && tryParseObjectName(constant)) ||
  fail(invalidArgument(name, String(constant ?? 'NULL'), span));

export const objectIn = <Kind extends 'task' | 'table' | 'pipe'>(
  kind: Kind,
  argument: Typed,
  site: CallSite,
): ObjectOf<Kind> => site.env.resolver.object(kind, partsIn(argument, site), { action: 'SELECT', span: site.span });
