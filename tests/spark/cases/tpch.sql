-- The 22 questions of the TPC-H benchmark, on small tables of its shape. Each SELECT is valid in
-- both dialects; test_query.py runs them in Athena's.
CREATE TABLE region USING parquet AS SELECT int(id) r_regionkey, elt(int(id) + 1, 'AFRICA', 'AMERICA', 'ASIA', 'EUROPE', 'MIDDLE EAST') r_name FROM range(5);;
  CREATE TABLE nation USING parquet AS SELECT * FROM VALUES (0, 'KENYA', 0), (1, 'BRAZIL', 1), (2, 'CANADA', 1), (3, 'INDIA', 2), (4, 'JAPAN', 2),
    (5, 'FRANCE', 3), (6, 'GERMANY', 3), (7, 'SAUDI ARABIA', 4) t(n_nationkey, n_name, n_regionkey);;
  CREATE TABLE supplier USING parquet AS SELECT id s_suppkey, format_string('Supplier#%09d', id) s_name, left(md5(string(id)), 9) s_address,
    int(pmod(hash(id, 1), 8)) s_nationkey, string(id * 7919) s_phone, CAST(pmod(hash(id, 2), 1099999) / 100 - 999.99 AS DECIMAL(12, 2)) s_acctbal,
    if(id % 17 = 0, 'a Customer with Complaints', 'no remarks') s_comment FROM range(100);;
  CREATE TABLE part USING parquet AS SELECT id p_partkey,
    concat_ws(' ', elt(pmod(hash(id, 1), 5) + 1, 'forest', 'green', 'ivory', 'navy', 'plum'), elt(pmod(hash(id, 2), 4) + 1, 'green', 'rose', 'tan', 'sky')) p_name,
    'Manufacturer#' || id % 5 p_mfgr, 'Brand#' || elt(pmod(hash(id, 3), 4) + 1, '12', '23', '34', '45') p_brand,
    concat_ws(' ', elt(pmod(hash(id, 4), 3) + 1, 'ECONOMY', 'MEDIUM', 'PROMO'), elt(pmod(hash(id, 5), 2) + 1, 'ANODIZED', 'POLISHED'), elt(pmod(hash(id, 6), 2) + 1, 'BRASS', 'STEEL')) p_type,
    pmod(hash(id, 7), 25) + 1 p_size, concat_ws(' ', elt(pmod(hash(id, 8), 3) + 1, 'SM', 'MED', 'LG'), elt(pmod(hash(id, 9), 3) + 1, 'BOX', 'PKG', 'JAR')) p_container FROM range(1000);;
  CREATE TABLE partsupp USING parquet AS SELECT id div 4 ps_partkey, (id div 4 + id % 4 * 25) % 100 ps_suppkey, pmod(hash(id, 1), 200) + 1 ps_availqty,
    CAST(pmod(hash(id, 2), 99900) / 100 + 1 AS DECIMAL(12, 2)) ps_supplycost FROM range(4000);;
  CREATE TABLE customer USING parquet AS SELECT id c_custkey, format_string('Customer#%09d', id) c_name, left(md5(string(-id)), 9) c_address,
    int(pmod(hash(id, 3), 8)) c_nationkey, (10 + id % 25) || '-' || id c_phone, CAST(pmod(hash(id, 4), 1099999) / 100 - 999.99 AS DECIMAL(12, 2)) c_acctbal,
    elt(pmod(hash(id, 5), 3) + 1, 'BUILDING', 'HOUSEHOLD', 'MACHINERY') c_mktsegment, 'none' c_comment FROM range(900);;
  CREATE TABLE orders USING parquet AS SELECT id o_orderkey, bigint(pmod(hash(id, 1), 300) * 3 + id % 2) o_custkey, if(id % 7 < 3, 'F', 'O') o_orderstatus,
    CAST(pmod(hash(id, 2), 50000000) / 100 AS DECIMAL(12, 2)) o_totalprice, DATE'1992-01-01' + pmod(hash(id, 3), 2400) o_orderdate,
    elt(pmod(hash(id, 4), 4) + 1, '1-URGENT', '2-HIGH', '3-MEDIUM', '5-LOW') o_orderpriority, 0 o_shippriority,
    if(id % 11 = 0, 'some special and late requests', 'special care') o_comment FROM range(9000);;
  CREATE TABLE lineitem USING parquet AS SELECT o_orderkey l_orderkey, part l_partkey, (part + pmod(hash(id, 2), 4) * 25) % 100 l_suppkey,
    CAST(units AS DECIMAL(12, 2)) l_quantity, CAST(units * (900.01 + part) AS DECIMAL(12, 2)) l_extendedprice,
    CAST(pmod(hash(id, 4), 11) / 100 AS DECIMAL(12, 2)) l_discount, CAST(pmod(hash(id, 5), 9) / 100 AS DECIMAL(12, 2)) l_tax,
    if(shipped > '1995-06-17', 'N', if(id % 3 = 0, 'R', 'A')) l_returnflag, if(shipped > '1995-06-01', 'O', 'F') l_linestatus, shipped l_shipdate,
    o_orderdate + (30 + pmod(hash(id, 7), 60)) l_commitdate, shipped + (1 + pmod(hash(id, 8), 30)) l_receiptdate,
    if(id % 5 < 2, 'DELIVER IN PERSON', 'NONE') l_shipinstruct, elt(pmod(hash(id, 9), 4) + 1, 'AIR', 'MAIL', 'SHIP', 'RAIL') l_shipmode
    FROM (SELECT *, o_orderkey * 8 + line id, bigint(pmod(hash(id, 1), 1000)) part, pmod(hash(id, 3), 50) + 1 units, o_orderdate + (1 + pmod(hash(id, 6), 120)) shipped
      FROM orders LATERAL VIEW explode(sequence(0, pmod(hash(o_orderkey, 5), 7))) AS line);;
  SELECT count(*) FROM lineitem
