package io.gpurhh.internal.shuffle;

import static io.gpurhh.internal.shuffle.BlockFormat.SHAPE_AT;
import static io.gpurhh.internal.shuffle.BlockFormat.require;

import io.gpurhh.internal.device.Staging;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/**
 * Reads the blocks in a range of a file, with the checks of a {@link BlockInputStream}. It reads
 * many at once, and gives each where it lies, so none passes through the heap.
 */
public final class BlockFileReader implements Blocks.Source {
  /** Bytes are checked and copied on while they are still in the core's cache. */
  private static final int WINDOW_BYTES = 512 << 10;

  private final FileChannel file;
  private final long end;
  private final int lastPartition;
  private final Staging memory;

  /** What has been read of the file from {@code position} on. */
  private ByteBuffer window = ByteBuffer.allocate(0);

  private long position;
  private boolean mayEnd;

  /** The blocks are in the order of their partitions, and must reach {@code lastPartition}. */
  public BlockFileReader(
      FileChannel file, long start, long bytes, int lastPartition, Staging memory) {
    this.file = file;
    this.position = start;
    this.end = start + bytes;
    this.lastPartition = lastPartition;
    this.memory = memory;
  }

  @Override
  public @Nullable ByteBuffer next() throws IOException {
    if (position == end && mayEnd) {
      return null;
    }
    int length = BlockFormat.length(peek(SHAPE_AT));
    ByteBuffer block = peek(length);
    BlockFormat.verify(block);
    mayEnd = BlockFormat.mayEndAfter(block, lastPartition);
    window.position(window.position() + length);
    position += length;
    return block;
  }

  /** The next bytes. Any of them that were read before are read again with the rest. */
  private ByteBuffer peek(int bytes) throws IOException {
    require(position >= 0 && bytes <= end - position, "its stream ends early");
    if (window.remaining() < bytes) {
      int wanted = (int) Math.min(end - position, Math.max(bytes, WINDOW_BYTES));
      window = memory.atLeast(wanted).view().limit(wanted);
      while (window.hasRemaining()) {
        require(file.read(window, position + window.position()) >= 0, "its stream ends early");
      }
      window.flip();
    }
    return window.slice(window.position(), bytes).order(ByteOrder.LITTLE_ENDIAN);
  }
}
