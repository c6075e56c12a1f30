package io.gpurhh.it.scan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gpurhh.it.Outcome;
import io.gpurhh.it.SparkTest;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.spark.TaskContext;
import org.apache.spark.executor.InputMetrics;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Which row groups a task reads, and how it batches them. */
@SparkTest
@Tag("slow")
class ParquetSplitsTest extends ScanTestBase {
  private static final String SCHEMA = "id LONG, text STRING, day DATE";

  /** Tasks run in this JVM, and leave their metrics here. */
  private static final List<InputMetrics> TASK_INPUTS = new CopyOnWriteArrayList<>();

  private void writeRange(int rows, int files, Map<String, String> options) {
    write(
        "SELECT id, concat(lpad(id, 5, '0'), md5(string(id))) AS text,"
            + " date_from_unix_date(int(id)) AS day FROM range(0, %d, 1, %d)"
                .formatted(rows, files),
        options);
  }

  private static long batches(Outcome outcome) {
    return outcome.plan().metric("GpuColumnarToRow", "numInputBatches");
  }

  @Test
  void eachRowGroupBelongsToTheSplitThatSparkGivesItTo() {
    writeRange(1000, 1, Map.of(GROUP_ROWS, "100"));
    session.set("spark.sql.files.maxPartitionBytes", 7001);
    Outcome outcome =
        check(spark -> table(SCHEMA).apply(spark).selectExpr("*", "spark_partition_id()"), 0);
    assertEquals(10, metric(outcome, "numRowGroups"));
  }

  @Test
  void partitionsMergeOnlyWhereNoQueryCanTell() {
    writeRange(900, 9, Map.of());
    session.spark().conf().unset("spark.sql.files.minPartitionNum");
    // Each file fills a partition, and the tests' context has a parallelism of two.
    session.set("spark.sql.files.openCostInBytes", "128m");
    table(SCHEMA).apply(session.spark()).createOrReplaceTempView("t");
    String plain = "SELECT count(*), max(text) FROM t WHERE id % 2 = 0";
    assertEquals(2, tasks(plain));
    assertEquals(2, tasks("SELECT /*+ MERGE(t) */ * FROM t JOIN range(0, 9) USING (id)"));
    assertEquals(2, tasks("SELECT id, lag(id) OVER (PARTITION BY id % 7 ORDER BY 1 + 0) FROM t"));
    assertEquals(9, tasks("SELECT /*+ REPARTITION(3, id) */ * FROM t"));
    assertEquals(9, tasks("SELECT sum(id * p) FROM (SELECT id, spark_partition_id() p FROM t)"));
    assertEquals(9, tasks("SELECT sum(id) FROM t TABLESAMPLE (50 PERCENT) REPEATABLE (1)"));
    session.set("spark.sql.files.maxPartitionBytes", "128m");
    assertEquals(9, tasks(plain));
  }

  private int tasks(String query) {
    return session
        .check(query)
        .plan()
        .nodes("GpuParquetScan")
        .get(0)
        .executeColumnar()
        .getNumPartitions();
  }

  @Test
  void statisticsPruneRowGroupsUnlessTurnedOff() {
    writeRange(1000, 1, Map.of(GROUP_ROWS, "100"));
    Map.of(
            "id BETWEEN 250 AND 300", 2,
            "text LIKE '0099%' OR day < DATE '1970-01-05'", 2,
            "NOT (id > 0)", 1,
            "text IS NULL", 0,
            "id % 500 = 0", 10)
        .forEach((filter, groups) -> assertEquals((long) groups, groupsRead(filter), filter));
    session.set("parquet.filter.stats.enabled", false);
    assertEquals(10, groupsRead("id = 5"));
  }

  private long groupsRead(String filter) {
    return metric(check(spark -> table(SCHEMA).apply(spark).where(filter), 0), "numRowGroups");
  }

  @Test
  void smallFilesAreCombinedAndLargeRowGroupsCutUp() {
    writeRange(1000, 20, Map.of());
    session.set("spark.sql.files.openCostInBytes", 1);
    assertEquals(1, batches(check(table(SCHEMA), 0)));
    session.set("spark.gpurhh.internal.batchBytes", 500);
    assertTrue(batches(check(table(SCHEMA), 0)) >= 100);
  }

  /** The footer says that the one dictionary entry makes over 2 GiB of strings. */
  @Test
  void aRowGroupWithTooManyStringBytesGoesThroughSparksReader() {
    write(
        "SELECT repeat('x', 4096) AS text FROM range(0, 540000, 1, 1)",
        Map.of("parquet.column.statistics.enabled", "false"));
    Outcome outcome =
        session.ours(
            spark -> table("text STRING").apply(spark).selectExpr("length(text)").limit(1));
    assertEquals(List.of("(4096)"), outcome.rows());
    assertEquals(1, metric(outcome, "filesReadBySpark"));
  }

  @Test
  void inputMetricsCountBothReadersAndOnlyTheWantedColumns() {
    writeRange(3000, 1, Map.of("compression", "uncompressed"));
    InputMetrics alone = inputOf("id LONG");
    assertEquals(3000, alone.recordsRead());
    assertTrue(
        alone.bytesRead() > 8 * 3000 && alone.bytesRead() < 9 * 3000, "" + alone.bytesRead());

    // Larger files come first, so Spark's reader is followed by ours.
    writeRange(4000, 1, Map.of("compression", "lz4"));
    write("SELECT id FROM range(0, 9000, 1, 1)", Map.of("compression", "uncompressed"));
    InputMetrics both = inputOf("id LONG");
    assertEquals(16000, both.recordsRead());
    assertTrue(both.bytesRead() > 8 * 12000, "" + both.bytesRead());
  }

  private InputMetrics inputOf(String schema) {
    var rows = table(schema).apply(session.spark()).queryExecution().toRdd().toJavaRDD();
    TASK_INPUTS.clear();
    rows.foreachPartition(
        partition -> {
          TASK_INPUTS.add(TaskContext.get().taskMetrics().inputMetrics());
          partition.forEachRemaining(row -> {});
        });
    assertEquals(1, TASK_INPUTS.size());
    return TASK_INPUTS.get(0);
  }
}