= count(1) bigint => 36021

-- 1. Pricing summary
SELECT l_returnflag, l_linestatus, sum(l_quantity) units, sum(l_extendedprice) base, sum(l_extendedprice * (1 - l_discount)) discounted,
  sum(l_extendedprice * (1 - l_discount) * (1 + l_tax)) charged, avg(l_quantity) mean_units, avg(l_extendedprice) mean_price, avg(l_discount) mean_discount, count(*) n
  FROM lineitem WHERE l_shipdate <= DATE '1998-12-01' - INTERVAL '90' DAY GROUP BY l_returnflag, l_linestatus ORDER BY l_returnflag, l_linestatus
= l_returnflag string, l_linestatus string, units decimal(22,2), base decimal(22,2), discounted decimal(36,4), charged decimal(38,6), mean_units decimal(16,6), mean_price decimal(16,6), mean_discount decimal(16,6), n bigint => 'A', 'F', <297416.00>, <414906990.16>, <394310532.8866>, <410339578.965291>, <25.340036>, <35350.344224>, <0.049542>, 11737 | 'A', 'O', <3871.00>, <5380492.71>, <5121745.4330>, <5328407.148474>, <23.603659>, <32807.882378>, <0.050610>, 164 | 'N', 'O', <449711.00>, <629286389.11>, <597828733.4250>, <621824528.019531>, <25.400226>, <35542.862983>, <0.049909>, 17705 | 'R', 'F', <146366.00>, <204792264.66>, <194402481.4994>, <202136422.511512>, <24.968611>, <34935.562037>, <0.050884>, 5862 | 'R', 'O', <2105.00>, <2855132.05>, <2702255.3708>, <2815462.127513>, <26.312500>, <35689.150625>, <0.055750>, 80
-- 2. Cheapest supplier
SELECT s_acctbal, s_name, n_name, p_partkey, p_mfgr, s_address, s_phone, s_comment FROM part, supplier, partsupp, nation, region
  WHERE p_partkey = ps_partkey AND s_suppkey = ps_suppkey AND p_size = 15 AND p_type LIKE '%BRASS' AND s_nationkey = n_nationkey AND n_regionkey = r_regionkey AND r_name = 'EUROPE'
  AND ps_supplycost = (SELECT min(ps_supplycost) FROM partsupp, supplier, nation, region
    WHERE p_partkey = ps_partkey AND s_suppkey = ps_suppkey AND s_nationkey = n_nationkey AND n_regionkey = r_regionkey AND r_name = 'EUROPE')
  ORDER BY s_acctbal DESC, n_name, s_name, p_partkey LIMIT 100
