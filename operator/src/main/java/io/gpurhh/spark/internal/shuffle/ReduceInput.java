package io.gpurhh.spark.internal.shuffle;

import io.gpurhh.internal.column.Batch;
import io.gpurhh.internal.column.BatchIterator;
import io.gpurhh.internal.shuffle.Blocks;
import io.gpurhh.spark.internal.runtime.GpuTask;
import io.gpurhh.spark.internal.transfer.Stopwatch;
import java.nio.ByteBuffer;
import java.util.function.Supplier;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;

/** Joins a reduce task's consecutive blocks of one shape into batches, in order of arrival. */
final class ReduceInput implements BatchIterator {
  /** A task's blocks: those that it reads by itself, and then those that Spark fetches. */
  record Sources(@Nullable LocalBlocks local, Iterator<ByteBuffer> fetched) {}

  private final BatchIterator batches;
  private final Stopwatch reading;
  private final Stopwatch decoding;

  ReduceInput(GpuTask task, Sources sources, SQLMetric readTime, SQLMetric decodeTime) {
    reading = new Stopwatch(readTime);
    decoding = new Stopwatch(decodeTime);
    LocalBlocks local = sources.local();
    Iterator<ByteBuffer> blocks = sources.fetched();
    Blocks.Feed fetched = timed(() -> blocks.hasNext() ? blocks.next() : null);
    batches =
        Blocks.decode(
            task.device(),
            task.batchBytes(),
            decoder ->
                (local != null && local.fill(decoder, this::timed)) || fetched.fill(decoder));
  }

  @Override
  public @Nullable Batch next() {
    return decoding.time(batches::next);
  }

  private Blocks.Feed timed(Supplier<@Nullable ByteBuffer> blocks) {
    return Blocks.feed(() -> decoding.exclude(() -> reading.time(blocks)));
  }
}
