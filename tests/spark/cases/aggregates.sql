staff: count(*), count(pay), count(DISTINCT pay), count(dept, pay), count(DISTINCT dept, pay), count_if(pay > 4000), approx_count_distinct(dept)
= count(1) bigint, count(pay) bigint, count(DISTINCT pay) bigint, count(dept, pay) bigint, count(DISTINCT dept, pay) bigint, count_if((pay > 4000)) bigint, approx_count_distinct(dept) bigint => 6, 5, 3, 4, 3, 2, 2
staff: sum(id), sum(pay), sum(score), sum(DISTINCT pay), avg(id), avg(pay), mean(score), avg(DISTINCT dept), sum(string(id)), try_sum(id), try_avg(pay)
= sum(id) bigint, sum(pay) decimal(16,2), sum(score) double, sum(DISTINCT pay) decimal(16,2), avg(id) double, avg(pay) decimal(10,6), mean(score) double, avg(DISTINCT dept) double, sum(id) double, try_sum(id) bigint, try_avg(pay) decimal(10,6) => 21, <24000.75>, 14.0, <16000.75>, 3.5, <4800.150000>, 2.8, 15.0, 21.0, 21, <4800.150000>
staff: min(name), max(name), min(hired), max(pay), min_by(name, score), max_by(name, pay), max(array(dept, id)), min(struct(pay, id))
= min(name) string, max(name) string, min(hired) date, max(pay) decimal(6,2), min_by(name, score) string, max_by(name, pay) string, max(array(dept, id)) array<int>, min(struct(pay, id)) struct<pay:decimal(6,2),id:int> => 'Ann', 'ed', <2019-12-31>, <7000.25>, 'ed', 'ed', [20, 4], (None, 4)
mixed: sum(y), sum(f), avg(f), sum(n), max(b), min(bin), max(ts), sum(NULL), bool_and(b), bool_or(b), every(b), any(b), bit_and(i), bit_or(l), bit_xor(y)
= sum(y) bigint, sum(f) double, avg(f) double, sum(n) decimal(15,2), max(b) boolean, min(bin) binary, max(ts) timestamp, sum(NULL) double, bool_and(b) boolean, bool_or(b) boolean, every(b) boolean, any(b) boolean, bit_and(i) int, bit_or(l) bigint, bit_xor(y) tinyint => -4, 1.39999999851, 0.46666666617, <1007.79>, True, b'', <2024-03-10 01:02:03.456000>, None, False, True, False, True, 0, -8999999900, -6
doubles: sum(d), avg(d), min(d), max(d), stddev(d), count(DISTINCT d)
= sum(d) double, avg(d) double, min(d) double, max(d) double, stddev(d) double, count(DISTINCT d) bigint => nan, nan, -2.5, nan, nan, 8
SELECT count(*), sum(id), avg(pay), max(name), collect_list(id), stddev(id), first(id), percentile(id, 0.5) FROM staff WHERE false
= count(1) bigint, sum(id) bigint, avg(pay) decimal(10,6), max(name) string, collect_list(id) array<int>, stddev(id) double, first(id) int, percentile(id, 0.5, 1) double => 0, None, None, None, [], None, None, None
SELECT dept, count(*) FROM staff WHERE false GROUP BY dept
= dept int, count(1) bigint => 
SELECT sum(x) FROM VALUES (9223372036854775807), (1) t(x)
= sum(x) bigint => -9223372036854775808
! ARITHMETIC_OVERFLOW
SELECT sum(x), avg(x) FROM VALUES (99999999999999999999999999999999999999), (99999999999999999999999999999999999999) t(x)
= sum(x) decimal(38,0), avg(x) decimal(38,4) => None, None
! out of range
SELECT dept, first(score), last(name), first(pay, true), last(name) IGNORE NULLS, any_value(id), collect_list(pay), sort_array(collect_set(pay)), array_agg(id) FROM staff GROUP BY dept
= dept int, first(score) double, last(name) string, first(pay) decimal(6,2), last(name) string, any_value(id) int, collect_list(pay) array<decimal(6,2)>, sort_array(collect_set(pay), true) array<decimal(6,2)>, collect_list(id) array<int> => 10, 4.5, None, <5000.50>, 'Bob', 1, [<5000.50>, <4000.00>, <4000.00>], [<4000.00>, <5000.50>], [1, 2, 6] | 20, 3.0, 'Di', <4000.00>, 'Di', 3, [<4000.00>], [<4000.00>], [3, 4] | None, 1.5, 'ed', <7000.25>, 'ed', 5, [<7000.25>], [<7000.25>], [5]
SELECT dept, stddev(score), stddev_pop(pay), variance(id), var_pop(id), skewness(id), kurtosis(id), corr(id, score), covar_pop(id, pay), covar_samp(id, score) FROM staff GROUP BY dept
= dept int, stddev(score) double, stddev_pop(pay) double, variance(id) double, var_pop(id) double, skewness(id) double, kurtosis(id) double, corr(id, score) double, covar_pop(id, pay) double, covar_samp(id, score) double => 10, 1.76776695297, 471.640223051, 7.0, 4.66666666667, 0.595170064139, -1.5, -1.0, -667.0, -6.25 | 20, 0.0, 0.0, 0.5, 0.25, 0.0, -2.0, None, 0.0, 0.0 | None, None, 0.0, None, 0.0, None, None, None, 0.0, None
staff: regr_count(id, score), regr_slope(id, score), regr_intercept(id, score), regr_r2(id, score), regr_avgx(id, score), regr_sxx(id, score), regr_sxy(id, score)
= regr_count(id, score) bigint, regr_slope(id, score) double, regr_intercept(id, score) double, regr_r2(id, score) double, regr_avgx(id, score) double, regr_sxx(id, score) double, regr_sxy(id, score) double => 5, -1.54716981132, 8.1320754717, 0.857215706272, 2.8, 5.3, -8.2
staff: median(id), median(pay), percentile(score, array(0.1, 0.9)), percentile_approx(id, 0.5), approx_percentile(pay, array(0, 0.75, 1)), mode(pay), percentile_approx(hired, 0.5)
= median(id) double, median(pay) double, percentile(score, array(0.1, 0.9), 1) array<double>, percentile_approx(id, 0.5, 10000) int, approx_percentile(pay, array(0, 0.75, 1), 10000) array<decimal(6,2)>, mode(pay) decimal(6,2), percentile_approx(hired, 0.5, 10000) date => 3.5, 4000.0, [1.7, 3.9], 3, [<4000.00>, <5000.50>, <7000.25>], <4000.00>, <2021-06-01>
staff: percentile_cont(0.25) WITHIN GROUP (ORDER BY id) a, percentile_disc(0.25) WITHIN GROUP (ORDER BY id DESC) b, listagg(name, ',') WITHIN GROUP (ORDER BY name DESC) c, string_agg(name) d
= a double, b double, c string, d string => 2.25, 5.0, 'ed,Di,Cy,Bob,Ann', 'AnnBobCyDied'
staff: sum(pay) FILTER (WHERE dept = 10), count(*) FILTER (WHERE id > 9), sum(hired - DATE'2020-01-01')
= sum(pay) FILTER (WHERE (dept = 10)) decimal(16,2), count(1) FILTER (WHERE (id > 9)) bigint, sum((hired - DATE '2020-01-01')) interval day => <13000.50>, 0, <2204 days, 0:00:00>