= s_acctbal decimal(12,2), s_name string, n_name string, p_partkey bigint, p_mfgr string, s_address string, s_phone string, s_comment string => <9413.50>, 'Supplier#000000033', 'GERMANY', 833, 'Manufacturer#3', '182be0c5c', '261327', 'no remarks' | <9342.59>, 'Supplier#000000040', 'FRANCE', 840, 'Manufacturer#0', 'd645920e3', '316760', 'no re ... b079f5eb
-- 3. Shipping priority
SELECT l_orderkey, sum(l_extendedprice * (1 - l_discount)) revenue, o_orderdate, o_shippriority FROM customer, orders, lineitem
  WHERE c_mktsegment = 'BUILDING' AND c_custkey = o_custkey AND l_orderkey = o_orderkey AND o_orderdate < DATE '1995-03-15' AND l_shipdate > DATE '1995-03-15'
  GROUP BY l_orderkey, o_orderdate, o_shippriority ORDER BY revenue DESC, o_orderdate LIMIT 10
= l_orderkey bigint, revenue decimal(36,4), o_orderdate date, o_shippriority int => 932, <311217.6452>, <1995-03-04>, 0 | 1933, <277216.6005>, <1995-02-28>, 0 | 5011, <271010.1372>, <1995-02-12>, 0 | 1879, <239010.7830>, <1995-01-11>, 0 | 7552, <218597.6143>, <1995-03-08>, 0 | 1226, <218188.8190>, <1995-02-28>, 0 | 1582, <211497.7639>, <1995-03-12>, 0 | 6369, <204625.9544>, <1995-02-15>, 0 | 5637, <204453.0619>, <1995-03-09>, 0 | 7366, <194626.2132>, <1995-03-01>, 0
-- 4. Late orders by priority
SELECT o_orderpriority, count(*) n FROM orders WHERE o_orderdate >= DATE '1993-07-01' AND o_orderdate < DATE '1993-07-01' + INTERVAL '3' MONTH
  AND EXISTS (SELECT * FROM lineitem WHERE l_orderkey = o_orderkey AND l_commitdate < l_receiptdate) GROUP BY o_orderpriority ORDER BY o_orderpriority
= o_orderpriority string, n bigint => '1-URGENT', 71 | '2-HIGH', 75 | '3-MEDIUM', 77 | '5-LOW', 77
-- 5. Local suppliers' volume
SELECT n_name, sum(l_extendedprice * (1 - l_discount)) revenue FROM customer, orders, lineitem, supplier, nation, region
  WHERE c_custkey = o_custkey AND l_orderkey = o_orderkey AND l_suppkey = s_suppkey AND c_nationkey = s_nationkey AND s_nationkey = n_nationkey AND n_regionkey = r_regionkey
  AND r_name = 'ASIA' AND o_orderdate >= DATE '1994-01-01' AND o_orderdate < DATE '1994-01-01' + INTERVAL '1' YEAR GROUP BY n_name ORDER BY revenue DESC
= n_name string, revenue decimal(36,4) => 'INDIA', <2040519.2219> | 'JAPAN', <1646336.9927>
-- 6. Forecast of revenue
SELECT sum(l_extendedprice * l_discount) revenue FROM lineitem WHERE l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1994-01-01' + INTERVAL '1' YEAR
  AND l_discount BETWEEN 0.06 - 0.01 AND 0.06 + 0.01 AND l_quantity < 24
