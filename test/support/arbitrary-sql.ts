/** Random SQL text that is grammatical, though seldom meaningful. Parentheses come and go, to exercise precedence. */

import fc from 'fast-check';

const one = (...choices: string[]) => fc.constantFrom(...choices);

/** Fills a template's holes from arbitraries. */
const text = (pieces: TemplateStringsArray, ...holes: fc.Arbitrary<string>[]) =>
  fc.tuple(...holes).map((values) => String.raw(pieces, ...values));

const maybe = (arbitrary: fc.Arbitrary<string>) => fc.oneof(fc.constant(''), arbitrary);

const list = (item: fc.Arbitrary<string>) =>
  fc.array(item, { minLength: 1, maxLength: 3 }).map((items) => items.join(', '));

const awkwardText = fc.string({ unit: fc.constantFrom(...'aZ1 \'"\\\n\0.$;é😀'), maxLength: 5 });
const string = awkwardText.map((value) => `'${value.replace(/['\\]/g, '\\$&')}'`);
const name = fc.oneof(
  one('a', 'B', 't$1', 'comment', '"select"', '"SELECT"', '"CASE"', '"LEFT"', '"TRUE"', '"LIMIT"', '"CURRENT_DATE"'),
  awkwardText.map((value) => `"_${value.replaceAll('"', '""')}"`),
);
const type = one(
  'INT',
  'NUMBER(5, 2)',
  'DOUBLE PRECISION',
  'TIMESTAMP(3) WITH TIME ZONE',
  'VECTOR(INT, 3)',
  'OBJECT(aB INT NOT NULL, "c d" ARRAY(DATE))',
);
const atom = fc.oneof(
  name,
  string,
  text`${name}.${name}`,
  one('1', '1.50', '2e-3', 'NULL', 'TRUE', "X'0A'", '$1', 't.$2', '$v', ':v', '?', 'd..t.c', 'CURRENT_DATE', 'a(+)'),
  one(
    "DATE '2020-01-01'",
    "INTERVAL '1 day'",
    "INTERVAL '2' DAYS",
    "INTERVAL '1 2:3:4' DAY(2) TO SECOND(3)",
    "INTERVAL '1-2' YEAR TO MONTH",
    "IDENTIFIER('a')",
    'COUNT(*)',
    '{*}',
    '$$a\\b$$',
  ),
);
const direction = one('', 'DESC', 'ASC NULLS FIRST', 'DESC NULLS LAST');
const frame = one('', 'ROWS 2 PRECEDING', 'RANGE BETWEEN UNBOUNDED PRECEDING AND 1 FOLLOWING');
const star = one('*', 't.*', "* ILIKE 'a%'", 'd.s.t.* EXCLUDE (a, b) REPLACE (1 AS c) RENAME d AS e');
const shallow = { maxDepth: 2, depthIdentifier: 'sql' };

