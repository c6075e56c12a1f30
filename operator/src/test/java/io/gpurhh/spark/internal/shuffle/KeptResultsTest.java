package io.gpurhh.spark.internal.shuffle;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gpurhh.internal.column.Batch;
import io.gpurhh.internal.column.Column;
import io.gpurhh.internal.column.ColumnType;
import io.gpurhh.internal.column.HostValues;
import io.gpurhh.internal.device.Device;
import io.gpurhh.internal.shuffle.EncodedBlocks;
import io.gpurhh.spark.internal.runtime.ExecutorRuntime;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Shuffles in local mode, where blocks stay on the device until something moves them. */
class KeptResultsTest extends RouteTest.Context {
  private static final int ROWS = RouteTest.ROWS;
  private static final long ROOM_BYTES = 400_000;
  private static final String SMALL = "id % 31 AS k, IF(id % 7 = 0, NULL, xxhash64(id)) AS v";
  private static final String TEXT = "id AS k, array(repeat(string(id % 9), 200), NULL) AS v";
  private static final String LARGE =
      "id AS k, concat(sha2(string(id), 512), sha2(string(-id), 512), sha2(string(~id), 384)) AS v";

  KeptResultsTest() {
    super(
        Route.FILES,
        new SparkConf().set("spark.gpurhh.internal.keptShuffles", String.valueOf(ROOM_BYTES)));
  }

  @AfterEach
  @Override
  void unregisteringLeavesNoFile() {
    super.unregisteringLeavesNoFile();
    KeptResults.ofExecutor().sweep(Duration.ofDays(1));
    assertEquals(0, keptBytes());
    assertEquals(List.of(), shuffleFiles(""));
  }

  private static long keptBytes() {
    return KeptResults.ofExecutor().evictableBytes();
  }

  private static void askForAllMemory() {
    ExecutorRuntime.get().admission().makeRoom(ExecutorRuntime.get().limitBytes());
  }

  @ParameterizedTest
  @ValueSource(strings = {SMALL, TEXT})
  void blocksAreReadFromTheDeviceAndThenFromTheirFiles(String columns) {
    ShuffleExchangeExec sparks = sparks(columns, 7);
    ShuffleExchangeExec ours = ours(sparks);
    List<List<String>> first = partitionsOf(ours);
    long written = ours.longMetric("shuffleBytesWritten").value();
    assertEquals(List.of(), shuffleFiles(""));
    assertEquals(written, keptBytes());

    askForAllMemory();
    assertEquals(0, keptBytes());
    assertEquals(written, shuffleFiles(".data").stream().mapToLong(f -> f.toFile().length()).sum());
    assertEquals(first, partitionsOf(ours));
    assertEquals(partitionsOf(sparks), first);
    assertEquals(2 * written, ours.longMetric("localBytesRead").value());
    assertEquals(ROWS, ours.longMetric("shuffleRecordsWritten").value());
    assertEquals(2 * ROWS, ours.longMetric("recordsRead").value());
  }

  /** The rest of that map task's blocks then come from its file. */
  @Test
  void aResultMayLeaveBetweenTwoBatches() {
    ShuffleExchangeExec sparks = sparks(SMALL, 1, 1);
    ShuffleExchangeExec ours = ours(sparks);
    List<String> rows =
        ours.execute()
            .toJavaRDD()
            .map(
                row -> {
                  askForAllMemory();
                  return row.toString();
                })
            .collect();
    assertEquals(0, keptBytes());
    assertEquals(partitionsOf(sparks), List.of(rows));
    assertTrue(ours.longMetric("readTime").value() > 0, "nothing was read from the file");
  }

  @Test
  void aTaskThatOutgrowsTheRoomWritesAllItsBlocks() {
    ShuffleExchangeExec sparks = sparks(LARGE, 3, 1);
    ShuffleExchangeExec ours = ours(sparks);
    List<List<String>> partitions = partitionsOf(ours);
    assertTrue(ours.longMetric("shuffleBytesWritten").value() > ROOM_BYTES);
    assertEquals(0, keptBytes());
    assertEquals(partitionsOf(sparks), partitions);
  }

  @Test
  void idleResultsMoveToTheirFiles() {
    ShuffleExchangeExec ours = ours(sparks(SMALL, 3));
    List<List<String>> expected = partitionsOf(ours);
    KeptResults.ofExecutor().sweep(Duration.ofDays(1));
    assertEquals(List.of(), shuffleFiles(""));
    KeptResults.ofExecutor().sweep(Duration.ZERO);
    assertEquals(0, keptBytes());
    assertEquals(2, shuffleFiles(".data").size());
    assertEquals(expected, partitionsOf(ours));
  }

  @Test
  void aResultThatCannotBeWrittenStays() {
    ShuffleExchangeExec ours = ours(sparks(SMALL, 3));
    List<List<String>> expected = partitionsOf(ours);
    long kept = keptBytes();
    Thread.currentThread().interrupt();
    try {
      assertThrows(RuntimeException.class, KeptResultsTest::askForAllMemory);
    } finally {
      Thread.interrupted();
    }
    assertEquals(kept, keptBytes());
    assertEquals(List.of(), shuffleFiles(""));
    assertEquals(expected, partitionsOf(ours));
    askForAllMemory();
    assertEquals(expected, partitionsOf(ours));
    assertEquals(ROWS, ours.longMetric("shuffleRecordsWritten").value());
  }

  @Test
  void aResultThatOthersMayFetchIsKeptAndWrittenAtOnce() throws IOException {
    ShuffleExchangeExec startsTheStore = ours(sparks(SMALL, 1));
    partitionsOf(startsTheStore);
    askForAllMemory();
    KeptResults store = KeptResults.ofExecutor();
    MapResult.Id id = new MapResult.Id(startsTheStore.shuffleDependency().shuffleId(), 999);
    MapResult result = new MapResult(store, id, 1, true);
    try (Device device = new Device(store.backend());
        Column column = HostValues.upload(device, ColumnType.INT64, List.of(1L, 50L, 7L));
        Batch batch = new Batch(3, List.of(column));
        EncodedBlocks run = EncodedBlocks.of(device, batch, List.of(), 1)) {
      result.add(run);
      result.commit();
      assertEquals(run.bytes(), keptBytes());
      assertEquals(run.bytes(), Files.size(shuffleFiles("_999_0.data").get(0)));
    }
    MapResult.Loan loan = store.lend(id, 0, 1);
    assertEquals(3, loan.blocks().get(0).block().rows());
    loan.memory().close();
    askForAllMemory();
    assertNull(store.lend(id, 0, 1));
    assertEquals(1, shuffleFiles("_999_0.data").size());
  }

  @Test
  void aFailedMapTaskKeepsNothing() {
    ShuffleExchangeExec ours = ours(sparks("1 div (id - 2999) AS k, xxhash64(id) AS v", 3, 1));
    assertThrows(Exception.class, () -> partitionsOf(ours));
    assertEquals(0, keptBytes());
  }
}