= revenue decimal(35,4) => <676596.6473>
-- 7. Volume between two nations
SELECT seller, buyer, y, sum(volume) revenue FROM (
  SELECT a.n_name seller, b.n_name buyer, extract(YEAR FROM l_shipdate) y, l_extendedprice * (1 - l_discount) volume FROM supplier, lineitem, orders, customer, nation a, nation b
  WHERE s_suppkey = l_suppkey AND o_orderkey = l_orderkey AND c_custkey = o_custkey AND s_nationkey = a.n_nationkey AND c_nationkey = b.n_nationkey
  AND (a.n_name = 'FRANCE' AND b.n_name = 'GERMANY' OR a.n_name = 'GERMANY' AND b.n_name = 'FRANCE') AND l_shipdate BETWEEN DATE '1995-01-01' AND DATE '1996-12-31') shipped
  GROUP BY seller, buyer, y ORDER BY seller, buyer, y
= seller string, buyer string, y int, revenue decimal(36,4) => 'FRANCE', 'GERMANY', 1995, <2963484.6866> | 'FRANCE', 'GERMANY', 1996, <3069488.7544> | 'GERMANY', 'FRANCE', 1995, <4089617.0980> | 'GERMANY', 'FRANCE', 1996, <5067370.7798>
-- 8. Market share
SELECT y, sum(CASE WHEN seller = 'BRAZIL' THEN volume ELSE 0 END) / sum(volume) share FROM (
  SELECT extract(YEAR FROM o_orderdate) y, l_extendedprice * (1 - l_discount) volume, b.n_name seller FROM part, supplier, lineitem, orders, customer, nation a, nation b, region
  WHERE p_partkey = l_partkey AND s_suppkey = l_suppkey AND l_orderkey = o_orderkey AND o_custkey = c_custkey AND c_nationkey = a.n_nationkey AND a.n_regionkey = r_regionkey
  AND r_name = 'AMERICA' AND s_nationkey = b.n_nationkey AND o_orderdate BETWEEN DATE '1995-01-01' AND DATE '1996-12-31' AND p_type = 'ECONOMY ANODIZED STEEL') sold
  GROUP BY y ORDER BY y
= y int, share decimal(38,6) => 1995, <0.084880> | 1996, <0.092289>
-- 9. Profit by product
SELECT n_name, y, sum(amount) profit FROM (
  SELECT n_name, extract(YEAR FROM o_orderdate) y, l_extendedprice * (1 - l_discount) - ps_supplycost * l_quantity amount FROM part, supplier, lineitem, partsupp, orders, nation
  WHERE s_suppkey = l_suppkey AND ps_suppkey = l_suppkey AND ps_partkey = l_partkey AND p_partkey = l_partkey AND o_orderkey = l_orderkey AND s_nationkey = n_nationkey AND p_name LIKE '%green%') sold
  GROUP BY n_name, y ORDER BY n_name, y DESC
= n_name string, y int, profit decimal(37,4) => 'BRAZIL', 1998, <3596125.8077> | 'BRAZIL', 1997, <5626076.2314> | 'BRAZIL', 1996, <6257591.7066> | 'BRAZIL', 1995, <7298327.7316> | 'BRAZIL', 1994, <6137579.7271> | 'BRAZIL', 1993, <5195334.8028> | 'B ... dc4351d4
-- 10. Returned items
SELECT c_custkey, c_name, sum(l_extendedprice * (1 - l_discount)) revenue, c_acctbal, n_name, c_address, c_phone, c_comment FROM customer, orders, lineitem, nation
  WHERE c_custkey = o_custkey AND l_orderkey = o_orderkey AND o_orderdate >= DATE '1993-10-01' AND o_orderdate < DATE '1993-10-01' + INTERVAL '3' MONTH AND l_returnflag = 'R'
  AND c_nationkey = n_nationkey GROUP BY c_custkey, c_name, c_acctbal, c_phone, n_name, c_address, c_comment ORDER BY revenue DESC LIMIT 20
