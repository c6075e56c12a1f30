package io.gpurhh.it;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gpurhh.spark.internal.cache.CacheSerializer;
import io.gpurhh.spark.internal.compat.SparkRelease;
import java.net.URI;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.functions;
import org.apache.spark.storage.BlockStatus;
import org.apache.spark.storage.RDDBlockId;
import org.apache.spark.storage.StorageLevel;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A cached table gives what its source gave Spark before it was cached. */
@SparkTest
class CacheTest {
  private static final String SCAN = "GpuCacheScan";
  private static final String EVERY_TYPE =
      """
      SELECT id, id % 3 = 0 b, tinyint(id % 100) i8, nullif(int(id % 7), 3) i32,
        CASE id % 5 WHEN 0 THEN double('nan') WHEN 1 THEN -0D ELSE id / 8 END d, float(id / 3) f,
        CAST(id / 4 AS DECIMAL(9, 2)) d9, CAST(id * 1e20 AS DECIMAL(38, 3)) d38,
        date_add(DATE '1999-12-31', int(id)) day, timestamp_seconds(id) ts,
        IF(id % 11 = 0, NULL, repeat(string(id), int(id % 40))) s, unhex(hex(id)) bin,
        NULL nothing,
        IF(id % 4 = 0, NULL, array(named_struct('k', id, 'v', array(string(id), NULL)))) nested,
        map(id, string(id)) m"""
          + (SparkRelease.isAtLeast("4.0")
              ? ", collate(string(id), 'UTF8_LCASE') lower, parse_json(string(id)) v"
              : "")
          + " FROM t WHERE id < 4300 OR id > 8950";

  private final TestSession session = new TestSession();
  private final SparkSession spark = session.spark();
  private final String files = session.directory().resolve("t").toString();

  @BeforeEach
  void createSource() {
    session.run(
        "CREATE TABLE t USING parquet LOCATION '"
            + files
            + "' AS SELECT id FROM range(0, 9000, 1, 2)");
  }

  @AfterEach
  void close() {
    // That drops every cache which was made from it.
    session.run("DROP TABLE t").close();
  }

  private Outcome sparks(String query) {
    return session.sparks(unused -> spark.sql(query));
  }

  private ExecutedPlan assertGives(Outcome expected, String query) {
    Outcome actual = session.ours(unused -> spark.sql(query));
    actual.assertSameAs(expected, Match.EXACT);
    return actual.plan().assertHas(SCAN);
  }

  @Test
  void blocksMergeOnlyWhereNoQueryCanTell() {
    spark.conf().unset("spark.sql.files.minPartitionNum");
    session.run("CREATE TEMP VIEW many AS SELECT id * 3 id, id % 5 k FROM range(0, 900, 1, 9)");
    session.run("CREATE TEMP VIEW byKey AS SELECT /*+ REPARTITION(9, k) */ * FROM many");
    Map<String, Integer> tasks =
        Map.of(
            "SELECT k, sum(id) FROM many GROUP BY k", 2,
            "SELECT id, lag(id) OVER (PARTITION BY k ORDER BY id % 2) FROM many", 2,
            "SELECT sum(id * p) FROM (SELECT id, spark_partition_id() p FROM many)", 9,
            "SELECT k, sum(id) FROM byKey GROUP BY k", 9);
    Map<String, Outcome> expected = new HashMap<>();
    tasks.keySet().forEach(query -> expected.put(query, sparks(query)));
    session.run("CACHE TABLE many").run("CACHE TABLE byKey");
    try {
      tasks.forEach(
          (query, count) -> {
            SparkPlan scan = assertGives(expected.get(query), query).nodes(SCAN).get(0);
            assertEquals(count, scan.executeColumnar().getNumPartitions(), query);
          });
    } finally {
      session.run("UNCACHE TABLE byKey").run("UNCACHE TABLE many");
    }
  }

  private static InMemoryRelation tableOf(ExecutedPlan plan) {
    return ((InMemoryTableScanExec) plan.nodes("InMemoryTableScan").get(0)).relation();
  }

