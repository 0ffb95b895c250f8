-- Arrays
mixed: ai[0], ai[5], ai[-1], element_at(ai, -1), try_element_at(ai, 9), get(ai, 1), size(ai), cardinality(m), array_size(ai), slice(ai, 2, 5), slice(ai, -1, 1)
= ai[0] int, ai[5] int, ai[-1] int, element_at(ai, -1) int, try_element_at(ai, 9) int, get(ai, 1) int, size(ai) int, cardinality(m) int, array_size(ai) int, slice(ai, 2, 5) array<int>, slice(ai, -1, 1) array<int> => 3, None, None, 2, None, 1, 3, 1, 3, [1, 2], [2] | None, None, None, 7, None, 7, 3, 2, 3, [7, 7], [7] | None, None, None, None, None, None, -1, -1, None, None, None | None, None, None, None, None, None, 0, 0, 0, [], []
mixed: element_at(ai, 0)
= error
mixed: array(i, l), array(), array(s, i), array_repeat(s, 2), sequence(1, i), sequence(5, 1, -2), concat(ai, ai), flatten(array(ai, array(9))), reverse(ai)
= array(i, l) array<bigint>, array() array<void>, array(s, i) array<string>, array_repeat(s, 2) array<string>, sequence(1, i) array<int>, sequence(5, 1, -2) array<int>, concat(ai, ai) array<int>, flatten(array(ai, array(9))) array<int>, reverse(ai) array<int> => [-2, -9000000000], [], [' Ünï, aa ', '-2'], [' Ünï, aa ', ' Ünï, aa '], [1, 0, -1, -2], [5, 3, 1], [None, 7, 7, None, 7, 7], [None, 7, 7, 9], [7, 7, None] | [0, 0], [], ['', '0'], ['', ''], [1, 0], [5, 3, 1], [], [9], [] | [7, 100], [], ['banana', '7'], ['banana', 'banana'], [1, 2, 3, 4, 5, 6, 7], [5, 3, 1], [3, 1, 2, 3, 1, 2], [3, 1, 2, 9], [2, 1, 3] | [None, None], [], [None, None], [None, None], None, [5, 3, 1], None, None, None
mixed: sort_array(ai), sort_array(ai, false), array_sort(sa), array_distinct(ai), array_min(ai), array_max(sa), array_compact(ai)
= sort_array(ai, true) array<int>, sort_array(ai, false) array<int>, array_sort(sa, lambdafunction((IF(((namedlambdavariable() IS NULL) AND (namedlambdavariable() IS NULL)), 0, (IF((namedlambdavariable() IS NULL), 1, (IF((namedlambdavariable() IS NULL), -1, (IF((namedlambdavariable() < namedlambdavariable()), -1, (IF((namedlambdavariable() > namedlambdavariable()), 1, 0)))))))))), namedlambdavariable(), namedlambdavariable())) array<string>, array_distinct(ai) array<int>, array_min(ai) int, array_max(sa) string, array_compact(ai) array<int> => None, None, None, None, None, None, None | [1, 2, 3], [3, 2, 1], ['a', 'b'], [3, 1, 2], 1, 'b', [3, 1, 2] | [None, 7, 7], [7, 7, None], ['', None], [None, 7], 7, '', [7, 7] | [], [], ['banana'], [], None, 'banana', []
mixed: array_contains(ai, 7), array_contains(ai, 1), array_position(sa, 'a'), array_remove(ai, 7), array_join(sa, '-'), array_join(sa, '-', '?')
= array_contains(ai, 7) boolean, array_contains(ai, 1) boolean, array_position(sa, a) bigint, array_remove(ai, 7) array<int>, array_join(sa, -) string, array_join(sa, -, ?) string => False, False, 0, [], 'banana', 'banana' | False, True, 2, [3, 1, 2], 'b-a', 'b-a' | None, None, None, None, None, None | True, None, 0, [None], '', '-?'
mixed: array_union(ai, array(1, NULL)), array_intersect(ai, array(7, NULL, 1)), array_except(ai, array(1)), arrays_overlap(ai, array(1)), arrays_zip(ai, sa)
= array_union(ai, array(1, NULL)) array<int>, array_intersect(ai, array(7, NULL, 1)) array<int>, array_except(ai, array(1)) array<int>, arrays_overlap(ai, array(1)) boolean, arrays_zip(ai, sa) array<struct<ai:int,sa:string>> => None, None, None, None, None | [1, None], [], [], False, [(None, 'banana')] | [3, 1, 2, None], [1], [3, 2], True, [(3, 'b'), (1, 'a'), (2, None)] | [None, 7, 1], [None, 7], [None, 7], None, [(None, ''), (7, None), (7, None)]
mixed: array_append(ai, i), array_prepend(ai, 0), array_insert(ai, 2, 9), array_insert(ai, 6, 9), array_insert(ai, -1, 9), array_insert(ai, -6, 9)
= array_append(ai, i) array<int>, array_prepend(ai, 0) array<int>, array_insert(ai, 2, 9) array<int>, array_insert(ai, 6, 9) array<int>, array_insert(ai, -1, 9) array<int>, array_insert(ai, -6, 9) array<int> => None, None, None, None, None, None | [0], [0], [None, 9], [None, None, None, None, None, 9], [9], [9, None, None, None, None, None] | [3, 1, 2, 7], [0, 3, 1, 2], [3, 9, 1, 2], [3, 1, 2, None, None, 9], [3, 1, 2, 9], [9, None, None, 3, 1, 2] | [None, 7, 7, -2], [0, None, 7, 7], [None, 9, 7, 7], [None, 7, 7, None, None, 9], [None, 7, 7, 9], [9, None, None, None, 7, 7]

