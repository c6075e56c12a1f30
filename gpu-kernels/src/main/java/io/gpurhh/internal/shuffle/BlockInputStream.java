package io.gpurhh.internal.shuffle;

import static io.gpurhh.internal.shuffle.BlockFormat.SHAPE_AT;
import static io.gpurhh.internal.shuffle.BlockFormat.require;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads blocks, and lets no byte of one through until its checksum has been verified. A fault is
 * never an {@code EOFException}, which Spark would take for the end.
 */
public final class BlockInputStream extends InputStream {
  private static final int FIRST_BUFFER_BYTES = 1024;
  private static final int MAX_BLOCK_BYTES = Integer.MAX_VALUE & -Long.BYTES;

  private final InputStream input;
  private final int lastPartition;
  private byte[] bytes = new byte[FIRST_BUFFER_BYTES];
  private ByteBuffer block = wrap(bytes).limit(0);
  private boolean mayEnd;

  public BlockInputStream(InputStream input, boolean mayBeEmpty) {
    this(input, 0);
    this.mayEnd = mayBeEmpty;
  }

  /** For blocks in the order of their partitions, which must reach {@code lastPartition}. */
  public BlockInputStream(InputStream input, int lastPartition) {
    this.input = input;
    this.lastPartition = lastPartition;
  }

  private static ByteBuffer wrap(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** The next whole block, which is valid until the next call; null at the end. */
  public @Nullable ByteBuffer nextBlock() throws IOException {
    int filled = input.readNBytes(bytes, 0, SHAPE_AT);
    if (filled == 0 && mayEnd) {
      return null;
    }
    require(filled == SHAPE_AT, "its stream ends early");
    int length = BlockFormat.length(block.clear());
    while (filled < length) {
      // The length is not yet verified, so the buffer grows only as bytes do arrive.
      if (filled == bytes.length) {
        bytes = Arrays.copyOf(bytes, (int) Math.min(2L * filled, MAX_BLOCK_BYTES));
        block = wrap(bytes);
      }
      int count = input.read(bytes, filled, Math.min(length, bytes.length) - filled);
      require(count >= 0, "its stream ends early");
      filled += count;
    }
    block.limit(length);
    BlockFormat.verify(block);
    mayEnd = BlockFormat.mayEndAfter(block, lastPartition);
    return block;
  }

  @Override
  public int read() throws IOException {
    return block.hasRemaining() || nextBlock() != null ? Byte.toUnsignedInt(block.get()) : -1;
  }

  @Override
  public int read(byte[] target, int offset, int length) throws IOException {
    if (length > 0 && !block.hasRemaining() && nextBlock() == null) {
      return -1;
    }
    int count = Math.min(length, block.remaining());
    block.get(target, offset, count);
    return count;
  }

  @Override
  public void close() throws IOException {
    input.close();
  }
}