= c_custkey bigint, c_name string, revenue decimal(36,4), c_acctbal decimal(12,2), n_name string, c_address string, c_phone string, c_comment string => 126, 'Customer#000000126', <339240.3105>, <3252.72>, 'INDIA', '7c8e32c6e', '11-126', 'none' | 373, 'Customer#000000373', <267209.1882>, <2379.85>, 'INDIA', '07a880fc3', '33-373', 'none' | 706, 'Custom ... 5addce37
-- 11. Important stock
SELECT ps_partkey, sum(ps_supplycost * ps_availqty) worth FROM partsupp, supplier, nation WHERE ps_suppkey = s_suppkey AND s_nationkey = n_nationkey AND n_name = 'GERMANY'
  GROUP BY ps_partkey HAVING sum(ps_supplycost * ps_availqty) > (
    SELECT sum(ps_supplycost * ps_availqty) * 0.0001 FROM partsupp, supplier, nation WHERE ps_suppkey = s_suppkey AND s_nationkey = n_nationkey AND n_name = 'GERMANY')
  ORDER BY worth DESC, ps_partkey
= ps_partkey bigint, worth decimal(33,2) => 264, <279037.05> | 639, <230179.82> | 969, <228724.44> | 733, <224651.76> | 39, <220129.59> | 289, <216014.62> | 794, <205744.99> | 789, <190628.49> | 339, <188176.53> | 826, <182393.68> | 519, <18194 ... fe25272d
-- 12. Shipping modes
SELECT l_shipmode, sum(CASE WHEN o_orderpriority = '1-URGENT' OR o_orderpriority = '2-HIGH' THEN 1 ELSE 0 END) high,
  sum(CASE WHEN o_orderpriority <> '1-URGENT' AND o_orderpriority <> '2-HIGH' THEN 1 ELSE 0 END) low FROM orders, lineitem
  WHERE o_orderkey = l_orderkey AND l_shipmode IN ('MAIL', 'SHIP') AND l_commitdate < l_receiptdate AND l_shipdate < l_commitdate
  AND l_receiptdate >= DATE '1994-01-01' AND l_receiptdate < DATE '1994-01-01' + INTERVAL '1' YEAR GROUP BY l_shipmode ORDER BY l_shipmode
= l_shipmode string, high bigint, low bigint => 'MAIL', 98, 74 | 'SHIP', 104, 79
-- 13. Customers by their number of orders
SELECT placed, count(*) customers FROM (
  SELECT c_custkey, count(o_orderkey) FROM customer LEFT OUTER JOIN orders ON c_custkey = o_custkey AND o_comment NOT LIKE '%special%requests%' GROUP BY c_custkey) AS counts (c_custkey, placed)
  GROUP BY placed ORDER BY customers DESC, placed DESC
= placed bigint, customers bigint => 0, 300 | 15, 72 | 14, 65 | 12, 63 | 13, 59 | 11, 47 | 16, 45 | 17, 42 | 10, 41 | 9, 40 | 18, 27 | 8, 23 | 19, 19 | 20, 18 | 7, 10 | 21, 9 | 22, 5 | 24, 4 | 6, 4 | 5, 3 | 23, 2 | 3, 2
-- 14. Effect of promotions
SELECT 100.00 * sum(CASE WHEN p_type LIKE 'PROMO%' THEN l_extendedprice * (1 - l_discount) ELSE 0 END) / sum(l_extendedprice * (1 - l_discount)) promoted
  FROM lineitem, part WHERE l_partkey = p_partkey AND l_shipdate >= DATE '1995-09-01' AND l_shipdate < DATE '1995-09-01' + INTERVAL '1' MONTH
= promoted decimal(38,6) => <35.674579>
-- 15. Top supplier
WITH earned (supplier_no, total) AS (SELECT l_suppkey, sum(l_extendedprice * (1 - l_discount)) FROM lineitem
  WHERE l_shipdate >= DATE '1996-01-01' AND l_shipdate < DATE '1996-01-01' + INTERVAL '3' MONTH GROUP BY l_suppkey)
  SELECT s_suppkey, s_name, s_address, s_phone, total FROM supplier, earned WHERE s_suppkey = supplier_no AND total = (SELECT max(total) FROM earned) ORDER BY s_suppkey