-- Lambdas
mixed: transform(ai, x -> x + i) a, transform(ai, (x, k) -> k) b, filter(ai, x -> x > 1) c, exists(ai, x -> x = 1) d, forall(ai, x -> x > 0) e
= a array<int>, b array<int>, c array<int>, d boolean, e boolean => None, None, None, None, None | [10, 8, 9], [0, 1, 2], [3, 2], True, True | [None, 5, 5], [0, 1, 2], [7, 7], None, None | [], [], [], False, True
mixed: aggregate(ai, 0, (t, x) -> t + nvl(x, 0)) a, reduce(sa, '', (t, x) -> concat(t, x), t -> upper(t)) b, zip_with(ai, sa, (x, z) -> concat(z, x)) c
= a int, b string, c array<string> => 0, 'BANANA', [None] | 14, None, [None, None, None] | 6, 'BA', ['b3', 'a1', None] | None, None, None
mixed: transform(ai, x -> transform(ai, z -> x * z)) a, array_sort(array_compact(ai), (x, z) -> z - x) b, filter(ai, (x, k) -> k > 0)
= a array<array<int>>, b array<int>, filter(ai, lambdafunction((namedlambdavariable() > 0), namedlambdavariable(), namedlambdavariable())) array<int> => None, None, None | [[9, 3, 6], [3, 1, 2], [6, 2, 4]], [3, 2, 1], [1, 2] | [[None, None, None], [None, 49, 49], [None, 49, 49]], [7, 7], [7, 7] | [], [], []
mixed: transform_keys(m, (k, v) -> upper(k)) a, transform_values(m, (k, v) -> v + i) b, map_filter(m, (k, v) -> v > 1) c, map_zip_with(m, map('c', 5), (k, p, q) -> nvl(p, q)) d
= a map<string,int>, b map<string,int>, c map<string,int>, d map<string,int> => None, None, None, None | {'A': 1}, {'a': 8}, {}, {'a': 1, 'c': 5} | {'A': 2, 'B': None}, {'a': 0, 'b': None}, {'a': 2}, {'a': 2, 'b': None, 'c': 5} | {}, {}, {}, {'c': 5}

