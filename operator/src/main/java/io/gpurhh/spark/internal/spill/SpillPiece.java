package io.gpurhh.spark.internal.spill;

import io.gpurhh.internal.device.Resource;
import io.gpurhh.internal.device.Scope;
import io.gpurhh.internal.shuffle.Blocks;
import io.gpurhh.internal.shuffle.EncodedBlock;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.SparkEnv;

/** Blocks in the order they came: on the heap while there is room, and from then on in a file. */
final class SpillPiece implements Resource {
  /** An array's header, and its place in the list. */
  private static final int OVERHEAD_BYTES = 32;

  private final SpillMemory memory;
  private final List<byte[]> kept = new ArrayList<>();
  private final SpillFile file = new SpillFile(SparkEnv.get());
  private long keptBytes;
  private long rows;
  private long decodedBytes;

  SpillPiece(SpillMemory memory) {
    this.memory = memory;
  }

  /** Returns whether the block went to disk. */
  boolean append(EncodedBlock block, ByteBuffer bytes) throws IOException {
    rows += block.rows();
    decodedBytes += block.decodedBytes();
    long heapBytes = (long) block.bytes() + OVERHEAD_BYTES;
    if (!file.isEmpty() || !memory.tryTake(heapBytes)) {
      file.append(bytes);
      return true;
    }
    keptBytes += heapBytes;
    byte[] copy = new byte[block.bytes()];
    bytes.get(copy);
    kept.add(copy);
    return false;
  }

  long rows() {
    return rows;
  }

  long decodedBytes() {
    return decodedBytes;
  }

  /** Its blocks, which can be read until {@code scope} closes. */
  Blocks.Source read(Scope scope) {
    Iterator<byte[]> first = kept.iterator();
    Blocks.Source rest = file.read(scope);
    return () ->
        first.hasNext()
            ? ByteBuffer.wrap(first.next()).order(ByteOrder.LITTLE_ENDIAN)
            : rest.next();
  }

  @Override
  public void close() {
    kept.clear();
    memory.giveBack(keptBytes);
    keptBytes = 0;
    file.close();
  }
}
