-- A global sort samples its keys on the device, shuffles by range and sorts each range.
CREATE TABLE t USING parquet LOCATION '${dir}/t' AS SELECT id, CAST(id * 7919 % 101 AS INT) AS k, nullif(id * 31 % 17, 3) AS v, concat('https://example.org/a/long/common/folder/', id * 13 % 257) AS s FROM range(0, 6000, 1, 3);
SET spark.sql.adaptive.coalescePartitions.enabled=false;
SET spark.gpurhh.internal.batchBytes=16384;
-- expect: GpuSort, GpuShuffleExchange
-- absent: Sort, Exchange
-- ordered: true
SELECT * FROM t ORDER BY s DESC, v NULLS LAST, id;
-- expect: GpuSort, GpuShuffleExchange
-- ordered: true
SELECT id FROM t ORDER BY array(v, k), named_struct('a', v % 2, 'b', -id) DESC;
-- expect: GpuSort
-- absent: Sort, Exchange
-- ordered: true
-- since: 4.1
SELECT id FROM t ORDER BY IF(id % 2 = 0, upper(s), s) COLLATE UNICODE_CI, id;
-- Rows that tie keep their order.
-- expect: GpuSort
-- ordered: true
SELECT id FROM t SORT BY k, v;
SELECT * FROM t WHERE id + k < 0 ORDER BY s;
-- Where every key is sampled, the ranges are Spark's.
-- expect: GpuShuffleExchange
-- absent: Exchange
SELECT id, spark_partition_id() FROM (SELECT /*+ REPARTITION_BY_RANGE(4, v, s) */ * FROM t WHERE id % 50 = 0);
-- Otherwise they are about even. Spark's sample changes with its RDD's id: with 3,600 of the keys, a
-- count has a deviation of under 30.
SET spark.sql.execution.rangeExchange.sampleSizePerPartition=300;
-- absent: Exchange
-- before: 4.2
SELECT p, count(*) BETWEEN 1300 AND 1700 FROM (SELECT spark_partition_id() AS p FROM (SELECT /*+ REPARTITION_BY_RANGE(4, id) */ * FROM t)) GROUP BY p;