-- Maps and structs
mixed: m['a'], m.a, element_at(m, 'z'), map_keys(m), map_values(m), map_entries(m), map_contains_key(m, 'b'), map_concat(m, map('z', 0))
= m[a] int, a int, element_at(m, z) int, map_keys(m) array<string>, map_values(m) array<int>, map_entries(m) array<struct<key:string,value:int>>, map_contains_key(m, b) boolean, map_concat(m, map(z, 0)) map<string,int> => 1, 1, None, ['a'], [1], [('a', 1)], False, {'a': 1, 'z': 0} | 2, 2, None, ['b', 'a'], [None, 2], [('b', None), ('a', 2)], True, {'a': 2, 'b': None, 'z': 0} | None, None, None, None, None, None, None, None | None, None, None, [], [], [], False, {'z': 0}
mixed: map(1, s, 2, i), map_from_arrays(array('k'), array(n)), map_from_entries(array(struct('k', i))), map()
= map(1, s, 2, i) map<int,string>, map_from_arrays(array(k), array(n)) map<string,decimal(5,2)>, map_from_entries(array(struct(k, i))) map<string,int>, map() map<void,void> => {1: ' Ünï, aa ', 2: '-2'}, {'k': <-0.05>}, {'k': -2}, {} | {1: '', 2: '0'}, {'k': <995.50>}, {'k': 0}, {} | {1: 'banana', 2: '7'}, {'k': <12.34>}, {'k': 7}, {} | {1: None, 2: None}, {'k': None}, {'k': None}, {}
SELECT map('a', 1, 'a', 2)
= error
SELECT map(NULL, 1)
= error
SET spark.sql.mapKeyDedupPolicy=LAST_WIN;; SELECT map('a', 1, 'a', 2)
= map(a, 1, a, 2) map<string,int> => {'a': 2}
mixed: st.x, st['y'], mixed.st.X, struct(i, s AS t, 1), named_struct('k', st).k.y, array(st, st).x, (i, y)
= x int, st.y string, X int, struct(i, s AS t, 1) struct<i:int,t:string,col3:int>, named_struct(k, st).k.y string, array(st, st).x array<int>, named_struct(i, i, y, y) struct<i:int,y:tinyint> => 0, None, 0, (0, '', 1), None, [0, 0], (0, 0) | 1, 'p', 1, (7, 'banana', 1), 'p', [1, 1], (7, 1) | None, 'q', None, (-2, ' Ünï, aa ', 1), 'q', [None, None], (-2, -5) | None, None, None, (None, None, 1), None, [None, None], (None, None)
mixed: st.*, struct(st.*)
= x int, y string, struct(st.x AS x, st.y AS y) struct<x:int,y:string> => 0, None, (0, None) | 1, 'p', (1, 'p') | None, 'q', (None, 'q') | None, None, (None, None)
mixed: st.z
= analysis error

