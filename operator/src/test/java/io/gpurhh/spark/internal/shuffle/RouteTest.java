package io.gpurhh.spark.internal.shuffle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gpurhh.internal.device.Leaks;
import io.gpurhh.spark.internal.compat.Scala;
import io.gpurhh.spark.internal.compat.Shuffles;
import io.gpurhh.spark.internal.transfer.GpuUploadExec;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.rdd.RDD;
import org.apache.spark.scheduler.MapStatus;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.storage.BlockManagerId;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import scala.Option;

/** Runs the exchange over each route, in a Spark context of its own. */
class RouteTest {
  static final int ROWS = 3000;
  private static final String SECRET =
      "a text that is too long to be packed, and so is compressed or left alone";

  private static SparkConf withoutKeeping() {
    return new SparkConf().set("spark.gpurhh.internal.keptShuffles", "0");
  }

  @Nested
  class PlainFiles extends Cases {
    PlainFiles() {
      super(
          Route.FILES,
          withoutKeeping()
              .set("spark.shuffle.readHostLocalDisk", "false")
              .set("spark.shuffle.io.maxRetries", "0"));
    }

    /** The first map task's file is said to be another executor's, which has this one's port. */
    @ParameterizedTest
    @EnumSource(Damage.class)
    void aFileOfAnotherExecutorIsFetchedAndChecked(Damage damage) throws IOException {
      ShuffleExchangeExec ours = ours(sparks("id AS k, xxhash64(id) AS v", 3));
      List<List<String>> expected = partitionsOf(ours);
      MapOutputTrackerMaster outputs = (MapOutputTrackerMaster) SparkEnv.get().mapOutputTracker();
      int shuffle = ours.shuffleDependency().shuffleId();
      MapStatus first = outputs.shuffleStatuses().apply(shuffle).mapStatuses()[0];
      BlockManagerId here = first.location();
      outputs.updateMapOutput(
          shuffle,
          first.mapId(),
          BlockManagerId.apply("other", here.host(), here.port(), Option.empty()));
      assertEquals(sets(expected), sets(partitionsOf(ours)));
      assertEquals(3, ours.longMetric("remoteBlocksFetched").value());
      assertEquals(2 * ROWS, ours.longMetric("recordsRead").value());

      damage.applyTo(shuffleFiles("_" + first.mapId() + "_0.data").get(0));
      assertEquals(sets(expected), sets(partitionsOf(ours)));
      assertTrue(ours.longMetric("shuffleRecordsWritten").value() > ROWS);
    }

    private static List<Set<String>> sets(List<List<String>> partitions) {
      return partitions.stream().map(Set::copyOf).toList();
    }

    @Test
    void longTextIsCompressed() throws IOException {
      assertFalse(isReadableOnDisk());
    }

    @Test
    void adaptiveExecutionSeesThatConstantRowsAreLarge() {
      ShuffleExchangeExec ours = ours(sparks("1 + id div 9999 AS k, 'constant' AS s", 1));
      partitionsOf(ours);
      long[] reported =
          ((MapOutputTrackerMaster) SparkEnv.get().mapOutputTracker())
              .getStatistics(ours.shuffleDependency())
              .bytesByPartitionId();
      long decoded = ours.longMetric("dataSize").value();
      assertTrue(ours.longMetric("shuffleBytesWritten").value() < decoded / 20);
      assertTrue(reported[0] >= decoded / 4);
    }
  }

  @Nested
  class UncompressedFiles extends Context {
    UncompressedFiles() {
      super(Route.FILES, withoutKeeping().set("spark.shuffle.compress", "false"));
    }

    @Test
    void nothingCompressesTheBlocks() throws IOException {
      assertTrue(isReadableOnDisk());
    }
  }

  @Nested
  class EncryptedRecords extends Cases {
    EncryptedRecords() {
      super(Route.RECORDS, new SparkConf().set("spark.io.encryption.enabled", "true"));
    }

    @Test
    void theBlocksAreEncrypted() throws IOException {
      assertFalse(isReadableOnDisk());
    }
  }

  enum Damage {
    DELETED,
    TRUNCATED,
    ALTERED;

    void applyTo(Path file) throws IOException {
      byte[] bytes = Files.readAllBytes(file);
      int at = new Random(1).nextInt(bytes.length);
      bytes[at] ^= 1;
      switch (this) {
        case DELETED -> Files.delete(file);
        case TRUNCATED -> Files.write(file, Arrays.copyOf(bytes, at));
        case ALTERED -> Files.write(file, bytes);
      }
    }
  }

  @TestInstance(TestInstance.Lifecycle.PER_CLASS)
  abstract static class Context {
    private final Route route;
    private final SparkConf conf;
    private SparkSession spark;

    Context(Route route, SparkConf conf) {
      this.route = route;
      this.conf = conf;
    }

