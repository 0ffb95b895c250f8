-- Names
SELECT ID, Staff.Name, `dept`, pay AS `a b`, 1 one, one + 1 two FROM staff WHERE id = 1
= ID int, Name string, dept int, a b decimal(6,2), one int, two int => 1, 'Ann', 10, <5000.50>, 1, 2
SELECT * EXCEPT (pay, hired), s.id + 1 FROM staff s WHERE s.id < 3
= id int, name string, dept int, score double, (id + 1) int => 1, 'Ann', 10, 4.5, 2 | 2, 'Bob', 10, None, 3
SELECT a FROM (SELECT id, name FROM staff) t (a, b) WHERE b LIKE '_o%'
= a int => 2
SELECT nme FROM staff
= analysis error
SELECT * FROM nowhere
= analysis error
SELECT dept FROM staff, depts
= analysis error
SELECT nofunction(1)
= analysis error
SELECT upper(1, 2)
= analysis error
SELECT 1 +
= syntax error
SELECT * FROM staff WHERE id = = 1
= syntax error
SET least=5;; SELECT id, '${least}' FROM staff WHERE id > ${least}
= id int, 5 string => 6, '5'
SELECT id FROM staff WHERE (dept, pay) NOT IN (SELECT dept, 4000 FROM depts)
= id int => 1 | 5
SELECT 'open
= syntax error
SELECT /* a /* nested */ note */ 1 -- the end
= 1 int => 1

-- Order and limits
SELECT id FROM staff ORDER BY pay, id DESC
= id int => 4 | 6 | 3 | 2 | 1 | 5
SELECT id FROM staff ORDER BY pay DESC, name NULLS LAST
= id int => 5 | 1 | 2 | 3 | 6 | 4
SELECT name AS id FROM staff ORDER BY id DESC NULLS FIRST LIMIT 3 OFFSET 1
= id string => 'ed' | 'Di' | 'Cy'
SELECT d FROM doubles ORDER BY 1 DESC
= d double => nan | inf | 1234567.891 | 2.5 | 0.125 | 1e-05 | 0.0 | -2.5 | None
SELECT s FROM texts ORDER BY s
= s string => None | '' | '  a,b,,c  ' | 'Hello World' | 'Straße İ 日本😀' | "o'neil mc-x_y"
SELECT i FROM mixed ORDER BY ai
= i int => None | 0 | -2 | 7
SELECT i FROM mixed ORDER BY st DESC
= i int => 7 | 0 | -2 | None
SELECT id FROM staff LIMIT 2
= id int => 1 | 2
SELECT id FROM staff LIMIT -1
= analysis error
SELECT count(*) FROM (SELECT * FROM staff ORDER BY pay LIMIT 4) WHERE pay > 0
= count(1) bigint => 3
SELECT dept FROM staff DISTRIBUTE BY dept SORT BY dept
= dept int => 10 | 10 | 10 | 20 | 20 | None