= s_suppkey bigint, s_name string, s_address string, s_phone string, total decimal(36,4) => 42, 'Supplier#000000042', 'a1d0c6e83', '332598', <958641.4931>
-- 16. Suppliers for each kind of part
SELECT p_brand, p_type, p_size, count(DISTINCT ps_suppkey) suppliers FROM partsupp, part
  WHERE p_partkey = ps_partkey AND p_brand <> 'Brand#45' AND p_type NOT LIKE 'MEDIUM POLISHED%' AND p_size IN (49, 14, 23, 45, 19, 3, 36, 9)
  AND ps_suppkey NOT IN (SELECT s_suppkey FROM supplier WHERE s_comment LIKE '%Customer%Complaints%')
  GROUP BY p_brand, p_type, p_size ORDER BY suppliers DESC, p_brand, p_type, p_size
= p_brand string, p_type string, p_size int, suppliers bigint => 'Brand#12', 'ECONOMY POLISHED STEEL', 23, 15 | 'Brand#12', 'MEDIUM ANODIZED BRASS', 23, 12 | 'Brand#34', 'PROMO ANODIZED BRASS', 19, 12 | 'Brand#23', 'PROMO ANODIZED STEEL', 23, 11 | 'Brand#34', 'ECON ... 6bc19f21
-- 17. Small orders
SELECT sum(l_extendedprice) / 7.0 yearly FROM lineitem, part WHERE p_partkey = l_partkey AND p_brand = 'Brand#23' AND p_container = 'MED BOX'
  AND l_quantity < (SELECT 0.2 * avg(l_quantity) FROM lineitem WHERE l_partkey = p_partkey)
= yearly decimal(27,6) => <46607.060000>
-- 18. Large orders
SELECT c_name, c_custkey, o_orderkey, o_orderdate, o_totalprice, sum(l_quantity) units FROM customer, orders, lineitem
  WHERE o_orderkey IN (SELECT l_orderkey FROM lineitem GROUP BY l_orderkey HAVING sum(l_quantity) > 270) AND c_custkey = o_custkey AND o_orderkey = l_orderkey
  GROUP BY c_name, c_custkey, o_orderkey, o_orderdate, o_totalprice ORDER BY o_totalprice DESC, o_orderdate LIMIT 100
= c_name string, c_custkey bigint, o_orderkey bigint, o_orderdate date, o_totalprice decimal(12,2), units decimal(22,2) => 'Customer#000000058', 58, 2943, <1998-03-12>, <472886.63>, <276.00> | 'Customer#000000409', 409, 2381, <1992-03-08>, <186920.71>, <276.00> | 'Customer#000000760', 760, 7967, <1996-03-17>, <89186.56>, <291.00> | 'Customer#000000823', 823, 8981, <1997-03-06>, <80486.77>, <321.00>
-- 19. Discounted revenue
SELECT sum(l_extendedprice * (1 - l_discount)) revenue FROM lineitem, part WHERE
  p_partkey = l_partkey AND p_brand = 'Brand#12' AND p_container IN ('SM CASE', 'SM BOX', 'SM PACK', 'SM PKG') AND l_quantity >= 1 AND l_quantity <= 1 + 10
    AND p_size BETWEEN 1 AND 5 AND l_shipmode IN ('AIR', 'AIR REG') AND l_shipinstruct = 'DELIVER IN PERSON'
  OR p_partkey = l_partkey AND p_brand = 'Brand#23' AND p_container IN ('MED BAG', 'MED BOX', 'MED PKG', 'MED PACK') AND l_quantity >= 10 AND l_quantity <= 10 + 10
    AND p_size BETWEEN 1 AND 10 AND l_shipmode IN ('AIR', 'AIR REG') AND l_shipinstruct = 'DELIVER IN PERSON'
  OR p_partkey = l_partkey AND p_brand = 'Brand#34' AND p_container IN ('LG CASE', 'LG BOX', 'LG PACK', 'LG PKG') AND l_quantity >= 20 AND l_quantity <= 20 + 10
    AND p_size BETWEEN 1 AND 15 AND l_shipmode IN ('AIR', 'AIR REG') AND l_shipinstruct = 'DELIVER IN PERSON'
