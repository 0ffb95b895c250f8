CREATE TEMP VIEW mixed AS SELECT * FROM VALUES
  (true, 1Y, 7, 100L, 1.5F, 2.25D, 12.34BD, 'banana', '42', DATE'2024-02-29', TIMESTAMP'2024-03-10 01:02:03.456', X'6162', array(3, 1, 2), array('b', 'a'), map('a', 1), named_struct('x', 1, 'y', 'p')),
  (false, -5Y, -2, -9000000000L, -0.1F, -1e-7D, -0.05BD, ' Ünï, aa ', ' -1.50 ', DATE'1969-12-31', TIMESTAMP'1969-12-31 23:59:59.5', X'', array(NULL, 7, 7), array('', NULL), map('b', NULL, 'a', 2), named_struct('x', NULL, 'y', 'q')),
  (true, 0Y, 0, 0L, 0F, 12345678.9D, 995.50BD, '', '2021-01-31 10:00:00', DATE'2021-01-31', TIMESTAMP'2021-12-31 00:00:00', X'30', array(), array('banana'), map(), named_struct('x', 0, 'y', NULL)),
  (NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL)
  AS t(b, y, i, l, f, d, n, s, u, dt, ts, bin, ai, sa, m, st);
CREATE TEMP VIEW texts AS SELECT * FROM VALUES
  ('Hello World'), ('  a,b,,c  '), ('Straße İ 日本😀'), ('o''neil mc-x_y'), (''), (NULL) AS t(s);
CREATE TEMP VIEW digits AS SELECT * FROM VALUES
  ('1'), (' 12 '), ('-3.7'), ('+4'), ('1e3'), ('.5'), ('5.'), ('1,000'), ('0x1F'), ('1d'), ('NaN'), ('-inf'), ('true'), ('n'), (''), ('abc'), (NULL) AS t(s);
CREATE TEMP VIEW stamps AS SELECT * FROM VALUES
  ('2024-02-29'), ('2023-02-29'), ('2024-1-5'), ('2024'), ('2024-07'), ('2024-03-10 02:30:00'), ('2024-03-10T02:30:00.123456789Z'),
  ('2024-03-10 02:30:00+05:30'), ('2024-03-10 2:3'), (' 2024-03-10 x'), ('03/10/2024'), ('20240310'), ('0001-01-02'), ('2024-03-10 24:00:00'), (NULL) AS t(s);
CREATE TEMP VIEW doubles AS SELECT * FROM VALUES
  (2.5D), (-2.5D), (0.125D), (1234567.891D), (1e-5D), (0D), (double('NaN')), (double('Infinity')), (NULL) AS t(d);
CREATE TEMP VIEW staff AS SELECT * FROM VALUES
  (1, 'Ann', 10, 5000.50BD, 4.5D, DATE'2020-01-15'), (2, 'Bob', 10, 4000.00BD, NULL, DATE'2021-06-01'),
  (3, 'Cy', 20, 4000.00BD, 3.0D, DATE'2021-06-03'), (4, 'Di', 20, NULL, 3.0D, NULL),
  (5, 'ed', NULL, 7000.25BD, 1.5D, DATE'2019-12-31'), (6, NULL, 10, 4000.00BD, 2.0D, DATE'2023-03-01')
  AS t(id, name, dept, pay, score, hired);
CREATE TEMP VIEW depts AS SELECT * FROM VALUES (10, 'Sales'), (20, 'Ops'), (30, 'Legal'), (NULL, 'None') AS t(dept, title);
CREATE TEMP VIEW docs AS SELECT * FROM VALUES
  ('{"a": 1, "b": {"c": [1, 2.50, "x"]}, "t": "2024-01-02T03:04:05Z"}'), ('{"a": "1", "b": null}'), ('{''a'': 2}'),
  ('[{"a": 3}, {"a": 4}]'), ('{"a": 1.5, "A": 9}'), ('{"a": 5'), ('7'), (''), (NULL) AS t(s);
