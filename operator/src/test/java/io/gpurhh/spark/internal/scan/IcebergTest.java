package io.gpurhh.spark.internal.scan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.gpurhh.spark.internal.compat.Scala;
import io.gpurhh.spark.internal.compat.SparkRelease;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.spark.Spark3Util;
import org.apache.iceberg.types.Types;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What Iceberg has and Delta Lake lacks. */
@EnabledIf("hasIceberg")
@Tag("slow")
class IcebergTest extends SmallSplitsTestBase {
  @Test
  void partitionsMergeOnlyWhereNoQueryCanTell() {
    spark.conf().unset("spark.sql.files.maxPartitionBytes");
    spark.sql(
        "CREATE TABLE ice.db.many USING iceberg TBLPROPERTIES ('read.split.open-file-cost'='134217728')"
            + " AS SELECT id FROM range(0, 800, 1, 8)");
    String grouped = "SELECT id % 3, sum(id) FROM ice.db.many GROUP BY 1";
    assertEquals(2, tasksOfScan(grouped));
    assertEquals(
        8, tasksOfScan("SELECT spark_partition_id(), sum(id) FROM ice.db.many GROUP BY 1"));
    spark.sql("ALTER TABLE ice.db.many SET TBLPROPERTIES ('read.split.target-size'='9000')");
    assertEquals(8, tasksOfScan(grouped));
  }

  private static int tasksOfScan(String query) {
    return nodes(checkDecoded(query))
        .filter(GpuIcebergScanExec.class::isInstance)
        .mapToInt(scan -> scan.executeColumnar().getNumPartitions())
        .sum();
  }

  @Test
  void scansOfOneVersionShareTheirBroadcasts() {
    spark.sql("CREATE TABLE ice.db.once USING iceberg AS SELECT id FROM range(100)");
    String query = "SELECT id % 3, sum(id) FROM ice.db.once WHERE id > 5 GROUP BY 1";
    assertEquals(2, broadcastsToPlan(query), "Iceberg broadcasts the table and its FileIO");
    assertEquals(0, broadcastsToPlan("SELECT * FROM ice.db.once"));
    spark.sql("ALTER TABLE ice.db.once ADD PARTITION FIELD bucket(2, id)");
    spark.sql("INSERT INTO ice.db.once VALUES (1000)");
    assertEquals(2, broadcastsToPlan(query));
    checkDecoded("SELECT id, _spec_id, _partition FROM ice.db.once");
  }

  private static long broadcastsToPlan(String query) {
    long before = nextBroadcast();
    spark.sql(query).queryExecution().executedPlan();
    return nextBroadcast() - before - 1;
  }

  private static long nextBroadcast() {
    return spark.sparkContext().broadcast("", Scala.classTag(String.class)).id();
  }

  /** Spark takes the days to be of 16 bytes each, and the sales of 24. */
  @ParameterizedTest
  @CsvSource({"2000, LeftSemi", "200, might_contain"})
  void aFilteredTableNarrowsAnotherBeforeItsShuffle(int smallBytes, String test) {
    assumeTrue(SparkRelease.isAtLeast("4.1"), "earlier tables are not tied to one snapshot");
    spark.sql(
        "CREATE OR REPLACE TABLE ice.db.sales USING iceberg AS SELECT id AS item, id % 100 AS day FROM range(5000)");
    spark.sql(
        "CREATE OR REPLACE TABLE ice.db.days USING iceberg AS SELECT id AS day, id % 10 AS kind FROM range(100)");
    spark.conf().set("spark.sql.autoBroadcastJoinThreshold", smallBytes);
    try {
      SparkPlan plan =
          checkDecoded(
              "SELECT a.item FROM ice.db.sales a JOIN ice.db.sales b USING (item)"
                  + " JOIN ice.db.days d ON a.day = d.day WHERE kind = 3");
      assertTrue(plan.toString().contains(test), plan::toString);
      assertTrue(
          nodes(plan)
              .filter(node -> node.nodeName().equals("GpuShuffleExchange"))
              .anyMatch(node -> node.longMetric("shuffleRecordsWritten").value() == 500),
          plan::toString);
    } finally {
      spark.conf().unset("spark.sql.autoBroadcastJoinThreshold");
    }
  }

