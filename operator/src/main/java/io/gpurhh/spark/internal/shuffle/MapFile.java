package io.gpurhh.spark.internal.shuffle;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.gpurhh.internal.device.Backend;
import io.gpurhh.internal.device.Device;
import io.gpurhh.internal.shuffle.BlockDownload;
import io.gpurhh.internal.shuffle.BlockDownload.StagedBlocks;
import io.gpurhh.internal.shuffle.EncodedBlock;
import io.gpurhh.internal.shuffle.EncodedBlocks;
import io.gpurhh.spark.internal.runtime.TaskGate;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.spark.shuffle.IndexShuffleBlockResolver;
import org.apache.spark.util.Utils;

/** Writes a map task's data and index files, where and as Spark's default shuffle manager does. */
final class MapFile implements Closeable {
  /** Consecutive bytes of one partition. */
  private record PartitionSpan(int partition, long offset, long bytes) {}

  private final IndexShuffleBlockResolver resolver;
  private final MapResult.Id id;
  private final long[] lengths;
  private final List<PartitionSpan> pieces = new ArrayList<>();
  private final File appended;
  private final File reordered;
  private final FileChannel channel;
  private long size;

  MapFile(IndexShuffleBlockResolver resolver, MapResult.Id id, int partitions) throws IOException {
    this.resolver = resolver;
    this.id = id;
    lengths = new long[partitions];
    File data = resolver.getDataFile(id.shuffleId(), id.mapId());
    appended = resolver.createTempFile(data);
    reordered = resolver.createTempFile(data);
    channel = open(appended);
  }

  /** The file may exist already, with the permissions that a shuffle service needs. */
  private static FileChannel open(File file) throws IOException {
    return FileChannel.open(file.toPath(), CREATE, READ, WRITE);
  }

  /** Adds blocks that are ordered by partition. Any thread may call it. */
  void append(Backend backend, EncodedBlocks run) throws IOException {
    try (Device stager = new Device(backend);
        BlockDownload download = new BlockDownload(stager, run, true)) {
      for (StagedBlocks chunk; (chunk = download.next()) != null; ) {
        TaskGate.stopIfKilled();
        append(chunk);
      }
    }
  }

  private void append(StagedBlocks chunk) throws IOException {
    for (ByteBuffer bytes = chunk.bytes().duplicate(); bytes.hasRemaining(); ) {
      channel.write(bytes);
    }
    for (EncodedBlock block : chunk.blocks()) {
      int partition = block.partition();
      boolean continues =
          !pieces.isEmpty() && pieces.get(pieces.size() - 1).partition() == partition;
      long start = continues ? pieces.remove(pieces.size() - 1).offset() : size;
      size += block.bytes();
      pieces.add(new PartitionSpan(partition, start, size - start));
      lengths[partition] += block.bytes();
    }
  }

  /** Publishes the files. Blocks carry their own checksums, so there is no file of those. */
  void commit() throws IOException {
    List<PartitionSpan> ordered =
        pieces.stream().sorted(Comparator.comparingInt(PartitionSpan::partition)).toList();
    boolean inOrder = ordered.equals(pieces);
    if (!inOrder) {
      try (FileChannel target = open(reordered)) {
        for (PartitionSpan piece : ordered) {
          TaskGate.stopIfKilled();
          Utils.copyFileStreamNIO(channel, target, piece.offset(), piece.bytes());
        }
      }
    }
    channel.close();
    resolver.writeMetadataFileAndCommit(
        id.shuffleId(), id.mapId(), lengths, new long[0], inOrder ? appended : reordered);
  }

  static UncheckedIOException cannotWrite(IOException cause) {
    return new UncheckedIOException("Cannot write a shuffle file: " + cause.getMessage(), cause);
  }

  @Override
  public void close() throws IOException {
    channel.close();
    Files.deleteIfExists(appended.toPath());
    Files.deleteIfExists(reordered.toPath());
  }
}