= revenue decimal(36,4) => <1427388.0100>
-- 20. Parts to promote
SELECT s_name, s_address FROM supplier, nation WHERE s_nationkey = n_nationkey AND n_name = 'CANADA' AND s_suppkey IN (
  SELECT ps_suppkey FROM partsupp WHERE ps_partkey IN (SELECT p_partkey FROM part WHERE p_name LIKE 'forest%') AND ps_availqty > (
    SELECT 0.5 * sum(l_quantity) FROM lineitem WHERE l_partkey = ps_partkey AND l_suppkey = ps_suppkey
    AND l_shipdate >= DATE '1994-01-01' AND l_shipdate < DATE '1994-01-01' + INTERVAL '1' YEAR))
  ORDER BY s_name
= s_name string, s_address string => 'Supplier#000000008', 'c9f0f895f' | 'Supplier#000000021', '3c59dc048' | 'Supplier#000000030', '34173cb38' | 'Supplier#000000045', '6c8349cc7' | 'Supplier#000000048', '642e92efb' | 'Supplier#000000049', 'f457c545a' | 'Supplier#000000053', 'd82c8d161' | 'Supplier#000000055', 'b53b3a3d6' | 'Supplier#000000076', 'fbd7939d6'
-- 21. Suppliers who alone kept orders waiting
SELECT s_name, count(*) waits FROM supplier, lineitem own, orders, nation
  WHERE s_suppkey = own.l_suppkey AND o_orderkey = own.l_orderkey AND o_orderstatus = 'F' AND own.l_receiptdate > own.l_commitdate AND s_nationkey = n_nationkey AND n_name = 'SAUDI ARABIA'
  AND EXISTS (SELECT * FROM lineitem other WHERE other.l_orderkey = own.l_orderkey AND other.l_suppkey <> own.l_suppkey)
  AND NOT EXISTS (SELECT * FROM lineitem late WHERE late.l_orderkey = own.l_orderkey AND late.l_suppkey <> own.l_suppkey AND late.l_receiptdate > late.l_commitdate)
  GROUP BY s_name ORDER BY waits DESC, s_name LIMIT 100
= s_name string, waits bigint => 'Supplier#000000007', 7 | 'Supplier#000000036', 6 | 'Supplier#000000061', 6 | 'Supplier#000000063', 6 | 'Supplier#000000000', 5 | 'Supplier#000000003', 5 | 'Supplier#000000004', 5 | 'Supplier#000000013', 4 | 'Supplier#000000034', 4 | 'Supplier#000000079', 4 | 'Supplier#000000087', 4 | 'Supplier#000000068', 2 | 'Supplier#000000002', 1
-- 22. Customers who might buy
SELECT code, count(*) customers, sum(c_acctbal) balance FROM (
  SELECT substring(c_phone FROM 1 FOR 2) code, c_acctbal FROM customer WHERE substring(c_phone FROM 1 FOR 2) IN ('13', '31', '23', '29', '30', '18', '17')
  AND c_acctbal > (SELECT avg(c_acctbal) FROM customer WHERE c_acctbal > 0.00 AND substring(c_phone FROM 1 FOR 2) IN ('13', '31', '23', '29', '30', '18', '17'))
  AND NOT EXISTS (SELECT * FROM orders WHERE o_custkey = c_custkey)) idle GROUP BY code ORDER BY code
= code string, customers bigint, balance decimal(22,2) => '13', 6, <47362.21> | '17', 7, <53487.62> | '18', 6, <44506.63> | '23', 7, <51466.19> | '29', 4, <27653.19> | '30', 3, <23348.18> | '31', 6, <50552.54>
