package io.gpurhh.spark.internal.shuffle;

import io.gpurhh.internal.device.Resource;
import io.gpurhh.internal.device.Scope;
import io.gpurhh.internal.device.Staging;
import io.gpurhh.internal.shuffle.BlockFileReader;
import io.gpurhh.internal.shuffle.BlockFormat;
import io.gpurhh.spark.internal.compat.Shuffles;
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
import java.util.NoSuchElementException;
import org.apache.commons.lang3.function.Failable;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.network.buffer.FileSegmentManagedBuffer;
import org.apache.spark.shuffle.FetchFailedException;
import org.apache.spark.shuffle.ShuffleReadMetricsReporter;
import org.apache.spark.shuffle.sort.SortShuffleManager;
import org.apache.spark.storage.BlockId;
import org.apache.spark.storage.BlockManagerId;
import org.apache.spark.storage.ShuffleBlockBatchId;
import org.apache.spark.storage.ShuffleBlockId;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Tuple3;
import scala.collection.AbstractIterator;

/**
 * The blocks that map tasks of this executor wrote, read straight from their files. Spark's streams
 * would copy each three times more. As there, any fault is a fetch failure.
 */
final class LocalBlocks extends AbstractIterator<ByteBuffer> implements Resource {
  /** Neighbouring partitions of one map task's file; the end is exclusive. */
  private record Fetch(BlockManagerId owner, int mapIndex, ShuffleBlockId first, int end) {}

  private final TaskContext task;
  private final ShuffleReadMetricsReporter reporter;
  private final boolean fetchesTogether;
  private final Deque<Fetch> fetches = new ArrayDeque<>();
  private final Staging memory;
  private final Scope file = new Scope();
  private @Nullable BlockFileReader reader;
  private @Nullable ByteBuffer pending;

  LocalBlocks(TaskContext task, ShuffleReadMetricsReporter reporter, boolean fetchesTogether) {
    this.task = task;
    this.reporter = reporter;
    this.fetchesTogether = fetchesTogether;
    memory = new Staging(ExecutorRuntime.get().budgetOf(task).device());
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

  @Override
  public boolean hasNext() {
    while (pending == null && !fetches.isEmpty()) {
      task.killTaskIfInterrupted();
      pending = read(fetches.getFirst());
      if (pending == null) {
        fetches.removeFirst();
        reader = null;
        file.close();
      }
    }
    if (pending == null) {
      close();
    }
    return pending != null;
  }

  /** The block is valid until the iterator is used again. */
  @Override
  public ByteBuffer next() {
    ByteBuffer block = hasNext() ? pending : null;
    if (block == null) {
      throw new NoSuchElementException();
    }
    pending = null;
    reporter.incRecordsRead(BlockFormat.rows(block));
    return block;
  }

  private @Nullable ByteBuffer read(Fetch fetch) {
    try {
      if (reader == null) {
        reader = open(fetch);
      }
      return reader.next();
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
            ((SortShuffleManager) Shuffles.manager())
                .shuffleBlockResolver()
                .getBlockData(
                    new ShuffleBlockBatchId(id.shuffleId(), id.mapId(), id.reduceId(), fetch.end),
                    Option.empty());
    FileChannel channel = FileChannel.open(range.getFile().toPath());
    file.own(() -> Failable.run(channel::close));
    reporter.incLocalBlocksFetched(1);
    reporter.incLocalBytesRead(range.getLength());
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
