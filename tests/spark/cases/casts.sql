-- From text
digits: s, CAST(s AS INT), CAST(s AS TINYINT) AS y, CAST(s AS BIGINT) AS l
= s string, s int, y tinyint, l bigint => ' 12 ', 12, 12, 12 | '', None, None, None | '+4', 4, 4, 4 | '-3.7', -3, -3, -3 | '-inf', None, None, None | '.5', 0, 0, 0 | '0x1F', None, None, None | '1', 1, 1, 1 | '1,000', None, None, None | '1d', None, None, None | '1e3', None, None, None | '5.', 5, 5, 5 | 'NaN', None, None, None | 'abc', None, None, None | 'n', None, None, None | 'true', None, None, None | None, None, None, None
digits: s, CAST(s AS DOUBLE), CAST(s AS FLOAT) AS f
= s string, s double, f float => ' 12 ', 12.0, 12.0 | '', None, None | '+4', 4.0, 4.0 | '-3.7', -3.7, -3.70000004768 | '-inf', -inf, -inf | '.5', 0.5, 0.5 | '0x1F', None, None | '1', 1.0, 1.0 | '1,000', None, None | '1d', 1.0, 1.0 | '1e3', 1000.0, 1000.0 | '5.', 5.0, 5.0 | 'NaN', nan, nan | 'abc', None, None | 'n', None, None | 'true', None, None | None, None, None
digits: s, CAST(s AS DECIMAL(5, 1)), CAST(s AS DECIMAL(2, 0)) AS narrow, CAST(s AS DECIMAL)
= s string, s decimal(5,1), narrow decimal(2,0), s decimal(10,0) => ' 12 ', <12.0>, <12>, <12> | '', None, None, None | '+4', <4.0>, <4>, <4> | '-3.7', <-3.7>, <-4>, <-4> | '-inf', None, None, None | '.5', <0.5>, <1>, <1> | '0x1F', None, None, None | '1', <1.0>, <1>, <1> | '1,000', None, None, None | '1d', None, None, None | '1e3', <1000.0>, None, <1000> | '5.', <5.0>, <5>, <5> | 'NaN', None, None, None | 'abc', None, None, None | 'n', None, None, None | 'true', None, None, None | None, None, None, None
digits: s, CAST(s AS BOOLEAN), TRY_CAST(s AS INT) AS tried
= s string, s boolean, tried int => ' 12 ', None, 12 | '', None, None | '+4', None, 4 | '-3.7', None, None | '-inf', None, None | '.5', None, None | '0x1F', None, None | '1', True, 1 | '1,000', None, None | '1d', None, None | '1e3', None, None | '5.', None, None | 'NaN', None, None | 'abc', None, None | 'n', False, None | 'true', True, None | None, None, None
stamps: s, CAST(s AS DATE)
= s string, s date => ' 2024-03-10 x', <2024-03-10> | '0001-01-02', <0001-01-02> | '03/10/2024', None | '2023-02-29', None | '2024', <2024-01-01> | '2024-02-29', <2024-02-29> | '2024-03-10 02:30:00', <2024-03-10> | '2024-03-10 02:30:00+05:30', <2024-03-10> | '2024-03-10 24:00:00', <2024-03-10> | '2024-03-10 2:3', <2024-03-10> | '2024-03-10T02:30:00.123456789Z', <2024-03-10> | '2024-07', <2024-07-01> | '2024-1-5', <2024-01-05> | '20240310', None | None, None
stamps: s, CAST(CAST(s AS TIMESTAMP) AS STRING)
= s string, CAST(CAST(s AS TIMESTAMP) AS STRING) string => ' 2024-03-10 x', None | '0001-01-02', '0001-01-02 00:00:00' | '03/10/2024', None | '2023-02-29', None | '2024', '2024-01-01 00:00:00' | '2024-02-29', '2024-02-29 00:00:00' | '2024-03-10 02:30:00', '2024-03-10 02:30:00' | '2024-03-10 02:30:00+05:30', '2024-03-09 21:00:00' | '2024-03-10 24:00:00', None | '2024-03-10 2:3', '2024-03-10 02:03:00' | '2024-03-10T02:30:00.123456789Z', '2024-03-10 02:30:00.123456' | '2024-07', '2024-07-01 00:00:00' | '2024-1-5', '2024-01-05 00:00:00' | '20240310', None | None, None
stamps: s, CAST(CAST(s AS TIMESTAMP_NTZ) AS STRING)
= s string, CAST(CAST(s AS TIMESTAMP_NTZ) AS STRING) string => ' 2024-03-10 x', None | '0001-01-02', '0001-01-02 00:00:00' | '03/10/2024', None | '2023-02-29', None | '2024', '2024-01-01 00:00:00' | '2024-02-29', '2024-02-29 00:00:00' | '2024-03-10 02:30:00', '2024-03-10 02:30:00' | '2024-03-10 02:30:00+05:30', '2024-03-10 02:30:00' | '2024-03-10 24:00:00', None | '2024-03-10 2:3', '2024-03-10 02:03:00' | '2024-03-10T02:30:00.123456789Z', '2024-03-10 02:30:00.123456' | '2024-07', '2024-07-01 00:00:00' | '2024-1-5', '2024-01-05 00:00:00' | '20240310', None | None, None
SELECT CAST('300' AS TINYINT), CAST('99999999999' AS INT), CAST('1e400' AS DOUBLE), CAST('\t7\n' AS INT)
= CAST(300 AS TINYINT) tinyint, CAST(99999999999 AS INT) int, CAST(1e400 AS DOUBLE) double, CAST(\t7\n AS INT) int => None, None, inf, 7
SELECT CAST('1-2' AS INTERVAL YEAR TO MONTH)::string, CAST('3 04:05' AS INTERVAL DAY TO MINUTE)
= CAST(CAST(1-2 AS INTERVAL YEAR TO MONTH) AS STRING) string, CAST(3 04:05 AS INTERVAL DAY TO MINUTE) interval day to minute => "INTERVAL '1-2' YEAR TO MONTH", <3 days, 4:05:00>
SELECT CAST('abcdef' AS VARCHAR(3)), CAST('a' AS CHAR(3))
= CAST(abcdef AS STRING) string, CAST(a AS STRING) string => 'abcdef', 'a'

