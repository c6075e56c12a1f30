package io.gpurhh.internal.shuffle;

import io.gpurhh.internal.device.Buffer;
import io.gpurhh.internal.device.Device;
import io.gpurhh.internal.device.HostBuffer;
import io.gpurhh.internal.device.Resource;
import io.gpurhh.internal.device.Staging;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Brings encoded blocks to the host a chunk at a time, the next arriving while one is in use. */
public final class BlockDownload implements Resource {
  /** Finished blocks, end to end in staging memory. */
  public record StagedBlocks(ByteBuffer bytes, List<EncodedBlock> blocks) {}

  private record Copy(HostBuffer memory, int firstBlock, int endBlock, int bytes) {}

  private static final long CHUNK_BYTES = 4 << 20;

  private final Buffer source;
  private final List<EncodedBlock> blocks;
  private final long chunkBytes;
  private final boolean chained;
  private final Staging[] stagings;
  private int turn;
  private int nextBlock;
  private long nextByte;
  private @Nullable Copy arriving;

  /**
   * Takes its own reference to the blocks.
   *
   * @param chained whether each partition's blocks will stay together and in order, so that a
   *     reader may insist on the last
   */
  public BlockDownload(Device device, EncodedBlocks encoded, boolean chained) {
    this(device, encoded, CHUNK_BYTES, chained);
  }

  BlockDownload(Device device, EncodedBlocks encoded, long chunkBytes, boolean chained) {
    this.source = encoded.buffer().share();
    this.blocks = encoded.blocks();
    this.chunkBytes = chunkBytes;
    this.chained = chained;
    this.stagings = new Staging[] {new Staging(device), new Staging(device)};
  }

  /** The next chunk, which is valid until the next call; null at the end. */
  public @Nullable StagedBlocks next() {
    Copy copy = nextBlock == 0 ? startCopy() : arriving;
    if (copy == null) {
      return null;
    }
    arriving = startCopy();
    ByteBuffer bytes = copy.memory().view().limit(copy.bytes());
    for (int i = copy.firstBlock(), offset = 0; i < copy.endBlock(); i++) {
      EncodedBlock block = blocks.get(i);
      boolean continues =
          chained && i + 1 < blocks.size() && blocks.get(i + 1).partition() == block.partition();
      block.seal(bytes.slice(offset, block.bytes()).order(ByteOrder.LITTLE_ENDIAN), continues);
      offset += block.bytes();
    }
    return new StagedBlocks(bytes, blocks.subList(copy.firstBlock(), copy.endBlock()));
  }

  private @Nullable Copy startCopy() {
    if (nextBlock == blocks.size()) {
      return null;
    }
    int first = nextBlock;
    long bytes = blocks.get(nextBlock++).bytes();
    while (nextBlock < blocks.size() && bytes + blocks.get(nextBlock).bytes() <= chunkBytes) {
      bytes += blocks.get(nextBlock++).bytes();
    }
    turn = 1 - turn;
    HostBuffer memory = stagings[turn].atLeast(bytes);
    memory.downloadFrom(0, source, nextByte, bytes);
    nextByte += bytes;
    return new Copy(memory, first, nextBlock, (int) bytes);
  }

  @Override
  public void close() {
    try (Staging unusedFirst = stagings[0];
        Staging unusedSecond = stagings[1]) {
      source.close();
    }
  }
}
