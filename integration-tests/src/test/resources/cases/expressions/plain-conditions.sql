-- Filters that only compare columns with constants or with each other skip the interpreter.
CREATE TABLE t USING parquet LOCATION '${dir}/t' AS
SELECT id, nullif(tinyint(id % 256 - 128), 5Y) AS b, smallint(id * 37 - 9000) AS h, nullif(int(id % 13 - 6), 2) AS i,
  nullif(int(id % 7 - 3), 0) AS j, CASE id % 5 WHEN 0 THEN -9223372036854775807L - 1 WHEN 1 THEN 9223372036854775807L ELSE id END AS l,
  CAST((id - 250) / 4 AS DECIMAL(7, 2)) AS d7, CAST((id - 250) * 1000000007 AS DECIMAL(18, 3)) AS d18,
  date_add(DATE '1969-12-01', int(id)) AS day, timestamp_seconds(id - 100) AS ts,
  element_at(array('', 'a', 'ab', 'abcdefgh', 'abcdefghi', 'abcdefgh€', 'é', NULL), int(id % 8) + 1) AS s,
  element_at(array('ab', 'abcdefghi', '', NULL, 'z'), int(id % 5) + 1) AS u,
  unhex(hex(id % 300)) AS bin, IF(id % 3 = 0, NULL, array(id)) AS list
FROM range(0, 500, 1, 2);
-- expect: GpuFilter
SELECT id FROM t WHERE b < 0Y AND h >= -5000S AND i <> 3;
SELECT id FROM t WHERE 2 < i AND 6 >= i AND NOT (j <= -2);
SELECT id FROM t WHERE NOT (1 = j) AND -1 <= j;
SELECT id FROM t WHERE i < j;
SELECT id FROM t WHERE i <> j AND i >= j;
SELECT id FROM t WHERE l = -9223372036854775807L - 1;
SELECT id FROM t WHERE l > 9223372036854775806L;
SELECT id FROM t WHERE d7 BETWEEN -10.25 AND 3.5 AND d18 < CAST(-1000000007 AS DECIMAL(18, 3));
SELECT id FROM t WHERE day < DATE '1970-02-01' AND ts > timestamp_seconds(-60);
SELECT id FROM t WHERE i IN (-6, 0, 2, 5);
SELECT id FROM t WHERE i IN (j, 4);
SELECT id FROM t WHERE i NOT IN (1, 3);
SELECT id FROM t WHERE i IN (1, NULL);
-- expect: GpuFilter
SELECT id FROM t WHERE s IN ('', 'abcdefgh', 'abcdefgh€', 'b');
SELECT id FROM t WHERE s <> 'abcdefghi';
SELECT id FROM t WHERE s > 'abcdefgh';
SELECT id FROM t WHERE 'z' > s AND s <> '';
SELECT id FROM t WHERE s = u;
SELECT id FROM t WHERE s < u;
SELECT id FROM t WHERE bin >= X'80';
SELECT id FROM t WHERE id IS NOT NULL;
SELECT id FROM t WHERE list IS NOT NULL AND u IS NOT NULL;
SELECT id FROM t WHERE j IS NOT NULL AND i > 0;
SELECT id FROM t WHERE i > (SELECT max(j) FROM t);
SELECT id FROM t WHERE i > (SELECT max(j) FROM t WHERE id < 0);
-- expect: GpuBroadcastHashJoin
SELECT x.id, y.id FROM t x JOIN t y ON x.day = y.day AND x.i <> y.j AND x.s >= y.u;
