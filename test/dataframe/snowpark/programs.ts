/** The programs of programs.py, in TypeScript. */

import * as f from '../../../src/index.js';

const { col, lit, Window } = f;

export function programs(session) {
  const [staff, depts] = [session.table('staff'), session.table('depts')];
  const boss = staff.select(col('id').as('boss_id'), col('name').as('boss_name'));
  const byPay = Window.partitionBy('dept').orderBy(col('pay').desc(), 'id');
  const byId = Window.orderBy('id');
  const low = staff.filter(col('id').lt(12)).select('dept');
  const even = staff.filter(col('id').mod(10).eq(3)).select('dept');

  async function merged() {
    await staff.select('id', 'pay').filter(col('id').lt(8)).write.saveAsTable('ts_pay', { mode: 'overwrite' });
    const target = session.table('ts_pay');
    const source = session.createDataFrame(
      [
        [1, 0],
        [2, 5],
        [99, 7],
      ],
      { k: 'int', amount: 'int' },
    );
    await target.merge(source, target.col('id').eq(source.col('k')), [
      { when: source.col('amount').eq(0), delete: true },
      { update: { pay: target.col('pay').add(source.col('amount')) } },
      { insert: { id: source.col('k'), pay: source.col('amount') } },
    ]);
    await target.update({ pay: 1 }, col('id').eq(3));
    await target.delete(col('id').eq(4));
    return target;
  }

  return {
    filter: () => staff.filter(col('pay').gt(1200).and(col('dept').neq('hr')).or(col('dept').isNull())).select('id'),
    arithmetic: () =>
      staff.select(col('pay').mul(3).sub(col('id')).as('a'), col('id').div(7).as('b'), col('id').neg().mod(4).as('c')),
    withColumn: () =>
      staff
        .withColumn('name', f.upper('name'))
        .withColumn('n', f.length('name').add(col('id')))
        .drop('info', 'score'),
    rename: () => depts.rename({ city: 'town', floor: 'level' }),
    when: () =>
      staff.select(
        'id',
        f.when(col('pay').gt(1300), 'high').when(col('pay').gt(1100), 'mid').otherwise('low').as('band'),
      ),
    predicates: () =>
      staff.select(
        col('dept').isIn(['dev', 'hr']).as('a'),
        col('id').between(5, 9).as('b'),
        col('name').like('p1%').as('c'),
        col('dept').equalNull(null).as('d'),
      ),
    subquery: () => staff.filter(col('dept').isIn(depts.filter(col('floor').gt(1)).select('dept'))).select('id'),
    'sorted nulls': () => staff.sort('dept', col('pay').desc(), 'id').select('id'),
    'sorted page': () => staff.sort(col('hired').desc()).limit(5, 3).select('id', 'hired'),
    'inner join': () => staff.select('id', 'dept').join(depts, 'dept'),
    'left join': () => staff.select('id', 'dept').join(depts, 'dept', 'left'),
    'right join': () => staff.select('id', 'dept').join(depts, 'dept', 'right'),
    'full join': () => staff.select('id', 'dept').join(depts, 'dept', 'full'),
    'semi join': () => depts.join(staff, 'dept', 'semi'),
    'anti join': () => depts.join(staff, 'dept', 'anti'),
    'cross join': () => depts.select('floor').crossJoin(depts.select('city')),
    'self join': () => staff.join(boss, staff.col('boss').eq(boss.col('boss_id')), 'left').select('name', 'boss_name'),
    groupBy: () =>
      staff
        .groupBy('dept')
        .agg(f.sum('pay'), f.avg('pay').as('mean'), f.count('boss').distinct().as('bosses'), f.max('hired').as('last')),
    having: () => staff.groupBy(f.year('hired').as('y')).count().filter(col('count').gt(6)),
    rollup: () => staff.rollup('dept', 'boss').agg(f.min('pay').as('least')),
    cube: () => staff.cube('dept', 'boss').agg(f.count('pay').as('n')),
    pivot: () => staff.groupBy('boss').pivot('dept', ['dev', 'ops']).agg(f.sum('pay')),
    unpivot: () => staff.select('name', 'id', 'boss').unpivot('v', 'k', ['id', 'boss']),
    ranks: () => staff.select('id', f.rowNumber().over(byPay).as('n'), f.ntile(3).over(byPay).as('t')),
    frames: () =>
      staff.select(
        f.sum('pay').over(byId.rowsBetween(-2, 1)).as('near'),
        f.lag('name', 2, 'none').over(byId).as('before'),
        f.max('pay').over(byId.rowsBetween(0, Number.POSITIVE_INFINITY)).as('ahead'),
      ),
    unions: () => low.union(even).unionAll(even),
    'by name': () => depts.select('dept', 'city').unionAllByName(depts.select('city', 'dept')).distinct(),
    'intersect and except': () => low.except(even).unionAll(low.intersect(even)),
    dropNull: () => staff.select('id', 'dept', 'pay', 'score').dropNull(),
    fillNull: () => staff.select('dept', 'score').fillNull({ dept: 'none', score: 0.5 }),
    describe: () => staff.select('name', 'pay').describe(),
    flatten: () =>
      staff
        .select('id', 'info')
        .flatten(col('info').get('tags'))
        .select('id', 'index', col('value').cast('int').as('tag')),
    'text and dates': () =>
      staff.select(
        f.concat('name', lit('-'), 'dept').as('a'),
        f.substring('name', 2, 2).as('b'),
        f.datediff('month', 'hired', f.toDate(lit('2025-01-01'))).as('c'),
        f.dateTrunc('quarter', 'hired').as('d'),
      ),
    listagg: () => staff.groupBy('dept').agg(f.listagg('id', ',').withinGroup(col('id').desc()).as('ids')),
    range: () => session.range(10, -5, -4).withColumn('sq', col('id').mul(col('id'))),
    merge: merged,
  };
}