  @ParameterizedTest
  @CsvSource({"true, true", "false, false"})
  void everyTypeComesBackWhoeverWritesAndReads(boolean isFilledByUs, boolean isAdaptive) {
    session.set("spark.sql.adaptive.enabled", isAdaptive);
    session.set("spark.sql.inMemoryColumnarStorage.batchSize", 4200);
    Outcome expected = sparks(EVERY_TYPE);
    session.set("spark.gpurhh.enabled", isFilledByUs);
    spark.sql("CACHE TABLE c AS " + EVERY_TYPE);
    session.set("spark.gpurhh.enabled", true);
    assertTrue(assertGives(expected, "TABLE c").metric(SCAN, "decodedColumns") > 0);
    assertEquals(0, assertGives(expected, "TABLE c").metric(SCAN, "decodedColumns"));
    Outcome disabled = session.withoutPlugin(off -> session.ours(unused -> off.table("c")));
    disabled.assertSameAs(expected, Match.EXACT);
    disabled.plan().assertLacks(SCAN);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void ourPlanFillsTheCacheWithoutMakingRows(boolean isAdaptive) {
    session.set("spark.sql.adaptive.enabled", isAdaptive);
    String totals = "SELECT id % 500 k, sum(id) s FROM t GROUP BY 1";
    Outcome expected = sparks(totals);
    spark.sql(totals).cache().createOrReplaceTempView("c");
    ExecutedPlan filling = new ExecutedPlan(tableOf(assertGives(expected, "TABLE c")).cachedPlan());
    assertTrue(filling.metric("GpuHashAggregate", "numOutputRows") >= 500);
    assertEquals(0, filling.metric("GpuColumnarToRow", "numOutputRows"));
  }

  @Test
  void sparksRowsFillTheCacheToo() {
    String query = "SELECT id, string(id) s FROM t";
    Outcome expected = sparks(query);
    Dataset<Row> rows = spark.sql(query);
    Dataset<Row> cached = spark.createDataFrame(rows.javaRDD(), rows.schema()).cache();
    cached.createOrReplaceTempView("c");
    assertGives(expected, "TABLE c");
    cached.unpersist(true);
  }

  @ParameterizedTest
  @ValueSource(strings = {"MEMORY_ONLY", "MEMORY_AND_DISK_SER", "DISK_ONLY"})
  void theBlockManagerHoldsCompressedBlocksAtTheLevelAskedFor(String name) {
    StorageLevel level = StorageLevel.fromString(name);
    String query = "SELECT id, id % 4 k FROM t";
    Outcome expected = sparks(query);
    spark.sql(query).persist(level).createOrReplaceTempView("c");
    assertGives(expected, "TABLE c");
    ExecutedPlan again = assertGives(expected, "TABLE c");
    assertEquals(0, again.metric(SCAN, "decodedColumns"));

    InMemoryRelation table = tableOf(again);
    assertEquals(9000, table.computeStats().rowCount().get().longValue());
    assertEquals(16 * 9000, table.computeStats().sizeInBytes().longValue());
    int id = table.cacheBuilder().cachedColumnBuffers().id();
    BlockStatus first = SparkEnv.get().blockManager().getStatus(new RDDBlockId(id, 0)).get();
    assertEquals(level, first.storageLevel());
    assertEquals(level.useMemory(), first.diskSize() == 0);
    assertTrue(first.memSize() + first.diskSize() < 16 * 9000 / 4, first::toString);
  }

  @Test
  void writesAndRefreshesReachAHotTable() {
    String total = "SELECT count(*), sum(id) FROM t";
    spark.sql("CACHE TABLE t");
    assertEquals(List.of("(9000, 40495500)"), rowsOfOurScan(total));

    Path file = Path.of(URI.create(spark.read().parquet(files).inputFiles()[0]));
    assertTrue(file.toFile().delete());
    assertEquals(List.of("(9000, 40495500)"), rowsOfOurScan(total));
    spark.sql("REFRESH TABLE t");
    assertEquals(List.of("(4500)"), rowsOfOurScan("SELECT count(id) FROM t"));
    spark.sql("INSERT OVERWRITE t SELECT id FROM range(0, 10, 1, 2)");
    assertEquals(List.of("(10, 45)"), rowsOfOurScan(total));

    spark.sql("UNCACHE TABLE t");
    session.check(total).plan().assertLacks(SCAN);
  }

  private List<String> rowsOfOurScan(String query) {
    Outcome outcome = session.ours(unused -> spark.sql(query));
    List<String> rows = outcome.rows();
    outcome.plan().assertHas(SCAN);
    return rows;
  }

  @Test
  void aFailureWhileFillingIsSparksAndCachesNoPartOfTheBlock() {
    String query = "SELECT id DIV (id - 8000) FROM t";
    Outcome expected = sparks(query);
    assertEquals("DIVIDE_BY_ZERO", expected.errorCondition());
    session.set("spark.gpurhh.internal.batchBytes", "4k");
    spark.sql(query).cache().createOrReplaceTempView("c");
    for (int attempt = 0; attempt < 2; attempt++) {
      Outcome actual = session.ours(unused -> spark.sql("TABLE c"));
      actual.assertSameAs(expected, Match.EXACT);
      // Spark 3.5 fails before it plans the stage that has our scan.
      if (SparkRelease.isAtLeast("4.0")) {
        actual.plan().assertHas(SCAN);
      }
    }
    // It is our serializer that failed to fill it.
    InMemoryRelation table = tableOf(session.ours(unused -> spark.sql("TABLE c")).plan());
    assertEquals(CacheSerializer.class, table.cacheBuilder().serializer().getClass());
  }

  @Test
  void observationsWithinTheCachedPlanAreStillFound() {
    Dataset<Row> cached = spark.table("t").observe("seen", functions.expr("count(*)")).cache();
    Dataset<Row> reader = cached.where("id >= 0");
    assertEquals(9000, reader.collectAsList().size());
    new ExecutedPlan(reader.queryExecution().executedPlan()).assertHas(SCAN);
    assertEquals(9000, reader.queryExecution().observedMetrics().apply("seen").getLong(0));
  }
}