-- Generators
mixed: i, explode(ai)
= i int, col int => -2, 7 | -2, 7 | -2, None | 7, 1 | 7, 2 | 7, 3
mixed: i, explode_outer(m)
= i int, key string, value int => -2, 'a', 2 | -2, 'b', None | 0, None, None | 7, 'a', 1 | None, None, None
mixed: posexplode(sa) AS (p, v)
= p int, v string => 0, '' | 0, 'b' | 0, 'banana' | 1, 'a' | 1, None
mixed: i, posexplode_outer(ai)
= i int, pos int, col int => -2, 0, None | -2, 1, 7 | -2, 2, 7 | 0, None, None | 7, 0, 3 | 7, 1, 1 | 7, 2, 2 | None, None, None
mixed: inline(array(st, st))
= x int, y string => 0, None | 0, None | 1, 'p' | 1, 'p' | None, 'q' | None, 'q' | None, None | None, None
mixed: stack(2, 'i', i, 'y')
= col0 string, col1 int => 'i', -2 | 'i', 0 | 'i', 7 | 'i', None | 'y', None | 'y', None | 'y', None | 'y', None
mixed: explode(ai) a, explode(sa) b
= a int, b string => 1, 'a' | 1, 'b' | 2, 'a' | 2, 'b' | 3, 'a' | 3, 'b' | 7, '' | 7, '' | 7, None | 7, None | None, '' | None, None
SELECT i, v, k FROM mixed LATERAL VIEW explode(ai) a AS v LATERAL VIEW OUTER explode(m) z AS k, w
= i int, v int, k string => -2, 7, 'a' | -2, 7, 'a' | -2, 7, 'b' | -2, 7, 'b' | -2, None, 'a' | -2, None, 'b' | 7, 1, 'a' | 7, 2, 'a' | 7, 3, 'a'
SELECT * FROM explode(array(1, 2))
= col int => 1 | 2
SELECT sum(v), dept FROM (SELECT dept, collect_list(id) ids FROM staff GROUP BY dept) LATERAL VIEW explode(ids) AS v GROUP BY dept
= sum(v) bigint, dept int => 5, None | 7, 20 | 9, 10
mixed: explode(ai) + 1
= analysis error

