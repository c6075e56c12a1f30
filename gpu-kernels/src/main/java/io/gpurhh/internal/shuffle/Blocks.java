package io.gpurhh.internal.shuffle;

import io.gpurhh.internal.column.Batch;
import io.gpurhh.internal.column.BatchIterator;
import io.gpurhh.internal.device.Device;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns batches into blocks on the host, and blocks into batches. */
public final class Blocks {
  /** Takes blocks, whose bytes are valid during the call. */
  public interface Sink {
    void accept(EncodedBlock block, ByteBuffer bytes) throws IOException;
  }

  /** Gives little-endian blocks, each valid until the next call, and then null ever after. */
  public interface Source {
    @Nullable ByteBuffer next() throws IOException;
  }

  /** Gives blocks to one decoder after another. */
  public interface Feed {
    /**
     * Adds blocks until one does not fit, which it keeps for the next. Says whether any is left.
     */
    boolean fill(BlockDecoder decoder) throws IOException;
  }

  private Blocks() {}

  /** Partitions a batch by {@code keys}, and hands over its blocks. */
  public static void write(
      Device device, Batch batch, List<Partitions.Key> keys, int partitions, Sink sink) {
    if (batch.rows() == 0) {
      return;
    }
    try (EncodedBlocks encoded = EncodedBlocks.of(device, batch, keys, partitions);
        BlockDownload download = new BlockDownload(device, encoded, false)) {
      for (BlockDownload.StagedBlocks chunk; (chunk = download.next()) != null; ) {
        int offset = 0;
        for (EncodedBlock block : chunk.blocks()) {
          sink.accept(block, chunk.bytes().slice(offset, block.bytes()));
          offset += block.bytes();
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
  }

  /** Joins consecutive blocks of one shape into batches of about {@code batchBytes}. */
  public static BatchIterator read(Device device, long batchBytes, Source source) {
    return decode(device, batchBytes, feed(source));
  }

  /** Likewise, from a feed. */
  public static BatchIterator decode(Device device, long batchBytes, Feed feed) {
    return () -> {
      try (BlockDecoder decoder = new BlockDecoder(device, batchBytes)) {
        feed.fill(decoder);
        return decoder.decode();
      } catch (IOException e) {
        throw new UncheckedIOException(e.getMessage(), e);
      }
    };
  }

  /** Feeds a source's blocks. */
  public static Feed feed(Source source) {
    return new Feed() {
      /** The block that did not fit the last batch. */
      private @Nullable ByteBuffer pending;

      @Override
      public boolean fill(BlockDecoder decoder) throws IOException {
        if (pending == null) {
          pending = source.next();
        }
        while (pending != null && decoder.add(pending)) {
          pending = source.next();
        }
        return pending != null;
      }
    };
  }
}