-- Joins
SELECT id, title FROM staff s JOIN depts d ON s.dept = d.dept
= id int, title string => 1, 'Sales' | 2, 'Sales' | 3, 'Ops' | 4, 'Ops' | 6, 'Sales'
SELECT id, title FROM staff s LEFT JOIN depts d ON s.dept = d.dept AND d.title > 'P' AND s.id > 1
= id int, title string => 1, None | 2, 'Sales' | 3, None | 4, None | 5, None | 6, 'Sales'
SELECT id, title FROM staff s RIGHT JOIN depts d ON s.dept <=> d.dept WHERE id IS NULL OR id > 4
= id int, title string => 5, 'None' | 6, 'Sales' | None, 'Legal'
SELECT * FROM (SELECT id, dept FROM staff) FULL JOIN depts USING (dept)
= dept int, id int, title string => 10, 1, 'Sales' | 10, 2, 'Sales' | 10, 6, 'Sales' | 20, 3, 'Ops' | 20, 4, 'Ops' | 30, None, 'Legal' | None, 5, None | None, None, 'None'
SELECT d.dept, s.dept, dept FROM staff s RIGHT JOIN depts d USING (dept)
= dept int, dept int, dept int => 10, 10, 10 | 10, 10, 10 | 10, 10, 10 | 20, 20, 20 | 20, 20, 20 | 30, None, 30 | None, None, None
SELECT dept, id, title FROM staff NATURAL JOIN depts
= dept int, id int, title string => 10, 1, 'Sales' | 10, 2, 'Sales' | 10, 6, 'Sales' | 20, 3, 'Ops' | 20, 4, 'Ops'
SELECT id FROM staff LEFT SEMI JOIN depts USING (dept)
= id int => 1 | 2 | 3 | 4 | 6
SELECT title FROM depts d LEFT ANTI JOIN staff s ON s.dept = d.dept AND s.pay > 4500
= title string => 'Legal' | 'None' | 'Ops'
SELECT count(*) FROM staff CROSS JOIN depts, texts
= count(1) bigint => 144
SELECT a.id, b.id FROM staff a JOIN staff b ON a.pay < b.pay AND a.dept = b.dept
= id int, id int => 2, 1 | 6, 1
SELECT id, title FROM staff s FULL JOIN depts d ON s.id * 10 > d.dept AND length(name) = length(title)
= id int, title string => 1, None | 2, None | 3, None | 4, None | 5, None | 6, None | None, 'Legal' | None, 'None' | None, 'Ops' | None, 'Sales'
SELECT id, s FROM staff JOIN digits ON id = s
= id int, s string => 1, '1' | 4, '+4' | 5, '5.'
SELECT id, title FROM staff s LEFT JOIN depts d ON substr(name, 2, 1) = substr(title, 3, 1) OR s.dept = d.dept + 10
= id int, title string => 1, 'None' | 2, None | 3, 'Sales' | 4, 'Sales' | 5, None | 6, None
SELECT /*+ BROADCAST(d) */ id, coalesce(one, 0) FROM staff LEFT JOIN (SELECT dept, 1 one FROM depts) d USING (dept) WHERE one IS NULL
= id int, coalesce(one, 0) int => 5, 0
SELECT title, top FROM depts d, LATERAL (SELECT max(pay) top FROM staff WHERE dept = d.dept)
= title string, top decimal(6,2) => 'Legal', None | 'None', None | 'Ops', <4000.00> | 'Sales', <5000.50>

-- Subqueries
SELECT id FROM staff WHERE pay > (SELECT avg(pay) FROM staff)
= id int => 1 | 5
SELECT id, (SELECT max(title) FROM depts d WHERE d.dept = s.dept) t, (SELECT count(*) FROM depts d WHERE d.dept > s.dept) FROM staff s
= id int, t string, scalarsubquery(dept) bigint => 1, 'Sales', 2 | 2, 'Sales', 2 | 3, 'Ops', 1 | 4, 'Ops', 1 | 5, None, 0 | 6, 'Sales', 2
SELECT title FROM depts d WHERE EXISTS (SELECT 1 FROM staff WHERE dept = d.dept AND upper(name) < upper(d.title))
= title string => 'Ops' | 'Sales'
SELECT title FROM depts d WHERE NOT EXISTS (SELECT * FROM staff s WHERE s.dept = d.dept)
= title string => 'Legal' | 'None'
SELECT title FROM depts WHERE dept NOT IN (SELECT dept FROM staff)
= title string => 
SELECT title, dept IN (SELECT dept FROM staff WHERE id < 5) x FROM depts
= title string, x boolean => 'Legal', False | 'None', False | 'Ops', True | 'Sales', True
SELECT id FROM staff WHERE (dept, pay) IN (SELECT dept, max(pay) FROM staff GROUP BY dept)
= id int => 1 | 3
SELECT (SELECT id FROM staff)
= error
SELECT dept FROM staff GROUP BY dept HAVING count(*) > (SELECT count(*) / 4 FROM staff)
= dept int => 10 | 20

-- Sets and named queries
SELECT dept FROM staff UNION SELECT dept FROM depts ORDER BY dept DESC
= dept int => 30 | 20 | 10 | None
SELECT dept FROM staff INTERSECT SELECT dept FROM depts
= dept int => 10 | 20 | None
SELECT dept FROM staff EXCEPT ALL SELECT dept FROM depts
= dept int => 10 | 10 | 20
SELECT dept FROM depts MINUS SELECT dept FROM staff UNION ALL (SELECT id FROM staff ORDER BY id LIMIT 1)
= dept int => 1 | 30
SELECT dept FROM staff INTERSECT ALL SELECT 10 FROM depts WHERE dept < 30
= dept int => 10 | 10
SELECT id, name FROM staff UNION SELECT dept FROM depts
= analysis error
WITH a AS (SELECT dept, count(*) n FROM staff GROUP BY 1), b (m) AS (SELECT max(n) FROM a) SELECT * FROM a, b WHERE n = m
= dept int, n bigint, m bigint => 10, 3, 3
WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < 4) SELECT * FROM r
= n int => 1 | 2 | 3 | 4
VALUES (1, 'a'), (2.5, NULL)
= col1 decimal(11,1), col2 string => <1.0>, 'a' | <2.5>, None
SELECT * FROM range(2, 9, 3)
= id bigint => 2 | 5 | 8
TABLE depts
= dept int, title string => 10, 'Sales' | 20, 'Ops' | 30, 'Legal' | None, 'None'

