-- Without keys, or when it sorts, Spark averages decimals whose sum outgrows its type. In a hash table that is an overflow.
CREATE TEMPORARY VIEW one AS SELECT id, id DIV 9 AS k, CAST(0.6 + id / 10 AS DECIMAL(38, 38)) AS d FROM range(0, 2, 1, 1);
CREATE TEMPORARY VIEW two AS SELECT id, id DIV 9 AS k, CAST(0.6 + id / 10 AS DECIMAL(38, 38)) AS d FROM range(0, 2, 1, 2);
SET spark.sql.ansi.enabled=false;
-- fallback: avg of DECIMAL(38,38) can need a sum of over 38 digits
SELECT avg(d) FROM one;
-- fallback: try_avg of DECIMAL(38,38)
SELECT try_avg(d), count(DISTINCT id) FROM two;
-- fallback: avg of DECIMAL(38,38)
SELECT avg(DISTINCT d) FROM one;
-- fallback: avg of DECIMAL(38,38)
SELECT k, avg(d), min(string(id)) FROM two GROUP BY k;
-- absent: HashAggregate
SELECT k, avg(d) FROM two GROUP BY k;
-- absent: HashAggregate
SELECT k, try_avg(DISTINCT d) FROM two GROUP BY k;
SET spark.sql.ansi.enabled=true;
-- fallback: avg of DECIMAL(38,38) can need a sum of over 38 digits
SELECT avg(d) FROM one;
-- fallback: try_avg of DECIMAL(38,38)
SELECT try_avg(d), count(DISTINCT id) FROM two;
-- fallback: avg of DECIMAL(38,38)
SELECT avg(DISTINCT d) FROM one;
-- fallback: avg of DECIMAL(38,38)
SELECT k, avg(d), min(string(id)) FROM two GROUP BY k;
-- absent: HashAggregate
SELECT k, avg(d) FROM two GROUP BY k;
-- absent: HashAggregate
SELECT k, try_avg(DISTINCT d) FROM two GROUP BY k;
-- fallback: avg of DECIMAL(29,0)
SELECT avg(CAST(id AS DECIMAL(29, 0))) FROM two;
-- absent: HashAggregate, SortAggregate
SELECT avg(CAST(id AS DECIMAL(28, 0))), min(string(id)) FROM two;
