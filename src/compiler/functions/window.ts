/** Functions that exist only over a window: ranks, neighbouring rows and running counts of events. */

import { raw, sql } from '../../engine/sql.js';
import { invalidWindowFrame } from '../../errors/binding.js';
import { FLOAT } from '../../types/data-type.js';
import { divide } from '../values/arithmetic.js';
import { unify } from '../values/common-type.js';
import { equalityKey } from '../values/keys.js';
import { bigint, integerConstant, type Typed, typed } from '../values/typed.js';
import { sumOf } from './aggregate/basic.js';
import { constantBetween, counted, summable } from './aggregate/shared.js';
import { type AggregateOptions, type AggregateSite, aggregate, type Entry } from './entry.js';
import { any, boolean, fixed, integer, optional } from './params.js';

const WHOLE_PARTITION = raw('ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING');

/** For functions that no frame affects. */
const NO_FRAME: AggregateOptions = { forceFrame: true };

const ROWS_SO_FAR: AggregateOptions = { frame: raw('ROWS UNBOUNDED PRECEDING'), forceFrame: true };

const ranks = ['ROW_NUMBER', 'RANK', 'DENSE_RANK'].map((name) =>
  aggregate({ names: [name], params: [], over: 'ordered', bind: (_, site) => counted(site.run(name, [], NO_FRAME)) }),
);

const relativeRanks = ['PERCENT_RANK', 'CUME_DIST'].map((name) =>
  aggregate({
    names: [name],
    params: [],
    over: 'ordered',
    bind: (_, site) => typed(site.run(name, [], NO_FRAME), FLOAT, false),
  }),
);

const positive = (value: Typed, what: string, site: AggregateSite): number =>
  constantBetween(value, what, 1, Number.MAX_SAFE_INTEGER, site);

const ntile = aggregate({
  names: ['NTILE'],
  params: [fixed(integer)],
  over: 'ordered',
  bind: ([buckets], site) => counted(site.run('ntile', [positive(buckets, 'number of buckets', site)], NO_FRAME)),
});

const neighbours = ['LAG', 'LEAD'].map((name) =>
  aggregate({
    names: [name],
    params: [any, optional(integer), optional(any)],
    over: 'ordered',
    modifiers: ['nulls'],
    bind([value, offset = integerConstant(1), fallback], site) {
      const [subject = value, ...otherwise] = fallback ? unify([value, fallback], site) : [];
      const options = { ...NO_FRAME, ignoreNulls: site.ignoreNulls };
      return typed(site.run(name, [subject, bigint(offset), ...otherwise], options), subject.type);
    },
  }),
);

/** Unlike the standard's, these look at the whole partition unless the call states a frame. */
const picking = ({ ignoreNulls }: AggregateSite): AggregateOptions => ({ frame: WHOLE_PARTITION, ignoreNulls });

const ends = ['FIRST_VALUE', 'LAST_VALUE'].map((name) =>
  aggregate({
    names: [name],
    params: [any],
    over: 'ordered',
    modifiers: ['nulls'],
    bind: ([value], site) => typed(site.run(name, [value], picking(site)), value.type),
  }),
);

const nthValue = aggregate({
  names: ['NTH_VALUE'],
  params: [any, fixed(integer)],
  over: 'ordered',
  modifiers: ['nulls', 'from'],
  bind([value, n], site) {
    const position = positive(n, 'position', site);
    if (!site.fromLast) return typed(site.run('nth_value', [value, position], picking(site)), value.type);
    const size = site.run('count', site.ignoreNulls ? [value] : [], { frame: WHOLE_PARTITION });
    const fromFirst = sql`CASE WHEN ${size} >= ${position} THEN ${size} - ${position} + 1 END`;
    return typed(site.run('nth_value', [value, fromFirst], picking(site)), value.type);
  },
});

const gapFillers = [
  { name: 'INTERPOLATE_FFILL', pick: 'last_value', frame: 'ROWS UNBOUNDED PRECEDING' },
  { name: 'INTERPOLATE_BFILL', pick: 'first_value', frame: 'ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING' },
].map(({ name, pick, frame }) =>
  aggregate({
    names: [name],
    params: [any],
    over: 'ordered',
    bind([value], site) {
      if (site.window?.frame)
        throw invalidWindowFrame(`Sliding window frame unsupported for function ${name}`, site.span);
      return typed(site.run(pick, [value], { frame: raw(frame), ignoreNulls: true }), value.type);
    },
  }),
);

const trueEvents = aggregate({
  names: ['CONDITIONAL_TRUE_EVENT'],
  params: [boolean],
  over: 'ordered',
  bind: ([condition], site) => counted(site.run('count', [], { ...ROWS_SO_FAR, filter: condition.sql })),
});

const changeEvents = aggregate({
  names: ['CONDITIONAL_CHANGE_EVENT'],
  params: [any],
  over: 'ordered',
  bind([value], site) {
    const key = equalityKey(value, site);
    const previous = site.run('lag', [key], NO_FRAME);
    return counted(site.run('count', [], { ...ROWS_SO_FAR, filter: sql`${key} <> ${previous}` }));
  },
});

const ratioToReport = aggregate({
  names: ['RATIO_TO_REPORT'],
  params: [summable],
  over: 'required',
  bind: ([value], site) => divide(value, sumOf(value, site, { frame: WHOLE_PARTITION, forceFrame: true }), site),
});

export const windowFunctions: readonly Entry[] = [
  ...ranks,
  ...relativeRanks,
  ntile,
  ...neighbours,
  ...ends,
  nthValue,
  ...gapFillers,
  trueEvents,
  changeEvents,
  ratioToReport,
];
