-- Athena's dialect. Each case is followed by its rows, as `mastic query --format csv` prints them
-- without quotes, or by "! " and a part of its error. The answers follow Trino's documentation.
SELECT 7 / 2, -7 / 2, 7 % 2, 7.0 / 2, 1e0 / 4, typeof(1), typeof(2147483648), typeof(1.50), typeof(1e0), typeof(ARRAY[1, 2.5])
= 3,-3,1,3.5,0.25,integer,bigint,decimal(3,2),double,array(decimal(11,1))
SELECT 1 / 0
! Division by zero
SELECT CAST('x' AS integer)
! "x"
SELECT 1 + '1'
! cannot take (integer, varchar)
SELECT '1' = 1
! cannot take (varchar, integer)
SELECT TRY_CAST('x' AS integer), try(1 / 0), CAST(2.5 AS integer), CAST(1.5e0 AS bigint), CAST(12 AS varchar) || 'a', CAST(1e0 AS varchar), CAST('1.255' AS decimal(4, 2))
= ,,3,2,12a,1.0E0,1.26
SELECT 'it''s \d', "a b" FROM (SELECT 1 AS "a b")
= it's \d,1
SELECT round(2.5), round(2.345e0, 2), ceil(1.2), floor(-1.2e0), truncate(-1.7e0), mod(-7, 3), abs(-2), power(2, 10), sign(-3), greatest(1, NULL), log(2, 8), width_bucket(3.5, 0, 10, 5)
= 3,2.35,2,-2.0,-1.0,-1,2,1024.0,-1,,3.0,2
SELECT length('añb'), substr('hello', 2, 3), substr('hello', -2), strpos('hello', 'l'), position('z' IN 'a'), replace('aba', 'a'), split_part('a,b', ',', 3), trim(' a\n'), lpad('7', 3, '0'), reverse('ab'), chr(233), codepoint('a')
= 3,ell,lo,3,0,b,,a\n,007,ba,é,97
SELECT split('a.b', '.'), concat_ws('-', 'a', NULL, 'b'), starts_with('ab', 'a'), 'a_' LIKE 'a#_' ESCAPE '#', 'a\b' LIKE 'a\b', format('%s=%03d', 'n', 7), levenshtein_distance('ab', 'b'), trim(BOTH 'x' FROM 'xax')
= [a, b],a-b,true,true,true,n=007,1,a
SELECT regexp_like('a1', '\d'), regexp_extract('a12', '\d+'), regexp_extract('a', '\d'), regexp_replace('a1b2', '(\d)', '<$1>'), regexp_extract_all('a1b2', '\d'), regexp_split('a1b', '\d')
= true,12,,a<1>b<2>,[1, 2],[a, b]
SELECT to_hex(md5(to_utf8('a'))), to_base64(to_utf8('ab')), from_utf8(from_base64('YWI=')), url_extract_host('http://h.example:81/p?q=1'), url_extract_parameter('http://h/p?q=a%20b', 'q'), from_base('ff', 16)
= 0CC175B9C0F1B6A831C399E269772661,YWI=,ab,h.example,a b,255
SELECT DATE '2024-01-31' + INTERVAL '1' MONTH, date_add('day', -1, DATE '2024-03-01'), date_diff('day', DATE '2024-01-01', DATE '2024-03-01'), date_trunc('month', DATE '2024-02-09'), day_of_week(DATE '2024-01-07'), week(DATE '2021-01-01'), last_day_of_month(DATE '2023-02-03')
= 2024-02-29,2024-02-29,60,2024-02-01,7,53,2023-02-28
SELECT TIMESTAMP '2024-01-02 03:04:05.678', date_format(TIMESTAMP '2024-01-02 15:04:05', '%Y/%m/%d %h:%i %p'), date_parse('02.01.24', '%d.%m.%y'), format_datetime(DATE '2024-01-02', 'YYYY-MM-dd'), from_unixtime(86400), to_unixtime(TIMESTAMP '1970-01-01 00:01:00'), date('2024-01-02')
= 2024-01-02 03:04:05.678,2024/01/02 03:04 PM,2024-01-02 00:00:00.000,2024-01-02,1970-01-02 00:00:00.000,60.0,2024-01-02
SELECT from_iso8601_timestamp('2024-01-02T03:04:05Z') AT TIME ZONE 'Asia/Tokyo', hour(TIMESTAMP '2024-07-01 12:00:00 UTC' AT TIME ZONE 'Europe/Paris'), to_iso8601(DATE '2024-01-02'), extract(DOY FROM DATE '2024-02-01')
= 2024-01-02 12:04:05.000 Asia/Tokyo,14,2024-01-02,32
SELECT date_parse('x', '%Y')
! does not match the pattern
SELECT a[1], element_at(a, -1), element_at(a, 9), cardinality(a), contains(a, 2), array_join(a, '+'), array_sort(a), slice(a, 2, 1), a || 9, array_max(a), sequence(1, 3) FROM (SELECT ARRAY[3, 1, 2] a)
= 3,2,,3,true,3+1+2,[1, 2, 3],[1],[3, 1, 2, 9],3,[1, 2, 3]
SELECT ARRAY[1][2]
! outside the array
SELECT transform(a, x -> x * 2), filter(a, x -> x > 1), reduce(a, 0, (s, x) -> s + x, s -> s * 10), any_match(a, x -> x = 2), zip_with(a, a, (x, y) -> x - y) FROM (SELECT ARRAY[1, 2] a)
= [2, 4],[2],30,true,[0, 0]
SELECT m, m['a'], element_at(m, 'z'), map_keys(m), map_filter(m, (k, v) -> v > 1), r, r.y, r[1] FROM (SELECT MAP(ARRAY['a', 'b'], ARRAY[1, 2]) m, CAST(ROW(1, 'p') AS ROW(x bigint, y varchar)) r)
= {a=1, b=2},1,,[a, b],{b=2},{x=1, y=p},p,1
SELECT json_extract(j, '$.a'), json_extract_scalar(j, '$.a[1].b'), json_array_length(json_extract(j, '$.a')), json_format(CAST(ARRAY['x'] AS json)), CAST(json_parse('{"k": 1}') AS map(varchar, integer)), CAST(JSON '[1, null]' AS array(bigint)) FROM (SELECT '{"a": [1, {"b": "c"}]}' j)
= [1,{"b":"c"}],c,2,["x"],{k=1},[1, null]
SELECT id, v, n FROM (VALUES (1, ARRAY['a', 'b']), (2, ARRAY[])) t (id, list) CROSS JOIN UNNEST(list) WITH ORDINALITY u (v, n)
= 1,a,1 | 1,b,2
SELECT id, k, v FROM (VALUES (1, MAP(ARRAY['a'], ARRAY[7])), (2, NULL)) t (id, m) LEFT JOIN UNNEST(m) u (k, v) ON true
= 1,a,7 | 2,,
SELECT * FROM UNNEST(ARRAY[1, 2], ARRAY['a']) t (x, y)
= 1,a | 2,
SELECT item.p, q FROM (SELECT ARRAY[CAST(ROW(1, 2) AS ROW(p int, q int))] items), UNNEST(items) a (item), UNNEST(items) b (p, q)
= 1,2
SELECT x FROM (VALUES 1, NULL, 2) t (x) ORDER BY x DESC
= 2 | 1 | 
SELECT x FROM (VALUES 3, 1, NULL, 2) t (x) ORDER BY x OFFSET 1 FETCH FIRST 2 ROWS ONLY
= 2 | 3
SELECT k, count(*), sum(v), avg(v), array_agg(v ORDER BY v DESC), max_by(v, -v), count_if(v > 1), approx_distinct(v), map_agg(v, k), bool_or(v = 2) FROM (VALUES ('a', 1), ('a', 2), ('b', NULL)) t (k, v) GROUP BY 1 ORDER BY 1
= a,2,3,1.5,[2, 1],1,1,2,{1=a, 2=a},true | b,1,,,[null],,0,0,,
SELECT avg(v), sum(v), approx_percentile(n, 0.5), histogram(n), listagg(CAST(n AS varchar), '/') WITHIN GROUP (ORDER BY n DESC), arbitrary(7) FROM (VALUES (1.00, 1), (2.00, 1), (2.00, 3)) t (v, n)
= 1.67,5.00,1,{1=2, 3=1},3/1/1,7
SELECT a, b, grouping(a, b), sum(v) FROM (VALUES (1, 1, 5), (1, 2, 6)) t (a, b, v) GROUP BY ROLLUP (a, b) ORDER BY 3, 2
= 1,1,0,5 | 1,2,0,6 | 1,,1,11 | ,,3,11
SELECT x, row_number() OVER (ORDER BY x DESC), lag(x) OVER (ORDER BY x), sum(x) OVER (ORDER BY x ROWS 1 PRECEDING), first_value(x) OVER () FROM (VALUES 1, 2, 4) t (x) ORDER BY x
= 1,3,,1,1 | 2,2,1,3,1 | 4,1,2,6,1
WITH t (x) AS (VALUES 1, 2, 3) SELECT x FROM t WHERE x > ALL (SELECT 1) AND x = ANY (VALUES 2, 9) AND x IS DISTINCT FROM NULL
= 2
SELECT if(false, 1), coalesce(NULL, 2), nullif(1, 1), CASE 2 WHEN 2 THEN 'two' END, 1 IN (SELECT CAST(NULL AS int))
= ,2,,two,
SELECT a, FROM t
! line 1:11
SELECT x,
  upper(y)
  FROM (SELECT 1 x) t
! line 2:9
SELECT initcap('a')
! The function initcap does not exist or is not supported
MERGE INTO t USING u ON true
! MERGE needs a lake format
