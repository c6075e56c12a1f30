package io.gpurhh.spark.internal.shuffle;

import io.gpurhh.internal.column.Batch;
import io.gpurhh.internal.column.BatchIterator;
import io.gpurhh.internal.column.Gather;
import io.gpurhh.internal.device.Device;
import io.gpurhh.internal.device.Resource;
import io.gpurhh.internal.device.Scope;
import io.gpurhh.internal.memory.Halving;
import io.gpurhh.internal.shuffle.EncodedBlock;
import io.gpurhh.internal.shuffle.EncodedBlocks;
import io.gpurhh.spark.internal.runtime.GpuTask;
import io.gpurhh.spark.internal.transfer.Stopwatch;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;
import scala.collection.AbstractIterator;

/**
 * A map task's blocks, in runs that are each ordered by partition. For a file, encoded batches wait
 * on the device until they fill a batch's room, so that most tasks have one run and never merge.
 */
final class MapOutput extends AbstractIterator<EncodedBlocks> implements Resource {
  /** Every waiting block is also an object on the heap, so even tiny ones count for this much. */
  private static final long LEAST_BLOCK_BYTES = 4 << 10;

  private final GpuTask task;
  private final Scope owned = new Scope();
  private final Partitioner.Work work;
  private final Route route;
  private final SQLMetric dataSize;
  private final Stopwatch watch;
  private @Nullable EncodedBlocks run;
  private boolean isGiven;
  private long encodedRows;

  MapOutput(
      GpuTask task,
      BatchIterator input,
      Partitioner partitioner,
      Route route,
      SQLMetric dataSize,
      SQLMetric time) {
    this.task = task;

    this.route = route;
    this.dataSize = dataSize;
    this.watch = new Stopwatch(time);
    work = partitioner.open(task, () -> watch.exclude(input::next), owned);
  }

  @Override
  public boolean hasNext() {
    if (run == null || isGiven) {
      closeRun();
      task.context().killTaskIfInterrupted();
      run = watch.time(this::nextRun);
      isGiven = false;
    }
    return run != null;
  }

  /** The run is valid until the iterator is used again. */
  @Override
  public EncodedBlocks next() {
    EncodedBlocks next = hasNext() ? run : null;
    if (next == null) {
      throw new NoSuchElementException();
    }
    isGiven = true;
    return next;
  }

  private @Nullable EncodedBlocks nextRun() {
    long roomBytes = route == Route.FILES ? task.batchBytes() : 1;
    try (Scope scope = new Scope()) {
      List<EncodedBlocks> parts = new ArrayList<>();
      while (roomBytes > 0) {
        try (Batch batch = work.batches().next()) {
          if (batch == null) {
            break;
          } else if (batch.rows() > 0) {
            EncodedBlocks part = scope.own(encode(batch));
            parts.add(part);
            roomBytes -= Math.max(part.bytes(), LEAST_BLOCK_BYTES * part.blocks().size());
            dataSize.add(part.blocks().stream().mapToLong(EncodedBlock::decodedBytes).sum());
          }
        }
      }
      return parts.isEmpty() ? null : EncodedBlocks.merge(task.device(), parts);
    }
  }

  /** Partitions and encodes a batch that has rows, in parts if its keys are too long at once. */
  private EncodedBlocks encode(Batch batch) {
    Device device = task.device();
    Halving halving = new Halving(device, batch.rows());
    try (Scope scope = new Scope()) {
      List<EncodedBlocks> parts = new ArrayList<>();
      for (int done = 0; done < batch.rows(); ) {
        int first = done;
        done +=
            halving.step(
                batch.rows() - first,
                count -> {
                  try (Batch part = Gather.range(device, batch, first, count)) {
                    parts.add(scope.own(work.encoder().encode(part, encodedRows + first)));
                    return count;
                  }
                });
      }
      encodedRows += batch.rows();
      return EncodedBlocks.merge(device, parts);
    }
  }

  @Override
  public void close() {
    try (owned) {
      closeRun();
    }
  }

  private void closeRun() {
    try (EncodedBlocks unused = run) {
      run = null;
    }
  }
}
