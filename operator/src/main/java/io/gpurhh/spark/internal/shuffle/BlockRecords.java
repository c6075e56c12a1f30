package io.gpurhh.spark.internal.shuffle;

import io.gpurhh.internal.device.Device;
import io.gpurhh.internal.device.Resource;
import io.gpurhh.internal.shuffle.BlockDownload;
import io.gpurhh.internal.shuffle.BlockDownload.StagedBlocks;
import io.gpurhh.internal.shuffle.EncodedBlock;
import io.gpurhh.internal.shuffle.EncodedBlocks;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.NoSuchElementException;
import org.apache.spark.shuffle.ShuffleWriteMetricsReporter;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;
import scala.collection.AbstractIterator;
import scala.collection.Iterator;

/** A map task's blocks as pairs of a partition and bytes, for {@link Route#RECORDS}. */
final class BlockRecords extends AbstractIterator<Object> implements Resource {
  private final Device device;
  private final Iterator<Object> runs;
  private final ShuffleWriteMetricsReporter reporter;
  private final Deque<EncodedBlock> blocks = new ArrayDeque<>();
  private ByteBuffer bytes = ByteBuffer.allocate(0);
  private @Nullable BlockDownload run;

  BlockRecords(Device device, Iterator<Object> runs, ShuffleWriteMetricsReporter reporter) {
    this.device = device;
    this.runs = runs;
    this.reporter = reporter;
  }

  @Override
  public boolean hasNext() {
    while (blocks.isEmpty() && (run != null || runs.hasNext())) {
      if (run == null) {
        run = new BlockDownload(device, (EncodedBlocks) runs.next(), false);
      }
      long start = System.nanoTime();
      StagedBlocks chunk = run.next();
      reporter.incWriteTime(System.nanoTime() - start);
      if (chunk == null) {
        close();
      } else {
        bytes = chunk.bytes().duplicate();
        blocks.addAll(chunk.blocks());
      }
    }
    return !blocks.isEmpty();
  }

  @Override
  public Object next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    EncodedBlock block = blocks.remove();
    byte[] copy = new byte[block.bytes()];
    bytes.get(copy);
    reporter.incRecordsWritten(block.rows() - 1L);
    return new Tuple2<>(block.partition(), ByteBuffer.wrap(copy));
  }

  @Override
  public void close() {
    try (BlockDownload unused = run) {
      run = null;
    }
  }
}