-- To text
mixed: string(b), string(y), string(l), string(f), string(d), string(n), string(dt), string(ts), string(bin)
= b string, y string, l string, f string, d string, n string, dt string, ts string, bin string => 'false', '-5', '-9000000000', '-0.1', '-1.0E-7', '-0.05', '1969-12-31', '1969-12-31 23:59:59.5', '' | 'true', '0', '0', '0.0', '1.23456789E7', '995.50', '2021-01-31', '2021-12-31 00:00:00', '0' | 'true', '1', '100', '1.5', '2.25', '12.34', '2024-02-29', '2024-03-10 01:02:03.456', 'ab' | None, None, None, None, None, None, None, None, None
mixed: CAST(ai AS STRING), CAST(sa AS STRING), CAST(m AS STRING), CAST(st AS STRING)
= ai string, sa string, m string, st string => '[3, 1, 2]', '[b, a]', '{a -> 1}', '{1, p}' | '[]', '[banana]', '{}', '{0, null}' | '[null, 7, 7]', '[, null]', '{b -> null, a -> 2}', '{null, q}' | None, None, None, None
doubles: CAST(d AS STRING), CAST(CAST(d AS FLOAT) AS STRING)
= d string, CAST(CAST(d AS FLOAT) AS STRING) string => '-2.5', '-2.5' | '0.0', '0.0' | '0.125', '0.125' | '1.0E-5', '1.0E-5' | '1234567.891', '1234567.9' | '2.5', '2.5' | 'Infinity', 'Infinity' | 'NaN', 'NaN' | None, None
SELECT string(1e7D), string(9999999D), string(0.001D), string(0.0009D), string(-0D), string(1e21D), string(0.1D + 0.2D)
= 1.0E7 string, 9999999.0 string, 0.001 string, 9.0E-4 string, -0.0 string, 1.0E21 string, (0.1 + 0.2) string => '1.0E7', '9999999.0', '0.001', '9.0E-4', '-0.0', '1.0E21', '0.30000000000000004'
SELECT string(0.00000001), string(CAST(0 AS DECIMAL(20, 10))), string(1e2BD), string(100.00)
= 1E-8 string, CAST(0 AS DECIMAL(20,10)) string, 100 string, 100.00 string => '1E-8', '0E-10', '100', '100.00'
SELECT string(INTERVAL 1 YEAR 2 MONTHS), string(INTERVAL -90 MINUTE), string(INTERVAL '1 02:03:04.5' DAY TO SECOND)
= INTERVAL '1-2' YEAR TO MONTH string, INTERVAL '-90' MINUTE string, INTERVAL '1 02:03:04.5' DAY TO SECOND string => "INTERVAL '1-2' YEAR TO MONTH", "INTERVAL '-90' MINUTE", "INTERVAL '1 02:03:04.5' DAY TO SECOND"

