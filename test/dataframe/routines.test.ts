import { readFileSync } from 'node:fs';
import { parse } from 'smol-toml';
import { expect, test } from 'vitest';
import { avg, col, count, currentDate, sproc, sum, udf, udtf, Warehouse, Window, when } from '../../src/index.js';
import { twice, valuesOf } from './sessions.js';
import { VALUES } from './values.js';

const LIMITS = new Map([['high', 1000]]);

function isHigh(amount: number): boolean {
  return amount > LIMITS.get('high');
}

const categorize = udf({ name: 'categorize_amount', args: ['float'], returns: 'string' }, (amount) => {
  if (isHigh(amount)) return 'HIGH';
  return amount > 100 ? 'MEDIUM' : 'LOW';
});

const lineOf = (marker) =>
  readFileSync(import.meta.filename, 'utf8')
    .split('\n')
    .findIndex((line) => line.endsWith(marker)) + 1;

twice((context) => {
  const orders = () => context.session.table('orders').sort('id');
  const applied = async (column) => (await valuesOf(orders().select(column))).flat();

  test('a function travels with the helpers and constants that it uses', async () => {
    expect(await applied(categorize('total'))).toEqual(['HIGH', 'LOW', 'MEDIUM', null]);
    expect(await valuesOf(context.session.sql('select categorize_amount(amount => 101)'))).toEqual([['MEDIUM']]);
  });

  test('local variables travel as their present values', async () => {
    const adder = (step) => udf({ args: ['integer'], returns: 'integer' }, (x) => x + step);
    let suffix = 'old';
    const tagged = udf({ args: ['string?'], returns: 'string' }, (text) => `${text}$$'${suffix}`);
    suffix = 'new';
    expect(await applied(adder(1)(adder(100)('id')))).toEqual([111, 112, 113, 114]);
    expect((await applied(tagged('total'))).at(-1)).toBe("null$$'new");
    await expect(applied(adder(0.5)('id'))).rejects.toThrow('10.5 is not a whole number');
  });

  test('npm packages are bundled', async () => {
    const setting = udf({ args: ['string'], returns: 'object' }, (key) => parse(`${key} = [1, 2]`));
    expect((await applied(setting('region')))[0]).toEqual({ north: [1, 2] });
  });

  test('dates and booleans keep their meaning', async () => {
    const next = udf({ args: ['date', 'boolean'], returns: 'date' }, (day, moves) =>
      moves === true ? new Date(day.getTime() + 86_400_000) : day,
    );
    expect((await applied(next('placed', true)))[0]).toEqual(new Date('2024-01-06Z'));
  });

  test('a permanent function replaces itself only when it has changed', async () => {
    const { session } = context;
    const version = (n) => udf({ name: 'kept', returns: 'integer', permanent: true }, () => n);
    const created = async () =>
      (await session.sql("show user functions like 'KEPT'").collect()).map((row) => row.created_on);
    await session.register(version(1));
    const first = await created();
    await session.register(version(1));
    expect(await created()).toEqual(first);
    await session.register(version(2));
    expect(await valuesOf(session.sql('select kept()'))).toEqual([[2]]);
  });

  test('what cannot travel is named', async () => {
    const { session } = context;
    const opened = await Promise.resolve(new AbortController());
    const weak = new WeakMap();
    weak.set(session, 1);
    const refusals = [
      [udf({ returns: 'boolean' }, () => opened.signal.aborted), "'opened'"],
      [udf({ returns: 'boolean' }, () => weak.has({})), "'weak'.*may have changed"],
      [udf({ returns: 'string' }, () => String(session)), "'session'"],
      [udf({ returns: 'string' }, () => process.version), "'process'.*no such global"],
      [udf({ returns: 'string' }, () => readFileSync('a', 'utf8')), 'node:fs'],
      [udf({ returns: 'string' }, () => Warehouse.name), "'Warehouse'"],
    ];
    for (const [routine, reason] of refusals)
      await expect(session.register(routine)).rejects.toThrow(new RegExp(reason));
  });

  test('a stack trace points at the TypeScript', async () => {
    function check(id: number): number {
      throw new RangeError(`no order ${id}`); // thrown
    }
    const checked = udf({ args: ['float'], returns: 'float' }, (id) => 1 + check(id)); // called
    await expect(applied(checked('id'))).rejects.toThrow(
      `RangeError: no order 10\n    at routines.test.ts:${lineOf('// thrown')}\n    at routines.test.ts:${lineOf('// called')}`,
    );
    const misspelt = sproc({ returns: 'integer' }, async (session) => {
      const frame = session.table('orders').select('totl'); // misspelt
      return (await frame.collect()).length;
    });
    await expect(context.session.call(misspelt)).rejects.toThrow(
      new RegExp(`nearest: TOTAL.*\\s+at routines.test.ts:${lineOf('// misspelt')}`),
    );
  });

  test('a table function yields rows', async () => {
    const tokenize = udtf(
      { name: 'tokenize', args: ['string'], returns: { word: 'string', count: 'integer' } },
      function* (text) {
        const words = text.toLowerCase().split(' ');
        for (const word of new Set(words)) yield { word, count: words.filter((other) => other === word).length };
      },
    );
    const texts = context.session.createDataFrame([{ description: 'To be to' }, { description: null }]);
    expect(
      await valuesOf(texts.joinTableFunction(tokenize('description')).select('word', 'count').sort('word')),
    ).toEqual([
      ['be', 1],
      ['to', 2],
    ]);
  });

  test('a class sees whole partitions, in order', async () => {
    const path = udtf(
      { args: ['integer'], returns: { ids: 'array' } },
      class {
        ids = [];
        process(id) {
          this.ids.push(id);
        }
        *endPartition() {
          yield { ids: this.ids };
        }
      },
    );
    const paths = orders().joinTableFunction(path('id').over(Window.partitionBy('region').orderBy(col('id').desc())));
    expect(await valuesOf(paths.sort('region').select('ids'))).toEqual([[[12, 10]], [[13, 11]]]);
  });

  test('a procedure awaits DataFrames, iterates and uses other routines, within 100 KB', async () => {
    const { session } = context;
    const transform = sproc(
      { name: 'daily_transform', args: ['string'], returns: 'string' },
      async (inside, target) => {
        const due = inside.table('orders').filter(col('placed').lt(currentDate()));
        const tiers = due
          .withColumn('tier', categorize('total'))
          .withColumn('big', when(col('total').gt(1000), 1).otherwise(0));
        const summary = tiers.groupBy('tier').agg(sum('total').as('s'), avg('big').as('a'), count().as('n'));
        await summary.write.saveAsTable(target, { mode: 'append' });
        const [rows, all] = await Promise.all([inside.table(target).count(), due.count()]);
        let seen = 0;
        for await (const { ID } of inside.range(5000)) seen += Number(ID === seen);
        return `Loaded ${rows} rows from ${all}, and saw ${seen}`;
      },
    );
    expect(await session.call(transform, 'tiers')).toBe('Loaded 4 rows from 4, and saw 5000');
    const described = await session.sql('describe procedure daily_transform(varchar)').collect();
    const { length } = described.find(({ property }) => property === 'body').value;
    expect(length).toBeGreaterThan(10_000);
    expect(length).toBeLessThan(100_000);
  });

  test('a procedure has transactions, and catches SQL errors', async () => {
    const { session } = context;
    await session.sql('create table ledger (n int, v variant)').collect();
    const post = sproc({ args: ['string'], returns: 'string' }, async (inside, table) => {
      await inside.insert('ledger', ['n', 'v'], [[1, { a: 1 }]]);
      const attempt = inside.transaction(() =>
        inside
          .table('ledger')
          .delete()
          .then(() => inside.table(table).count()),
      );
      return attempt.then(String, (error) => error.code);
    });
    expect(await session.call(post, 'missing')).toBe('002003');
    expect(await valuesOf(session.table('ledger'))).toEqual([[1, { a: 1 }]]);
    await expect(session.call(post, null)).rejects.toThrow('Argument 1 is NULL');
    const forgetful = sproc({ returns: 'string' }, (inside) => void inside.table('missing').count());
    await expect(session.call(forgetful)).rejects.toMatchObject({ code: '002003' });
  });

  test('a procedure sees the same values as any session, and none of the globals that Snowflake lacks', async () => {
    const query = `select ${VALUES.map(([expression], i) => `${expression} as c${i}`).join(', ')}`;
    const shown = (row) =>
      JSON.stringify(
        Object.values(row).map((v) => [typeof v, `${v?.epochNanoseconds}`, v?.offsetMinutes, v]),
        (_, v) => (typeof v === 'bigint' || typeof v === 'number' ? `${typeof v} ${v}` : v),
      );
    const look = sproc({ returns: 'array' }, async (inside) => [
      shown(await inside.sql(query).first()),
      ['setTimeout', 'queueMicrotask', 'URL', 'TextEncoder', 'Buffer'].filter((name) => name in globalThis),
    ]);
    expect(await context.session.call(look)).toEqual([shown(await context.session.sql(query).first()), []]);
  });
});