-- JSON and CSV
docs: get_json_object(s, '$.a'), get_json_object(s, '$.b'), get_json_object(s, '$.b.c[2]'), get_json_object(s, '$[*].a'), get_json_object(s, "$['b'].c[*]"), get_json_object(s, 'a')
= get_json_object(s, $.a) string, get_json_object(s, $.b) string, get_json_object(s, $.b.c[2]) string, get_json_object(s, $[*].a) string, get_json_object(s, $['b'].c[*]) string, get_json_object(s, a) string => '1', '{"c":[1,2.5,"x"]}', 'x', None, '[1,2.5,"x"]', None | '1', None, None, None, None, None | '1.5', None, None, None, None, None | '2', None, None, None, None, None | None, None, None, '[3,4]', None, None | None, None, None, None, None, None | None, None, None, None, None, None | None, None, None, None, None, None | None, None, None, None, None, None
docs: json_tuple(s, 'a', 'b'), json_array_length(s), json_object_keys(s)
= c0 string, c1 string, json_array_length(s) int, json_object_keys(s) array<string> => '1', '{"c":[1,2.5,"x"]}', None, ['a', 'b', 't'] | '1', None, None, ['a', 'b'] | '1.5', None, None, ['a', 'A'] | '2', None, None, ['a'] | None, None, 2, None | None, None, None, None | None, None, None, None | None, None, None, None | None, None, None, None
docs: from_json(s, 'a INT, b STRUCT<c: ARRAY<STRING>>, t TIMESTAMP')
= from_json(s) struct<a:int,b:struct<c:array<string>>,t:timestamp> => (1, (['1', '2.5', 'x']), <2024-01-02 03:04:05>) | (2, None, None) | (None, None, None) | (None, None, None) | (None, None, None) | (None, None, None) | (None, None, None) | None | None
docs: from_json(s, 'ARRAY<STRUCT<a: DOUBLE>>'), from_json(s, 'MAP<STRING, STRING>') AS m
= from_json(s) array<struct<a:double>>, m map<string,string> => None, None | None, None | None, None | None, None | [(1.0)], {'a': '1', 'b': '{"c":[1,2.5,"x"]}', 't': '2024-01-02T03:04:05Z'} | [(1.5)], {'A': '9', 'a': '1.5'} | [(2.0)], {'a': '2'} | [(3.0), (4.0)], None | [(None)], {'a': '1', 'b': None}
docs: from_json(s, 'a DECIMAL(3, 1), b STRING, _corrupt_record STRING')
= from_json(s) struct<a:decimal(3,1),b:string,_corrupt_record:string> => (<1.0>, '{"c":[1,2.5,"x"]}', None) | (<1.0>, None, None) | (<1.5>, None, None) | (<2.0>, None, None) | (None, None, '7') | (None, None, '[{"a": 3}, {"a": 4}]') | (None, None, '{"a": 5') | None | None
docs: from_json(s, 'a INT', map('mode', 'FAILFAST'))
= error
SELECT from_json('{"d": "01/02/2024", "n": 5}', 'd DATE, n TIMESTAMP', map('dateFormat', 'dd/MM/yyyy')), from_json('{a: 1}', 'a INT', map('allowUnquotedFieldNames', 'true')) b
= from_json({"d": "01/02/2024", "n": 5}) struct<d:date,n:timestamp>, b struct<a:int> => (<2024-02-01>, <1970-01-01 00:00:05>), (1)
mixed: to_json(struct(*))
= to_json(struct(b, y, i, l, f, d, n, s, u, dt, ts, bin, ai, sa, m, st)) string => '{"b":false,"y":-5,"i":-2,"l":-9000000000,"f":-0.1,"d":-1.0E-7,"n":-0.05,"s":" Ünï, aa ","u":" -1.50 ","dt":"1969-12-31","ts":"1969-12-31T23:59:59.500Z","bin":"","ai":[null,7,7],"sa":["",null],"m":{"b":null,"a":2},"st":{"y":"q"}}' | '{"b":true,"y":0,"i":0,"l":0,"f":0.0,"d":1.23456789E7,"n":995.50,"s":"","u":"2021-01-31 10:00:00","dt":"2021-01-31","ts":"2021-12-31T00:00:00.000Z","bin":"MA==","ai":[],"sa":["banana"],"m":{},"st":{"x":0}}' | '{"b":true,"y":1,"i":7,"l":100,"f":1.5,"d":2.25,"n":12.34,"s":"banana","u":"42","dt":"2024-02-29","ts":"2024-03-10T01:02:03.456Z","bin":"YWI=","ai":[3,1,2],"sa":["b","a"],"m":{"a":1},"st":{"x":1,"y":"p"}}' | '{}'
mixed: to_json(ai), to_json(m), to_json(struct(i, ts), map('ignoreNullFields', 'false', 'timestampFormat', 'yyyy')), to_json(map(1, 'a"\n'))
= to_json(ai) string, to_json(m) string, to_json(struct(i, ts)) string, to_json(map(1, a"\n)) string => '[3,1,2]', '{"a":1}', '{"i":7,"ts":"2024"}', '{"1":"a\\"\\n"}' | '[]', '{}', '{"i":0,"ts":"2021"}', '{"1":"a\\"\\n"}' | '[null,7,7]', '{"b":null,"a":2}', '{"i":-2,"ts":"1969"}', '{"1":"a\\"\\n"}' | None, None, '{"i":null,"ts":null}', '{"1":"a\\"\\n"}'
SELECT schema_of_json('{"b": [1, 2.5], "a": {"x": null}, "c": 99999999999999999999, "d e": []}') a, schema_of_csv('1,a,2.5,2024-01-01,true') b
= a string, b string => 'STRUCT<a: STRUCT<x: STRING>, b: ARRAY<DOUBLE>, c: DECIMAL(20,0), `d e`: ARRAY<STRING>>', 'STRUCT<_c0: INT, _c1: STRING, _c2: DOUBLE, _c3: DATE, _c4: BOOLEAN>'
texts: from_csv(s, 'a STRING, b STRING, c INT'), to_csv(struct(s, 1, NULL))
= from_csv(s) struct<a:string,b:string,c:int>, to_csv(struct(s, 1, NULL)) string => ("o'neil mc-x_y", None, None), "o'neil mc-x_y,1," | ('  a', 'b', None), '"a,b,,c",1,' | ('Hello World', None, None), 'Hello World,1,' | ('Straße İ 日本😀', None, None), 'Straße İ 日本😀,1,' | (None, None, None), '"",1,' | None, ',1,'