-- Tables
CREATE TABLE t1 (a INT, b STRING, p STRING) USING parquet PARTITIONED BY (p);;
  INSERT INTO t1 VALUES (1, 'x', 'one'), (2, NULL, 'two'), (3, 'z', NULL);; INSERT INTO t1 PARTITION (p = 'one') SELECT 4, 'y';; SELECT * FROM t1
= a int, b string, p string => 1, 'x', 'one' | 2, None, 'two' | 3, 'z', None | 4, 'y', 'one'
SHOW PARTITIONS t1
= partition string => 'p=__HIVE_DEFAULT_PARTITION__' | 'p=one' | 'p=two'
DESCRIBE t1
= col_name string, data_type string, comment string => '# Partition Information', '', '' | '# col_name', 'data_type', 'comment' | 'a', 'int', None | 'b', 'string', None | 'p', 'string', None | 'p', 'string', None
INSERT OVERWRITE t1 PARTITION (p = 'one') VALUES (5, 'w');; INSERT INTO t1 (p, a) VALUES ('two', 6.7);; SELECT * FROM t1
= a int, b string, p string => 2, None, 'two' | 3, 'z', None | 5, 'w', 'one' | 6, None, 'two'
SET spark.sql.sources.partitionOverwriteMode=dynamic;; INSERT OVERWRITE TABLE t1 SELECT 7, 'v', 'two';; SELECT * FROM t1
= a int, b string, p string => 3, 'z', None | 5, 'w', 'one' | 7, 'v', 'two'
INSERT OVERWRITE TABLE t1 SELECT 8, 'u', 'new';; SELECT * FROM t1
= a int, b string, p string => 8, 'u', 'new'
INSERT INTO t1 VALUES ('a', 'b', 'c')
= analysis error
INSERT INTO t1 VALUES (1, 'b')
= analysis error
ALTER TABLE t1 ADD COLUMNS (c DATE);; SELECT * FROM t1
= a int, b string, c date, p string => 8, 'u', None, 'new'
TRUNCATE TABLE t1;; SELECT count(*) FROM t1
= count(1) bigint => 0
CREATE TABLE t1 (a INT) USING parquet
= analysis error
CREATE DATABASE d1;; CREATE TABLE d1.t2 USING parquet AS SELECT * FROM mixed;; SELECT * FROM d1.t2
= b boolean, y tinyint, i int, l bigint, f float, d double, n decimal(5,2), s string, u string, dt date, ts timestamp, bin binary, ai array<int>, sa array<string>, m map<string,int>, st struct<x:int,y:string> => False, -5, -2, -9000000000, -0.10000000149, -1e-07, <-0.05>, ' Ünï, aa ', ' -1.50 ', <1969-12-31>, <1969-12-31 23:59:59.500000>, b'', [None, 7, 7], ['', None], {'a': 2, 'b': None}, (None, 'q') | None, None, None, None, None, None, None, None, None, None, None, None, None, None, None, None | True, 0, 0, 0, 0.0, 12345678.9, <995.50>, '', '2021-01-31 10:00:00', <2021-01-31>, <2021-12-31 00:00:00>, b'0', [], ['banana'], {}, (0, None) | True, 1, 7, 100, 1.5, 2.25, <12.34>, 'banana', '42', <2024-02-29>, <2024-03-10 01:02:03.456000>, b'ab', [3, 1, 2], ['b', 'a'], {'a': 1}, (1, 'p')
CREATE VIEW d1.v AS SELECT i + 1 AS j FROM d1.t2;; SELECT * FROM d1.v
= j int => -1 | 1 | 8 | None
SHOW TABLES IN d1 LIKE 't2|v'
= namespace string, tableName string, isTemporary boolean => 'd1', 't2', False | 'd1', 'v', False
DROP DATABASE d1
= analysis error
DROP DATABASE d1 CASCADE;; DROP TABLE t1;; SHOW DATABASES
= namespace string => 'default'