-- Grouping
SELECT dept, sum(pay) / count(*) AS each FROM staff GROUP BY dept HAVING count(*) > 1 ORDER BY each DESC
= dept int, each decimal(37,23) => 10, <4333.50000000000000000000000> | 20, <2000.00000000000000000000000>
SELECT upper(name) IS NULL, year(hired) AS y, count(1) FROM staff GROUP BY 1, y
= (upper(name) IS NULL) boolean, y int, count(1) bigint => False, 2019, 1 | False, 2020, 1 | False, 2021, 2 | False, None, 1 | True, 2023, 1
SELECT dept + 1, max(id) FROM staff GROUP BY ALL
= (dept + 1) int, max(id) int => 11, 6 | 21, 4 | None, 5
SELECT dept, sum(id) AS id FROM staff GROUP BY dept HAVING sum(id) > 5 ORDER BY id
= dept int, id bigint => 20, 7 | 10, 9
SELECT dept, pay, count(*), grouping(dept), grouping_id() FROM staff GROUP BY ROLLUP (dept, pay)
= dept int, pay decimal(6,2), count(1) bigint, grouping(dept) tinyint, grouping_id() bigint => 10, <4000.00>, 2, 0, 0 | 10, <5000.50>, 1, 0, 0 | 10, None, 3, 0, 1 | 20, <4000.00>, 1, 0, 0 | 20, None, 1, 0, 0 | 20, None, 2, 0, 1 | None, <7000.25>, 1, 0, 0 | None, None, 1, 0, 1 | None, None, 6, 1, 3
SELECT dept, score > 2, sum(id) FROM staff GROUP BY CUBE (dept, score > 2) HAVING grouping(dept) = 0
= dept int, (score > 2) boolean, sum(id) bigint => 10, False, 6 | 10, None, 2 | 10, None, 9 | 10, True, 1 | 20, None, 7 | 20, True, 7 | None, False, 5 | None, None, 5
SELECT dept, pay, min(id) FROM staff GROUP BY GROUPING SETS ((dept), (pay), ())
= dept int, pay decimal(6,2), min(id) int => 10, None, 1 | 20, None, 3 | None, <4000.00>, 2 | None, <5000.50>, 1 | None, <7000.25>, 5 | None, None, 1 | None, None, 4 | None, None, 5
SELECT dept, count(*) FROM staff GROUP BY dept WITH ROLLUP
= dept int, count(1) bigint => 10, 3 | 20, 2 | None, 1 | None, 6
SELECT ai, st, count(*) FROM mixed GROUP BY ai, st
= ai array<int>, st struct<x:int,y:string>, count(1) bigint => None, None, 1 | [3, 1, 2], (1, 'p'), 1 | [None, 7, 7], (None, 'q'), 1 | [], (0, None), 1
SELECT d * 0, count(*) FROM doubles GROUP BY 1
= (d * 0) double, count(1) bigint => 0.0, 6 | None, 1 | nan, 2
SELECT DISTINCT dept, pay FROM staff ORDER BY pay DESC, dept
= dept int, pay decimal(6,2) => None, <7000.25> | 10, <5000.50> | 10, <4000.00> | 20, <4000.00> | 20, None
SELECT name, count(*) FROM staff GROUP BY dept
= analysis error
SELECT sum(count(*)) FROM staff
= analysis error
SELECT * FROM staff WHERE sum(id) > 1
= analysis error
SELECT * FROM (SELECT dept, pay, id > 2 AS late FROM staff) PIVOT (sum(pay) FOR dept IN (10 AS ten, 20, 30))
= late boolean, ten decimal(16,2), 20 decimal(16,2), 30 decimal(16,2) => False, <9000.50>, None, None | True, <4000.00>, <4000.00>, None
SELECT * FROM (SELECT name, id, dept FROM staff) UNPIVOT (v FOR k IN (id, dept))
= name string, k string, v int => 'Ann', 'dept', 10 | 'Ann', 'id', 1 | 'Bob', 'dept', 10 | 'Bob', 'id', 2 | 'Cy', 'dept', 20 | 'Cy', 'id', 3 | 'Di', 'dept', 20 | 'Di', 'id', 4 | 'ed', 'id', 5 | None, 'dept', 10 | None, 'id', 6