-- Among numbers and times
mixed: CAST(d AS INT), CAST(f AS BIGINT), CAST(n AS INT), CAST(b AS INT), CAST(d AS BOOLEAN), CAST(n AS BOOLEAN)
= d int, f bigint, n int, b int, d boolean, n boolean => 0, 0, 0, 0, True, True | 12345678, 0, 995, 1, True, True | 2, 1, 12, 1, True, True | None, None, None, None, None, None
mixed: CAST(d AS DECIMAL(10, 1)), CAST(f AS DECIMAL(20, 10)), CAST(n AS DECIMAL(3, 1)), CAST(l AS DECIMAL(5, 0)), CAST(b AS DECIMAL(2, 1))
= d decimal(10,1), f decimal(20,10), n decimal(3,1), l decimal(5,0), b decimal(2,1) => <0.0>, <-0.1000000015>, <-0.1>, None, <0.0> | <12345678.9>, <0E-10>, None, <0>, <1.0> | <2.3>, <1.5000000000>, <12.3>, <100>, <1.0> | None, None, None, None, None
doubles: CAST(d AS DECIMAL(12, 2))
= d decimal(12,2) => <-2.50> | <0.00> | <0.00> | <0.13> | <1234567.89> | <2.50> | None | None | None
mixed: CAST(ts AS BIGINT), CAST(ts AS DOUBLE), CAST(ts AS DATE), CAST(dt AS TIMESTAMP), CAST(dt AS INT), CAST(ts AS DECIMAL(20, 3))
= ts bigint, ts double, ts date, dt timestamp, dt int, ts decimal(20,3) => -1, -0.5, <1969-12-31>, <1969-12-31 00:00:00>, None, <-0.500> | 1640908800, 1640908800.0, <2021-12-31>, <2021-01-31 00:00:00>, None, <1640908800.000> | 1710032523, 1710032523.46, <2024-03-10>, <2024-02-29 00:00:00>, None, <1710032523.456> | None, None, None, None, None, None
mixed: CAST(i AS TIMESTAMP), CAST(d AS TIMESTAMP), CAST(n AS TIMESTAMP), CAST(i AS BINARY), CAST(s AS BINARY)
= i timestamp, d timestamp, n timestamp, i binary, s binary => <1969-12-31 23:59:58>, <1970-01-01 00:00:00>, <1969-12-31 23:59:59.950000>, b'\xff\xff\xff\xfe', b' \xc3\x9cn\xc3\xaf, aa ' | <1970-01-01 00:00:00>, <1970-05-23 21:21:18.900000>, <1970-01-01 00:16:35.500000>, b'\x00\x00\x00\x00', b'' | <1970-01-01 00:00:07>, <1970-01-01 00:00:02.250000>, <1970-01-01 00:00:12.340000>, b'\x00\x00\x00\x07', b'banana' | None, None, None, None, None
mixed: CAST(ai AS ARRAY<STRING>), CAST(m AS MAP<STRING, DOUBLE>), CAST(st AS STRUCT<p: STRING, q: INT>)
= ai array<string>, m map<string,double>, st struct<p:string,q:int> => None, None, None | ['3', '1', '2'], {'a': 1.0}, ('1', None) | [None, '7', '7'], {'a': 2.0, 'b': None}, (None, None) | [], {}, ('0', None)
mixed: CAST(l AS INT)
= l int => -410065408 | 0 | 100 | None
! ARITHMETIC_OVERFLOW
mixed: TRY_CAST(l AS INT), TRY_CAST(d AS TINYINT)
= l int, d tinyint => 0, None | 100, 2 | None, 0 | None, None
mixed: CAST(ai AS INT)
= analysis error
mixed: CAST(dt AS BINARY)
= analysis error

-- Literals
SELECT 1, 2147483648, -2147483648, 9223372036854775808, 1.0, .5, 1e2, 1Y, 1S, 1L, 1F, 1D, 1.50BD, NULL, true
= 1 int, 2147483648 bigint, -2147483648 int, 9223372036854775808 decimal(19,0), 1.0 decimal(2,1), 0.5 decimal(1,1), 100.0 double, 1 tinyint, 1 smallint, 1 bigint, 1.0 float, 1.0 double, 1.50 decimal(3,2), NULL void, true boolean => 1, 2147483648, -2147483648, <9223372036854775808>, <1.0>, <0.5>, 100.0, 1, 1, 1, 1.0, 1.0, <1.50>, None, True
SELECT 'a''b', "q", 'x\ty\u00e9\\', r'\d', 'a' 'b', X'1F'
= a'b string, q string, x\tyé\\ string, \\d string, ab string, X'1F' binary => "a'b", 'q', 'x\tyé\\', '\\d', 'ab', b'\x1f'
SELECT DATE'2024-1-2', TIMESTAMP'2024-01-02 03:04:05.6+01:00', TIMESTAMP_NTZ'2024-01-02', INTERVAL 2 HOURS, INTERVAL '3' DAY, INTERVAL '1 day 2 hours'
= DATE '2024-01-02' date, TIMESTAMP '2024-01-02 02:04:05.6' timestamp, TIMESTAMP_NTZ '2024-01-02 00:00:00' timestamp_ntz, INTERVAL '02' HOUR interval hour, INTERVAL '3' DAY interval day, INTERVAL '1 02' DAY TO HOUR interval day to hour => <2024-01-02>, <2024-01-02 02:04:05.600000>, <2024-01-02 00:00:00>, <2:00:00>, <3 days, 0:00:00>, <1 day, 2:00:00>
SELECT DATE'2024-13-01'
= syntax error