export const { expression, query } = fc.letrec<Record<string, string>>((tie) => {
  const expr = tie('expression');
  const wrapped = text`(${expr})`;
  const operand = fc.oneof(atom, wrapped);
  const subquery = text`(${tie('query')})`;
  const alias = maybe(text`AS ${name} ${one('', '(x, y)')}`);
  const select = text`SELECT ${one('', 'DISTINCT', 'TOP 2')} ${list(fc.oneof(star, text`${expr} ${maybe(text`AS ${name}`)}`))}
    ${maybe(text`FROM ${list(tie('table'))}`)} ${maybe(text`WHERE ${expr}`)}
    ${one('', 'START WITH a = 1 CONNECT BY PRIOR a = b')}
    ${one('', 'GROUP BY ALL', 'GROUP BY a, ROLLUP (b, (c, d)) HAVING x', 'GROUP BY GROUPING SETS ((), a) QUALIFY y')}`;
  const side = fc.oneof(shallow, select, subquery);
  const setOperator = one('UNION', 'UNION ALL BY NAME', 'INTERSECT', 'EXCEPT', 'MINUS');
  return {
    expression: fc.oneof(
      shallow,
      atom,
      text`${expr} ${one('+', '-', '*', '/', '%', '||', '=', '!=', '<=', 'AND', 'OR')} ${expr}`,
      text`${wrapped} ${one('-', '*', '<', 'AND', 'OR')} ${wrapped}`,
      text`${one('-', '+', 'NOT')} ${fc.oneof(expr, wrapped)}`,
      text`${expr} IS ${one('', 'NOT')} ${fc.oneof(one('NULL'), text`DISTINCT FROM ${operand}`)}`,
      text`${expr} ${one('', 'NOT')} ${fc.oneof(
        text`BETWEEN ${operand} AND ${operand}`,
        text`IN (${list(expr)})`,
        text`IN ${subquery}`,
        text`${one('LIKE', 'ILIKE', 'LIKE ANY', 'ILIKE ALL')} ${wrapped} ${one('', "ESCAPE '!'")}`,
        text`REGEXP ${operand}`,
      )}`,
      text`${expr} > ${one('ANY', 'ALL')} ${subquery}`,
      text`${wrapped}${fc.oneof(text`::${type}`, text`[${expr}]`, one(':a.b[0]."c d"', " COLLATE 'en'"))}`,
      text`${one('CAST', 'TRY_CAST')}(${expr} AS ${type})`,
      text`CASE ${maybe(expr)} WHEN ${expr} THEN ${expr} ${maybe(text`ELSE ${expr}`)} END`,
      text`${one('f', 's.f', 'LEFT', 'INSERT')}(${one('', 'DISTINCT', 'n =>', '**', 'x ->', '(x INT, y) ->')} ${list(expr)})`,
      text`f(${expr}) ${one('', 'WITHIN GROUP (ORDER BY a)', 'FROM LAST IGNORE NULLS')}
        OVER (${maybe(text`PARTITION BY ${expr}`)} ORDER BY ${expr} ${direction} ${frame})`,
      fc.oneof(text`[${list(expr)}]`, text`{${string}: ${expr}}`, text`(${expr}, ${expr})`),
      fc.oneof(text`POSITION(${operand} IN ${expr})`, text`EXTRACT(year FROM ${expr})`),
      text`${one('', 'EXISTS')} ${subquery}`,
    ),
    table: fc.oneof(
      shallow,
      text`${name} ${one('', 'AT (OFFSET => -1)')} ${alias}`,
      text`${one('', 'LATERAL')} ${subquery} ${alias}`,
      text`${one('(VALUES (1), (2))', 'TABLE(f(1))', 'LATERAL FLATTEN(input => v)', "TABLE('t')", '$1')} ${alias}`,
      text`${tie('table')} ${one('JOIN', 'LEFT OUTER JOIN', 'FULL JOIN')} (${tie('table')})
        ${fc.oneof(one('USING (a, b)'), text`ON ${expr}`)}`,
      text`${tie('table')} ${one('CROSS JOIN u', 'NATURAL RIGHT JOIN u', 'ASOF JOIN u MATCH_CONDITION (a >= b)')}`,
      text`(${tie('table')}) ${one(
        'SAMPLE BLOCK (10) SEED (1)',
        'TABLESAMPLE (2 ROWS)',
        "PIVOT (SUM(a) AS s FOR b IN ('x' AS x, 2) DEFAULT ON NULL (0)) p",
        'PIVOT (SUM(a) FOR b IN (ANY ORDER BY b))',
        'UNPIVOT INCLUDE NULLS (v FOR n IN (a AS x, b))',
        'MATCH_RECOGNIZE (ORDER BY a MEASURES LAST(x.a) AS m PATTERN (^ x+? (y | z){1,2}) DEFINE x AS a > 0)',
      )}`,
    ),
    query: fc.oneof(
      shallow,
      one('SELECT 1'),
      text`${maybe(text`WITH ${name} ${one('', '(a)')} AS ${subquery}`)} ${side} ${maybe(text`ORDER BY ${expr} ${direction}`)}`,
      text`${side} ${setOperator} ${side} ${maybe(text`${setOperator} ${side}`)}
        ${one('', 'ORDER BY ALL DESC', 'LIMIT 1 OFFSET 2', 'OFFSET 1 ROW FETCH NEXT 2 ROWS ONLY')}`,
    ),
  };
});