    @BeforeAll
    void start() {
      spark =
          SparkSession.builder()
              .master("local[2]")
              .config(conf)
              .config("spark.plugins", "io.gpurhh.spark.GpurhhPlugin")
              .config("spark.gpurhh.backend", System.getProperty("gpurhh.test.backend", "host"))
              .config("spark.gpurhh.internal.batchBytes", "8k")
              .config("spark.driver.host", "localhost")
              .config("spark.ui.enabled", false)
              .config("spark.cleaner.referenceTracking", false)
              .config("spark.sql.ansi.enabled", true)
              // The tests place our exchange themselves.
              .config("spark.gpurhh.enabled", false)
              .config("spark.sql.adaptive.enabled", false)
              .config("spark.shuffle.sort.bypassMergeThreshold", 5)
              .getOrCreate();
      assertEquals(route, Route.in(SparkEnv.get()));
    }

    @AfterAll
    void stop() {
      spark.stop();
    }

    @AfterEach
    void unregisteringLeavesNoFile() {
      for (int id = spark.sparkContext().newShuffleId(); id >= 0; id--) {
        Shuffles.manager().unregisterShuffle(id);
      }
      assertEquals(List.of(), shuffleFiles(""));
      assertEquals(List.of(), Leaks.drain());
    }

    boolean isReadableOnDisk() throws IOException {
      partitionsOf(ours(sparks("id AS k, '" + SECRET + "' AS s", 2)));
      return Files.readString(shuffleFiles(".data").get(0), ISO_8859_1).contains(SECRET.repeat(3));
    }

    ShuffleExchangeExec sparks(String columns, int partitions) {
      return sparks(columns, partitions, 2);
    }

    ShuffleExchangeExec sparks(String columns, int partitions, int maps) {
      String query =
          "SELECT /*+ REPARTITION(%d, k) */ %s FROM range(0, %d, 1, %d)"
              .formatted(partitions, columns, ROWS, maps);
      return (ShuffleExchangeExec) spark.sql(query).queryExecution().executedPlan();
    }

    static ShuffleExchangeExec ours(ShuffleExchangeExec sparks) {
      SparkPlan upload = new GpuUploadExec(new RowToColumnarExec(sparks.child()));
      return GpuShuffleExchangeExec.replacing(sparks).withNewChildInternal(upload);
    }

    static List<List<String>> partitionsOf(ShuffleExchangeExec exchange) {
      RDD<InternalRow> rows = exchange.execute();
      return rows.toJavaRDD().map(InternalRow::toString).glom().map(List::copyOf).collect();
    }

    static List<Path> shuffleFiles(String suffix) {
      return Scala.list(SparkEnv.get().blockManager().diskBlockManager().getAllFiles()).stream()
          .filter(file -> file.getName().contains("shuffle") && file.getName().endsWith(suffix))
          .map(File::toPath)
          .sorted()
          .toList();
    }
  }

  /** What must hold on every route. */
  abstract static class Cases extends Context {
    Cases(Route route, SparkConf conf) {
      super(route, conf);
    }

    /** Spark uses another writer above the threshold. */
    @ParameterizedTest
    @ValueSource(ints = {3, 40})
    void partitionsHoldSparksRowsInSparksOrder(int partitions) {
      ShuffleExchangeExec sparks = sparks("id % 31 AS k, id AS v", partitions);
      ShuffleExchangeExec ours = ours(sparks);
      assertEquals(partitionsOf(sparks), partitionsOf(ours));
      Statistics statistics = ours.runtimeStatistics();
      assertEquals(ROWS, statistics.rowCount().get().toInt());
      assertEquals(16 * ROWS, statistics.sizeInBytes().toInt());
      assertEquals(ROWS, ours.longMetric("recordsRead").value());
    }

    @ParameterizedTest
    @EnumSource(Damage.class)
    void aDamagedFileIsWrittenAgain(Damage damage) throws IOException {
      ShuffleExchangeExec ours = ours(sparks("id AS k, xxhash64(id) AS v", 3));
      List<List<String>> expected = partitionsOf(ours);
      damage.applyTo(shuffleFiles(".data").get(0));
      assertEquals(expected, partitionsOf(ours));
      assertTrue(ours.longMetric("shuffleRecordsWritten").value() > ROWS);
    }

    @Test
    void aFailedMapTaskLeavesNothing() {
      ShuffleExchangeExec ours = ours(sparks("1 div (id - 2999) AS k, id AS v", 3, 1));
      Exception error = assertThrows(Exception.class, () -> partitionsOf(ours));
      assertTrue(error.getMessage().contains("DIVIDE_BY_ZERO"), error.getMessage());
      assertEquals(List.of(), shuffleFiles(""));
    }
  }
}
