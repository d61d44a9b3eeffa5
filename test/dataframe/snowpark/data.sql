create table staff (id int, name varchar, dept varchar, boss int, pay number(10, 2), score float, hired date, info variant);
insert into staff
select n, 'p' || lpad(n * 7 % 41, 2, '0') || ' o''x', decode(n % 5, 0, null, 1, 'ops', 2, 'dev', 3, 'dev', 'hr'), nullif(floor(n / 4), 0),
  iff(n % 9 = 0, null, 1000 + n * 37.25 % 400), case n % 8 when 0 then null when 1 then 'nan'::float else n / 8 end,
  dateadd(day, n * 53, '2019-01-01'::date), object_construct('tags', array_generate_range(0, n % 4), 'level', n % 3)
from (select row_number() over (order by 1) n from table(generator(rowcount => 40)));
create table depts (dept varchar, floor int, city varchar);
insert into depts values ('dev', 1, 'Oslo'), ('ops', 2, 'Lima'), ('law', 3, null), (null, 4, 'Nowhere');
