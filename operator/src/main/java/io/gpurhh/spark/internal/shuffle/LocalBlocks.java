package io.gpurhh.spark.internal.shuffle;

import io.gpurhh.internal.device.Device;
import io.gpurhh.internal.device.Resource;
import io.gpurhh.internal.device.Scope;
import io.gpurhh.internal.device.Staging;
import io.gpurhh.internal.shuffle.BlockDecoder;
import io.gpurhh.internal.shuffle.BlockFileReader;
import io.gpurhh.internal.shuffle.BlockFormat;
import io.gpurhh.internal.shuffle.Blocks;
import io.gpurhh.internal.shuffle.EncodedBlock;
import io.gpurhh.internal.shuffle.PlacedBlock;
import io.gpurhh.spark.internal.runtime.ExecutorRuntime;
import io.gpurhh.spark.internal.runtime.TaskGate;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.lang3.function.Failable;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.network.buffer.FileSegmentManagedBuffer;
import org.apache.spark.shuffle.FetchFailedException;
import org.apache.spark.shuffle.ShuffleReadMetricsReporter;
import org.apache.spark.storage.BlockId;
import org.apache.spark.storage.BlockManagerId;
import org.apache.spark.storage.ShuffleBlockBatchId;
import org.apache.spark.storage.ShuffleBlockId;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Tuple3;

/**
 * The blocks that map tasks of this executor made, decoded where they lie on the device or else
 * read straight from their files. Spark's streams would copy each three times more. As there, any
 * fault is a fetch failure.
 */
final class LocalBlocks implements Resource {
  /** Neighbouring partitions of one map task's file; the end is exclusive. */
  private record Fetch(BlockManagerId owner, int mapIndex, ShuffleBlockId first, int end) {}

  private final TaskContext task;
  private final ShuffleReadMetricsReporter reporter;
  private final boolean fetchesTogether;
  private final Deque<Fetch> fetches = new ArrayDeque<>();
  private final Device device;
  private final KeptResults kept;
  private final Staging memory;
  private final Scope file = new Scope();
  private @Nullable BlockFileReader reader;
  private Blocks.@Nullable Feed fromFile;

  /** How many of the first fetch's blocks were taken from the device. */
  private int blocksTaken;

  LocalBlocks(TaskContext task, ShuffleReadMetricsReporter reporter, boolean fetchesTogether) {
    this.task = task;
    this.reporter = reporter;
    this.fetchesTogether = fetchesTogether;
    device = ExecutorRuntime.get().budgetOf(task).device();
    memory = new Staging(device);
    kept = KeptResults.ofExecutor();
    TaskGate.of(task).closeAtEnd(this);
  }

  /** Takes on the reading of an executor's partitions, if it is this one. */
  boolean takes(BlockManagerId owner, List<Tuple3<BlockId, Object, Object>> partitions) {
    if (!owner.executorId().equals(SparkEnv.get().executorId())) {
      return false;
    }
    for (Tuple3<BlockId, Object, Object> partition : partitions) {
      ShuffleBlockId id = (ShuffleBlockId) partition._1();
      boolean continues =
          fetchesTogether && !fetches.isEmpty() && fetches.getLast().first.mapId() == id.mapId();
      ShuffleBlockId first = continues ? fetches.removeLast().first : id;
      fetches.add(new Fetch(owner, (Integer) partition._3(), first, id.reduceId() + 1));
    }
    return true;
  }

  /** As {@link Blocks.Feed#fill}. Files go through the feeds that {@code feeds} makes. */
  boolean fill(BlockDecoder decoder, Function<Supplier<@Nullable ByteBuffer>, Blocks.Feed> feeds)
      throws IOException {
    if (!fetches.isEmpty()) {
      // A task that queued for its share with loans would hold memory that others have evicted.
      decoder.borrow(device.allocate(0));
    }
    while (!fetches.isEmpty()) {
      task.killTaskIfInterrupted();
      Fetch fetch = fetches.getFirst();
      MapResult.Loan loan = fromFile == null ? lend(fetch) : null;
      if (loan == null && fromFile == null) {
        fromFile = feeds.apply(() -> read(fetch));
      }
      if (loan != null ? fill(decoder, loan) : Objects.requireNonNull(fromFile).fill(decoder)) {
        return true;
      }
      fetches.removeFirst();
      reporter.incLocalBlocksFetched(1);
      blocksTaken = 0;
      fromFile = null;
      reader = null;
      file.close();
    }
    close();
    return false;
  }

  private MapResult.@Nullable Loan lend(Fetch fetch) {
    ShuffleBlockId id = fetch.first;
    return kept.lend(new MapResult.Id(id.shuffleId(), id.mapId()), id.reduceId(), fetch.end);
  }

  private boolean fill(BlockDecoder decoder, MapResult.Loan loan) {
    decoder.borrow(loan.memory());
    List<PlacedBlock> blocks = loan.blocks();
    for (; blocksTaken < blocks.size() && decoder.add(blocks.get(blocksTaken)); blocksTaken++) {
      EncodedBlock block = blocks.get(blocksTaken).block();
      count(block.rows(), block.bytes());
    }
    return blocksTaken < blocks.size();
  }

  private void count(int rows, int bytes) {
    reporter.incRecordsRead(rows);
    reporter.incLocalBytesRead(bytes);
  }

  /** The block is valid until the next call. */
  private @Nullable ByteBuffer read(Fetch fetch) {
    task.killTaskIfInterrupted();
    try {
      if (reader == null) {
        reader = open(fetch);
        // A result may leave the device between two batches. Its file has the same blocks.
        for (int skipped = 0; skipped < blocksTaken; skipped++) {
          reader.next();
        }
      }
      ByteBuffer block = reader.next();
      if (block != null) {
        count(BlockFormat.rows(block), block.limit());
      }
      return block;
    } catch (ClosedByInterruptException e) {
      throw new UncheckedIOException("Interrupted while reading a shuffle file", e);
    } catch (IOException e) {
      ShuffleBlockId id = fetch.first;
      Platform.throwException(
          new FetchFailedException(
              fetch.owner, id.shuffleId(), id.mapId(), fetch.mapIndex, id.reduceId(), e));
      throw new AssertionError(e);
    }
  }

  private BlockFileReader open(Fetch fetch) throws IOException {
    ShuffleBlockId id = fetch.first;
    FileSegmentManagedBuffer range =
        (FileSegmentManagedBuffer)
            kept.files()
                .resolver()
                .getBlockData(
                    new ShuffleBlockBatchId(id.shuffleId(), id.mapId(), id.reduceId(), fetch.end),
                    Option.empty());
    FileChannel channel = FileChannel.open(range.getFile().toPath());
    file.own(() -> Failable.run(channel::close));
    return new BlockFileReader(
        channel, range.getOffset(), range.getLength(), fetch.end - 1, memory);
  }

  @Override
  public void close() {
    try (memory) {
      file.close();
    }
  }
}
