package io.gpurhh.spark.internal.scan;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.gpurhh.spark.internal.compat.SparkRelease;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.TaskContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Delta Lake chooses the same files with the plugin as without, at less cost. */
@Tag("slow")
@EnabledIf("hasDelta")
class DeltaListingTest extends TableTestBase {
  @TempDir static Path warehouse;

  /** What it took to list files. A listing is a query of Delta's own, which may need a job. */
  private record Cost(int listings, int jobs) {}

  @BeforeAll
  static void start() {
    spark = builder(warehouse).config("spark.databricks.delta.snapshotPartitions", 2).getOrCreate();
    create("events", "");
    spark.sql("DELETE FROM events WHERE id % 10 = 0");
  }

  /** It has eight files: two for each of four ranges of ids. */
  private static void create(String table, String comment) {
    spark.sql(
        ("CREATE TABLE %s USING delta PARTITIONED BY (p) COMMENT '%s' TBLPROPERTIES ('delta.enableDeletionVectors'='true')"
                + " AS SELECT id, int(id %% 4 / 2) AS p FROM range(0, 400, 1, 4)")
            .formatted(table, comment));
  }

  /** For a query that itself takes one job. */
  private static Cost costOf(String query) throws TimeoutException {
    AtomicInteger queries = new AtomicInteger();
    AtomicInteger jobs = new AtomicInteger();
    SparkListener counter =
        new SparkListener() {
          @Override
          public void onJobStart(SparkListenerJobStart job) {
            jobs.incrementAndGet();
          }

          @Override
          public void onOtherEvent(SparkListenerEvent event) {
            queries.addAndGet(event instanceof SparkListenerSQLExecutionStart ? 1 : 0);
          }
        };
    spark.sparkContext().listenerBus().waitUntilEmpty();
    spark.sparkContext().addSparkListener(counter);
    spark.sql(query).collect();
    spark.sparkContext().listenerBus().waitUntilEmpty();
    spark.sparkContext().removeSparkListener(counter);
    return new Cost(queries.get() - 1, jobs.get() - 1);
  }

  @ParameterizedTest
  @CsvSource({"true, 8", "p = 1, 4", "id BETWEEN 110 AND 190, 2", "p = 0 AND id > 250, 2"})
  void aScanIsListedOnceAndWithoutAJob(String filter, int files) throws TimeoutException {
    checkDecoded("SELECT * FROM events WHERE id = 3");
    String query = "SELECT * FROM events WHERE " + filter;
    // Without statistics to test, Delta Lake 3.3 maps the list through objects, which takes a job.
    int jobs = SparkRelease.isAtLeast("4.0") || filter.contains("id") ? 0 : 1;
    assertEquals(new Cost(1, jobs), costOf(query));
    assertEquals(files, scanMetric(checkDecoded(query), "numFiles"));
  }

  @Test
  void aChoiceIsKeptForTheSameFiltersAndSettings() throws TimeoutException {
    checkDecoded("SELECT * FROM events WHERE p = 1 AND id < 77");
    String again = "SELECT e.id FROM (SELECT * FROM events) e WHERE e.p = 1 AND e.id < 77";
    assertEquals(new Cost(0, 0), costOf(again));
    assertEquals(1, scanMetric(checkDecoded(again), "numFiles"));
    String wider = "SELECT * FROM events WHERE p = 1 AND id < 177";
    assertEquals(new Cost(1, 0), costOf(wider));
    assertEquals(2, scanMetric(checkDecoded(wider), "numFiles"));
    spark.conf().set("spark.sql.caseSensitive", true);
    try {
      assertEquals(new Cost(1, 0), costOf(again));
    } finally {
      spark.conf().unset("spark.sql.caseSensitive");
    }
  }

  @Test
  void aTableThatIsMadeAnewIsListedAnew() {
    String query = "SELECT sum(id) FROM remade WHERE id > 397";
    create("remade", "");
    assertEquals(List.of("[797]"), sorted(spark.sql(query)));
    spark.sql("DROP TABLE remade");
    spark.sql("CREATE TABLE remade USING delta AS SELECT id FROM range(399)");
    assertEquals(List.of("[398]"), sorted(spark.sql(query)));
  }

  @Test
  void deletedRowsStayAwayUnderLimitsAndInSubqueries() {
    check("SELECT * FROM events LIMIT 70");
    check("SELECT * FROM events WHERE p = 1 LIMIT 70");
    assertEquals(List.of("[1]"), sorted(spark.sql("SELECT (SELECT min(id) FROM events)")));
    SparkPlan joined =
        checkDecoded(
            "SELECT * FROM events a JOIN events VERSION AS OF 0 b USING (id) WHERE id < 30");
    assertEquals(2, nodes(joined).filter(GpuParquetScanExec.class::isInstance).count());
  }

  @Test
  void eachVersionHasItsOwnList() {
    create("growing", "");
    String query = "SELECT sum(id) FROM growing WHERE id > 397";
    assertEquals(List.of("[797]"), sorted(spark.sql(query)));
    spark.sql("INSERT INTO growing VALUES (1000, 5)");
    assertEquals(List.of("[1797]"), sorted(spark.sql(query)));
    spark.sql("DELETE FROM growing WHERE id = 399");
    assertEquals(List.of("[1398]"), sorted(spark.sql(query)));
    assertEquals(
        List.of("[797]"), sorted(spark.sql(query.replace("growing", "growing VERSION AS OF 0"))));
  }

  /** The table's comment is a row of the list. */
  @Test
  void aLongListIsLeftToAJob() throws TimeoutException {
    create("wordy", "x".repeat(5 << 20));
    String query = "SELECT * FROM wordy WHERE p = 1";
    assertEquals(4, scanMetric(checkDecoded(query), "numFiles"));
    assertEquals(new Cost(1, 1), costOf("SELECT * FROM wordy WHERE p = 0"));
  }

  @Test
  void aUsersFunctionOfPartitionsStillRunsInATask() {
    spark
        .udf()
        .register(
            "in_task",
            (UDF1<Integer, Boolean>) p -> TaskContext.get() != null,
            DataTypes.BooleanType);
    assertEquals(8, scanMetric(checkDecoded("SELECT * FROM events WHERE in_task(p)"), "numFiles"));
  }
}
