import { expect, test, vi } from 'vitest';
import * as q from '../../src/index.js';
import { twice, valuesOf } from './sessions.js';

const { col, count, lit, sum, Window } = q;

twice((context) => {
  const orders = () => context.session.table('orders');
  const customers = () => context.session.table('customers');

  test('the SQL is what a person would write', async () => {
    const revenue = orders().filter(col('total').gt(100)).groupBy('region').agg(sum('total').as('revenue'));
    expect(await revenue.sort(col('revenue').desc()).limit(3).toSql()).toBe(
      'SELECT REGION, SUM(TOTAL) AS REVENUE\nFROM ORDERS\nWHERE TOTAL > 100\nGROUP BY REGION\nORDER BY REVENUE DESC NULLS LAST\nLIMIT 3',
    );
    expect(await revenue.explain()).toMatch(/^SELECT REGION.*ORDERS/s);
  });

  test('a wrong column names the nearest ones and the line', async () => {
    const [wrong, line] = [orders().select('totl'), /:(\d+):\d+\)?$/m.exec(new Error().stack)[1]];
    await expect(wrong.limit(1).collect()).rejects.toThrow(
      new RegExp(`^There is no column TOTL. The nearest: TOTAL, .*frames.test.ts:${line}\\)$`),
    );
    await expect(orders().select('id', 'id').collect()).rejects.toThrow('Two columns would be called ID');
    expect(() => orders().filter(col('total') > 1)).toThrow('not a JavaScript value');
  });

  test('any text is safe as a name', async () => {
    const name = 'a" from t; --';
    const frame = orders().limit(1).select(lit(1).as(name), lit(2).as('select'), lit(3).as('"lower"'));
    expect(await frame.select('*').filter(col(name).eq(1)).sort('select').collect()).toEqual([
      { [name]: 1, SELECT: 2, lower: 3 },
    ]);
    await expect(orders().select(col('id').cast('int); --')).collect()).rejects.toThrow('not the name of a SQL type');
  });

  test('an order lasts through later steps, even when its key goes', async () => {
    const sorted = orders().sort(col('total').desc());
    const ids = async (frame) => (await frame.collect()).map(({ ID }) => ID);
    expect(await ids(sorted.select('id'))).toEqual([10, 12, 11, 13]);
    expect(await ids(sorted.withColumn('total', col('total').neg()).filter(col('id').neq(12)))).toEqual([10, 11, 13]);
    expect(await ids(sorted.rename({ total: 'x', region: 'total' }).limit(3).limit(2, 1))).toEqual([12, 11]);
    expect(await ids(orders().sort(col('id').mod(2), col('id').desc()).drop('total'))).toEqual([12, 10, 13, 11]);
    expect(await ids(sorted.limit(2).sort(col('id').desc()))).toEqual([12, 10]);
    expect(await ids(sorted.dropDuplicates('region'))).toEqual([10, 11]);
    expect(await valuesOf(sorted.select(count()))).toEqual([[4]]);
  });

  test('a step sees the rows and values of the one before it', async () => {
    const ranked = orders().withColumn('n', q.rowNumber().over(Window.orderBy('id')));
    expect(await valuesOf(ranked.filter(col('id').eq(12)).select('n'))).toEqual([[3]]);
    expect(await orders().limit(2).filter(lit(true)).count()).toBe(2);
    expect(await orders().select(sum('total').as('s')).select(lit(1)).count()).toBe(1);
    expect(await orders().select('region', 'id').distinct().drop('id').count()).toBe(4);
    const drawn = orders().withColumn('r', q.random()).withColumn('s', col('r'));
    expect(await drawn.filter(col('r').eq(col('s'))).count()).toBe(4);
    expect(
      await valuesOf(
        orders()
          .withColumns({ id: col('customer_id'), customer_id: col('id') })
          .sort('customer_id')
          .select('id')
          .limit(1),
      ),
    ).toEqual([[1]]);
  });

  test('a long chain runs', async () => {
    let frame = context.session.range(3).withColumn('c0', col('id'));
    for (let i = 1; i <= 200; i++) frame = frame.withColumn(`c${i}`, col(`c${i - 1}`).add(1));
    expect(await valuesOf(frame.select('c200'))).toEqual([[200], [201], [202]]);
  });

  test('clashing names get a suffix, and each side keeps its own column', async () => {
    const [o, c] = [orders(), customers()];
    const joined = o.join(c, o.col('customer_id').eq(c.col('id')), 'left').sort('id');
    expect(Object.keys(await joined.first()).slice(-3)).toEqual(['ID_RIGHT', 'NAME', 'COUNTRY']);
    expect(await valuesOf(joined.filter(c.col('id').isNull()).select(o.col('id')))).toEqual([[13]]);
    await expect(o.join(c, col('id').eq(1)).collect()).rejects.toThrow('on both sides');
    await expect(o.select(c.col('id')).collect()).rejects.toThrow('not part of this one');
  });

  test('a self-join tells its sides apart, or says that it cannot', async () => {
    const o = orders();
    for (const later of [o.alias('later'), o.filter(col('id').gt(10))]) {
      const pairs = o.join(
        later,
        o
          .col('region')
          .eq(later.col('region'))
          .and(o.col('id').lt(later.col('id'))),
      );
      expect(await valuesOf(pairs.select(o.col('id'), later.col('id').as('next')).sort('id'))).toEqual([
        [10, 12],
        [11, 13],
      ]);
    }
    await expect(o.join(o, o.col('id').eq(o.col('id'))).collect()).rejects.toThrow('alias()');
  });

  test('statements that are no queries can be built on', async () => {
    const tables = context.session.sql("show tables like 'CUSTOMERS'");
    expect(await tables.select('"name"').collect()).toEqual([{ name: 'CUSTOMERS' }]);
    expect(await tables.count()).toBe(1);
    const query = context.session.sql('select id, id from orders where id > ?; -- done', [12]);
    expect(await query.withColumn('x', q.sqlExpr('id_2 + ?', [1])).collect()).toEqual([{ ID: 13, ID_2: 13, X: 14 }]);
  });

  test('rows of any number become a DataFrame', async () => {
    for (const length of [2, 3000]) {
      const rows = Array.from({ length }, (_, i) => ({ id: i, half: i / 2, tags: [i], mixed: i % 2 ? 'a' : i }));
      const frame = context.session.createDataFrame(rows);
      expect((await frame.schema()).map(({ type }) => type.kind)).toEqual(['number', 'float', 'array', 'variant']);
      expect(await valuesOf(frame.sort('id'))).toEqual(rows.map(Object.values));
      await frame.write.saveAsView('given', { temporary: true });
      expect(await frame.join(context.session.table('given'), 'id').count()).toBe(length);
    }
    expect(await context.session.createDataFrame([], { id: 'int' }).collect()).toEqual([]);
  });

  test('samples have the size asked for', async () => {
    const numbers = context.session.range(2000);
    expect(await numbers.sample({ rows: 7 }).count()).toBe(7);
    expect(Math.abs((await numbers.sample({ fraction: 0.5 }).count()) - 1000)).toBeLessThan(200);
  });

  test('show draws a table, and toArrow keeps every digit', async () => {
    const log = vi.spyOn(console, 'log').mockImplementation(() => {});
    await customers().sort('id').select('name').show(1);
    expect(log.mock.calls).toEqual([['┌──────┐\n│ NAME │\n├──────┤\n│ Ace  │\n└──────┘']]);
    log.mockRestore();
    const table = await context.session
      .sql(
        "select 1 i, 12345678901234567890.12 d, '1970-01-01 00:00:01.000000001'::timestamp t, '2024-01-02'::date y, [1] a",
      )
      .toArrow();
    expect(table.toArray()).toMatchObject([{ I: 1n, D: 1234567890123456789012n, Y: Date.UTC(2024, 0, 2), A: '[1]' }]);
    expect(table.getChild('T').data[0].values[0]).toBe(1_000_000_001n);
  });

  test('saveAsTable honours each mode', async () => {
    const { session } = context;
    const save = async (id, mode) => {
      await session
        .createDataFrame([id % 2 ? { id, tag: 'a' } : { tag: 'a', id }])
        .write.saveAsTable('saved', { mode });
      return (await valuesOf(session.table('saved').select('id').sort('id'))).flat();
    };
    expect(await save(1, 'append')).toEqual([1]);
    expect(await save(2, 'append')).toEqual([1, 2]);
    expect(await save(3, 'ignore')).toEqual([1, 2]);
    await expect(save(4)).rejects.toThrow('already exists');
    await expect(save(4, 'add')).rejects.toThrow('is no mode');
    expect(await save(6, 'truncate')).toEqual([6]);
    expect(await save(7, 'overwrite')).toEqual([7]);
    const cached = await session.table('saved').cacheResult();
    await session.table('saved').delete();
    expect(await cached.count()).toBe(1);
  });

  test('update, delete and merge report their changes', async () => {
    await customers().write.saveAsTable('people');
    const people = context.session.table('people');
    const fresh = context.session.createDataFrame([
      { id: 1, name: 'Arc' },
      { id: 2, name: null },
      { id: 4, name: 'Di' },
    ]);
    expect(await people.update({ country: 'NO' }, col('country').isNull())).toMatchObject({ updated: 1 });
    const clauses = [
      { when: fresh.col('name').isNull(), delete: true },
      { update: { name: fresh.col('name') } },
      { insert: 'all' },
    ];
    expect(await people.merge(fresh, 'id', clauses)).toEqual({ inserted: 1, updated: 1, deleted: 1 });
    const o = orders().filter(col('id').eq(10));
    expect(await people.update({ country: col('region') }, people.col('id').eq(col('customer_id')), o)).toMatchObject({
      updated: 1,
    });
    expect(
      await people.delete(people.col('name').eq(fresh.col('name')).and(fresh.col('id').eq(4)), fresh),
    ).toMatchObject({ deleted: 1 });
    expect(await valuesOf(people.sort('id'))).toEqual([
      [1, 'Arc', 'north'],
      [3, 'Cog', 'NO'],
    ]);
    await expect(people.update({ nam: 'x' })).rejects.toThrow('The nearest: NAME');
  });
});