  @Test
  void defaultsRuntimeFiltersAndPartitionedJoins() throws Exception {
    create("ice.db.facts", "iceberg", iceberg(3, "merge-on-read"));
    Spark3Util.loadIcebergTable(spark, "ice.db.facts")
        .updateSchema()
        .addColumn("colour", Types.StringType.get(), Literal.of("red"))
        .commit();
    spark.sql("REFRESH TABLE ice.db.facts");
    checkDecoded("SELECT colour, count(*) FROM ice.db.facts WHERE id % 2 = 0 GROUP BY 1");
    spark.sql(
        "CREATE TABLE ice.db.parts USING iceberg PARTITIONED BY (p) AS SELECT int(id) AS p, string(id) AS name FROM range(3)");
    SparkPlan pruned =
        checkDecoded(
            "SELECT /*+ BROADCAST(parts) */ id FROM ice.db.facts JOIN ice.db.parts USING (p) WHERE name LIKE '%1'");
    assertEquals(500 + 3, scanMetric(pruned, "numOutputRows"));
    spark.conf().set("spark.sql.iceberg.planning.preserve-data-grouping", true);
    try {
      SparkPlan joined =
          checkDecoded(
              "SELECT /*+ MERGE(parts) */ id, name FROM ice.db.facts JOIN ice.db.parts USING (p)");
      assertTrue(
          nodes(joined).noneMatch(node -> node.nodeName().contains("Exchange")), joined::toString);
    } finally {
      spark.conf().unset("spark.sql.iceberg.planning.preserve-data-grouping");
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void equalityDeletes(int version) throws Exception {
    String name = "ice.db.upserts" + version;
    spark.sql(
        "CREATE TABLE %s USING iceberg TBLPROPERTIES (%s) AS %s"
            .formatted(name, iceberg(version, "merge-on-read"), ROWS.formatted(0, 1500)));
    spark.sql("DELETE FROM " + name + " WHERE id % 100 = 1");
    Table table = Spark3Util.loadIcebergTable(spark, name);
    deleteEqual(table, "id", Arrays.asList(7L, 1402L));
    deleteEqual(table, "s", Arrays.asList(null, "5"));
    // Only earlier rows are deleted.
    spark.sql("INSERT INTO " + name + " " + ROWS.formatted(4, 8));
    for (String query :
        List.of(
            "SELECT * FROM %s",
            "SELECT count(*), sum(n) FROM %s",
            "SELECT id, _deleted, _pos FROM %s",
            "SELECT n FROM %s WHERE id IN (7, 1402, 1403)",
            "SELECT id FROM %s WHERE nested.a = 2 AND s IS NULL")) {
      checkDecoded(query.formatted(name));
    }
    assertEquals(
        List.of("[0]", "[2]", "[3]", "[4]", "[5]", "[6]", "[6]", "[7]"),
        sorted(spark.sql("SELECT id FROM " + name + " WHERE id < 8")));
  }

  private static void deleteEqual(Table table, String column, List<?> values) throws IOException {
    Schema key = table.schema().select(column);
    EqualityDeleteWriter<org.apache.iceberg.data.Record> writer =
        Parquet.writeDeletes(
                table.io().newOutputFile(table.location() + "/" + column + "-deletes.parquet"))
            .forTable(table)
            .rowSchema(key)
            .createWriterFunc(GenericParquetWriter::create)
            .equalityFieldIds(key.findField(column).fieldId())
            .buildEqualityWriter();
    try (writer) {
      values.forEach(
          value ->
              writer.write(
                  GenericRecord.create(key).copy(Collections.singletonMap(column, value))));
    }
    table.newRowDelta().addDeletes(writer.toDeleteFile()).commit();
  }
}