-- Windows
staff: id, row_number() OVER (PARTITION BY dept ORDER BY pay DESC, id), rank() OVER (ORDER BY pay), dense_rank() OVER (ORDER BY pay NULLS LAST)
= id int, row_number() OVER (PARTITION BY dept ORDER BY pay DESC NULLS LAST, id ASC NULLS FIRST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) int, RANK() OVER (ORDER BY pay ASC NULLS FIRST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) int, DENSE_RANK() OVER (ORDER BY pay ASC NULLS LAST ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) int => 1, 1, 5, 2 | 2, 2, 2, 1 | 3, 1, 2, 1 | 4, 2, 1, 4 | 5, 1, 6, 3 | 6, 3, 2, 1
SELECT id, percent_rank() OVER w a, cume_dist() OVER w b, ntile(4) OVER w c, nth_value(name, 2) OVER w d FROM staff WINDOW w AS (ORDER BY id)
= id int, a double, b double, c int, d string => 1, 0.0, 0.166666666667, 1, None | 2, 0.2, 0.333333333333, 1, 'Bob' | 3, 0.4, 0.5, 2, 'Bob' | 4, 0.6, 0.666666666667, 2, 'Bob' | 5, 0.8, 0.833333333333, 3, 'Bob' | 6, 1.0, 1.0, 4, 'Bob'
staff: id, lag(pay) OVER (ORDER BY id), lead(name, 2, '-') OVER (PARTITION BY dept ORDER BY id), lag(score) IGNORE NULLS OVER (ORDER BY id) a, lag(id, -1) OVER (ORDER BY id) b
= id int, lag(pay, 1, NULL) OVER (ORDER BY id ASC NULLS FIRST ROWS BETWEEN -1 FOLLOWING AND -1 FOLLOWING) decimal(6,2), lead(name, 2, -) OVER (PARTITION BY dept ORDER BY id ASC NULLS FIRST ROWS BETWEEN 2 FOLLOWING AND 2 FOLLOWING) string, a double, b int => 1, None, None, None, 2 | 2, <5000.50>, '-', 4.5, 3 | 3, <4000.00>, '-', 4.5, 4 | 4, <4000.00>, '-', 3.0, 5 | 5, None, '-', 3.0, 6 | 6, <7000.25>, '-', 1.5, None
staff: id, sum(pay) OVER (PARTITION BY dept), sum(id) OVER (ORDER BY pay), count(*) OVER (), avg(pay) OVER (ORDER BY id ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING)
= id int, sum(pay) OVER (PARTITION BY dept ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) decimal(16,2), sum(id) OVER (ORDER BY pay ASC NULLS FIRST RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) bigint, count(1) OVER (ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING) bigint, avg(pay) OVER (ORDER BY id ASC NULLS FIRST ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING) decimal(10,6) => 1, <13000.50>, 16, 6, <4500.250000> | 2, <13000.50>, 15, 6, <4333.500000> | 3, <4000.00>, 15, 6, <4000.000000> | 4, <4000.00>, 4, 6, <5500.125000> | 5, <7000.25>, 21, 6, <5500.125000> | 6, <13000.50>, 15, 6, <5500.125000>
staff: id, max(id) OVER (ORDER BY pay RANGE BETWEEN 1000 PRECEDING AND CURRENT ROW) a, count(*) OVER (ORDER BY hired RANGE BETWEEN INTERVAL 2 DAYS PRECEDING AND CURRENT ROW) b, sum(id) OVER (ORDER BY id DESC RANGE 1 PRECEDING) c
= id int, a int, b bigint, c bigint => 1, 1, 1, 3 | 2, 6, 1, 5 | 3, 6, 2, 7 | 4, 4, 1, 9 | 5, 5, 1, 11 | 6, 6, 1, 6
staff: id, last(score, true) OVER (ORDER BY id) a, first(name) OVER (PARTITION BY dept ORDER BY id DESC) b, collect_list(pay) OVER (PARTITION BY dept ORDER BY id) c, last_value(id) OVER (PARTITION BY dept) d
= id int, a double, b string, c array<decimal(6,2)>, d int => 1, 4.5, None, [<5000.50>], 6 | 2, 4.5, None, [<5000.50>, <4000.00>], 6 | 3, 3.0, 'Di', [<4000.00>], 4 | 4, 3.0, 'Di', [<4000.00>], 4 | 5, 1.5, 'ed', [<7000.25>], 5 | 6, 2.0, None, [<5000.50>, <4000.00>, <4000.00>], 6
staff: id, stddev(id) OVER (PARTITION BY dept) a, percentile_approx(id, 0.5) OVER (PARTITION BY dept) b, size(collect_set(pay) OVER ()) c, min(hired) OVER (ORDER BY id ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING) d
= id int, a double, b int, c int, d date => 1, 2.64575131106, 2, 3, <2019-12-31> | 2, 2.64575131106, 2, 3, <2019-12-31> | 3, 0.707106781187, 3, 3, <2019-12-31> | 4, 0.707106781187, 3, 3, <2019-12-31> | 5, None, 5, 3, <2023-03-01> | 6, 2.64575131106, 2, 3, None
SELECT dept, sum(pay) / sum(sum(pay)) OVER () AS share, rank() OVER (ORDER BY count(*) DESC) r FROM staff GROUP BY dept
= dept int, share decimal(38,22), r int => 10, <0.5416705727946001687447>, 1 | 20, <0.1666614584960886638959>, 2 | None, <0.2916679687093111673594>, 3
SELECT id FROM (SELECT *, row_number() OVER (PARTITION BY dept ORDER BY hired DESC) n FROM staff) WHERE n = 1
= id int => 3 | 5 | 6
SELECT id, n FROM (SELECT *, row_number() OVER (PARTITION BY dept ORDER BY pay NULLS LAST, name DESC) n FROM staff) WHERE n <= 2
= id int, n int => 2, 1 | 3, 1 | 4, 2 | 5, 1 | 6, 2
staff: row_number() OVER ()
= analysis error
staff: rank()
= analysis error
SELECT stddev(d), variance(d * 0 + 1e200), covar_pop(d, d) FROM VALUES (1e300), (2e0) t(d)
= stddev(d) double, variance(((d * 0) + 1.0E200)) double, covar_pop(d, d) double => nan, nan, nan
mixed: regr_r2(cos(expm1(d)), 1e3), regr_r2(1e3, d), regr_r2(i, d)
= regr_r2(COS(EXPM1(d)), 1000.0) double, regr_r2(1000.0, d) double, regr_r2(i, d) double => None, 1.0, 0.0932834902845