-- Without being asked
mixed: i + l, y + y, i + f, l + d, i + n, n + d, u + 1, u * n, i + NULL
= (i + l) bigint, (y + y) tinyint, (i + f) float, (l + d) double, (i + n) decimal(13,2), (n + d) double, (u + 1) double, (u * n) double, (i + NULL) int => -9000000002, -10, -2.09999990463, -9000000000.0, <-2.05>, -0.0500001, -0.5, 0.075, None | 0, 0, 0.0, 12345678.9, <995.50>, 12346674.4, None, None, None | 107, 2, 8.5, 102.25, <19.34>, 14.59, 43.0, 518.28, None | None, None, None, None, None, None, None, None, None
mixed: i = u, u = 42, u < 100, n = '12.34', d > '2', b = 'true', b = 1 AS one, dt > '2022', ts >= '2021-12-31', dt = ts
= (i = u) boolean, (u = 42) boolean, (u < 100) boolean, (n = 12.34) boolean, (d > 2) boolean, (b = true) boolean, one boolean, (dt > 2022) boolean, (ts >= 2021-12-31) boolean, (dt = ts) boolean => False, False, True, False, False, False, False, False, False, False | False, True, True, True, True, True, True, True, True, False | None, None, None, False, True, True, True, False, True, False | None, None, None, None, None, None, None, None, None, None
mixed: coalesce(i, s), coalesce(i, n), coalesce(dt, ts), coalesce(f, l), coalesce(dt, s), if(b, y, d), if(b, ai, array(1.5))
= coalesce(i, s) string, coalesce(i, n) decimal(12,2), coalesce(dt, ts) timestamp, coalesce(f, l) float, coalesce(dt, s) string, (IF(b, y, d)) double, (IF(b, ai, array(1.5))) array<decimal(11,1)> => '-2', <-2.00>, <1969-12-31 00:00:00>, -0.10000000149, '1969-12-31', -1e-07, [<1.5>] | '0', <0.00>, <2021-01-31 00:00:00>, 0.0, '2021-01-31', 0.0, [] | '7', <7.00>, <2024-02-29 00:00:00>, 1.5, '2024-02-29', 1.0, [<3.0>, <1.0>, <2.0>] | None, None, None, None, None, None, [<1.5>]
mixed: i IN (7, '0'), u IN (42, 1), dt IN ('2024-02-29'), i IN (1, NULL), i NOT IN (1, 2, 3, 4, 7), n IN (12.340, 1)
= (i IN (7, 0)) boolean, (u IN (42, 1)) boolean, (dt IN (2024-02-29)) boolean, (i IN (1, NULL)) boolean, (NOT (i IN (1, 2, 3, 4, 7))) boolean, (n IN (12.340, 1)) boolean => False, False, False, None, True, False | None, None, None, None, None, None | True, False, False, None, True, False | True, True, True, None, False, True
mixed: coalesce(b, i)
= analysis error
mixed: b + 1
= analysis error
mixed: ai + 1
= analysis error
mixed: concat(i, n, dt, b), length(l), upper(d), substr(ts, 1, 4), year(u), sqrt(u), abs(u)
= concat(i, n, dt, b) string, length(l) int, upper(d) string, substr(ts, 1, 4) string, year(u) int, SQRT(u) double, abs(u) double => '-2-0.051969-12-31false', 11, '-1.0E-7', '1969', None, nan, 1.5 | '0995.502021-01-31true', 1, '1.23456789E7', '2021', 2021, None, None | '712.342024-02-29true', 3, '2.25', '2024', None, 6.48074069841, 42.0 | None, None, None, None, None, None, None
SELECT 1 UNION ALL SELECT 'a' UNION ALL SELECT NULL
= 1 string => '1' | 'a' | None
SELECT 1 a, DATE'2024-01-01' b UNION ALL SELECT 2.5, TIMESTAMP'2024-01-01 01:00:00'
= a decimal(11,1), b timestamp => <1.0>, <2024-01-01 00:00:00> | <2.5>, <2024-01-01 01:00:00>
