package io.gpurhh.internal.shuffle;

import io.gpurhh.internal.column.Batch;
import io.gpurhh.internal.column.Column;
import io.gpurhh.internal.column.ColumnType;
import io.gpurhh.internal.column.HostValues;
import io.gpurhh.internal.column.RandomColumns;
import io.gpurhh.internal.column.SparkFormat;
import io.gpurhh.internal.device.DeviceTestBase;
import io.gpurhh.internal.shuffle.BlockDownload.StagedBlocks;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Makes batches, and takes them to a stream of blocks and back. */
abstract class BlockTestBase extends DeviceTestBase {
  final Random random = new Random(1);

  static byte[] text(String value) {
    return value.getBytes(StandardCharsets.UTF_8);
  }

  Column column(ColumnType type, int rows, IntFunction<Object> value) {
    return scope.own(
        HostValues.upload(device, type, IntStream.range(0, rows).mapToObj(value).toList()));
  }

  Batch batch(Column... columns) {
    return scope.own(new Batch(columns[0].rows(), List.of(columns)));
  }

  Batch everyType(int rows, double nullShare) {
    return batch(
        RandomColumns.types().stream()
            .map(
                type ->
                    scope.own(
                        HostValues.upload(
                            device, type, RandomColumns.values(random, type, rows, nullShare))))
            .toArray(Column[]::new));
  }

  /** Partitions by the first column. */
  byte[] encode(int partitions, Batch... batches) throws IOException {
    return encode(partitions, true, batches);
  }

  byte[] encode(int partitions, boolean compresses, Batch... batches) throws IOException {
    List<EncodedBlocks> parts = new ArrayList<>();
    for (Batch batch : batches) {
      List<Partitions.Key> keys =
          batch.columns().stream()
              .limit(1)
              .map(key -> new Partitions.Key(key, SparkFormat.plain(key.typeTree())))
              .toList();
      parts.add(
          scope.own(
              EncodedBlocks.of(
                  device,
                  batch,
                  rows -> Partitions.of(device, rows, keys, partitions),
                  compresses)));
    }
    ByteArrayOutputStream stream = new ByteArrayOutputStream();
    try (EncodedBlocks merged = EncodedBlocks.merge(device, parts);
        BlockDownload download = new BlockDownload(device, merged, 3000, true)) {
      for (StagedBlocks chunk = download.next(); chunk != null; chunk = download.next()) {
        Channels.newChannel(stream).write(chunk.bytes());
      }
    }
    return stream.toByteArray();
  }

  List<Batch> decode(byte[] stream, long batchBytes) throws IOException {
    List<Batch> batches = new ArrayList<>();
    BlockInputStream input = new BlockInputStream(new ByteArrayInputStream(stream), false);
    for (ByteBuffer block = input.nextBlock(); block != null; ) {
      try (BlockDecoder decoder = new BlockDecoder(device, batchBytes)) {
        while (block != null && decoder.add(block)) {
          block = input.nextBlock();
        }
        batches.add(scope.own(decoder.decode()));
      }
    }
    return batches;
  }

  List<List<Object>> rowsOf(List<Batch> batches) {
    List<List<Object>> rows = new ArrayList<>();
    for (Batch batch : batches) {
      List<List<Object>> columns =
          batch.columns().stream()
              .map(column -> RandomColumns.comparable(HostValues.download(device, column)))
              .toList();
      IntStream.range(0, batch.rows())
          .forEach(row -> rows.add(columns.stream().map(values -> values.get(row)).toList()));
    }
    return rows;
  }
}
