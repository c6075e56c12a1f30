-- Every function and form runs on our operator, with ANSI mode on and off.
CREATE TABLE t USING parquet LOCATION '${dir}/t' AS
SELECT id, id % 4 AS k, IF(id % 9 = 0, NULL, CAST(id % 23 - 11 AS INT)) AS i, id / 8 AS d, CAST(id / 4 AS FLOAT) AS f, concat('s', id * 7 % 400) AS s,
  CAST(id * 1.37 AS DECIMAL(30, 2)) AS wide, id % 3 = 0 AS b, make_ym_interval(0, CAST(id AS INT)) AS ym, make_dt_interval(0, 0, 0, id) AS dt FROM range(0, 400, 1, 2);
-- absent: HashAggregate, SortAggregate
SELECT k, sum(i), sum(d), sum(f), sum(wide), sum(ym), sum(dt), try_sum(i), avg(i), avg(d), avg(wide), avg(ym), avg(dt), try_avg(wide), count(i, d), count_if(b) FROM t GROUP BY k;
-- absent: HashAggregate, SortAggregate
SELECT k, min(s), max(wide), min(f), max(ym), bool_and(b), bool_or(b), min_by(s, id), max_by(i, s), max(struct(i, s)), bit_and(i), bit_or(i), bit_xor(i) FROM t GROUP BY k;
-- absent: HashAggregate
-- tolerance: 1e-12
SELECT k, var_pop(d), var_samp(i), stddev_pop(f), stddev_samp(d), covar_pop(d, i), covar_samp(i, d), corr(d, i) FROM t GROUP BY k;
-- absent: HashAggregate, SortAggregate
SELECT k, count(DISTINCT i), sum(DISTINCT i), max(s), avg(d) FILTER (WHERE b), sum(400 DIV i) FILTER (WHERE i <> 0) FROM t GROUP BY k;
-- absent: HashAggregate, SortAggregate
SELECT count(*), sum(d), min(s), first(s), max_by(s, id), var_pop(d), bit_and(i), sum(wide), avg(CAST(wide AS DECIMAL(28, 2))) FROM t WHERE id < -i * 1000 AND id > 9999 - k;
-- error: INTERVAL_ARITHMETIC_OVERFLOW.WITH_SUGGESTION
SELECT sum(ym * 1000000) FROM t;
SET spark.sql.ansi.enabled=false;
-- absent: HashAggregate
SELECT k, sum(id * 4611686018427387), try_sum(id * 4611686018427387), try_sum(ym * 1000000) FROM t GROUP BY k;
