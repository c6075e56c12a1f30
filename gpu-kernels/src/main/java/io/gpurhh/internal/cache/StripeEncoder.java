package io.gpurhh.internal.cache;

import io.gpurhh.internal.column.Batch;
import io.gpurhh.internal.column.Column;
import io.gpurhh.internal.device.Buffer;
import io.gpurhh.internal.device.Device;
import io.gpurhh.internal.shuffle.BlockDownload;
import io.gpurhh.internal.shuffle.EncodedBlock;
import io.gpurhh.internal.shuffle.EncodedBlocks;
import io.gpurhh.internal.shuffle.Partitions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Cuts a batch into stripes. To the shuffle's encoder each column is a batch and each stripe a
 * partition, so the number of launches does not depend on the number of stripes.
 */
public final class StripeEncoder {

  private StripeEncoder() {}

  /** The stripes of a batch that has rows. All but the last have {@code stripeRows}. */
  public static List<Stripe> encode(Device device, Batch batch, int stripeRows) {
    int count = (batch.rows() - 1) / stripeRows + 1;
    int width = batch.columns().size();
    long[] ranges = findRanges(device, batch, stripeRows, count * width);
    List<List<Stripe.Part>> parts =
        Stream.<List<Stripe.Part>>generate(ArrayList::new).limit(count).toList();
    try (Buffer numbers = device.allocate((long) Integer.BYTES * batch.rows())) {
      device.launch(
          Kernels.NUMBER_STRIPES,
          batch.rows(),
          StripeNumberParameters.builder()
              .rows(batch.rows())
              .stripeRows(stripeRows)
              .numbers(numbers));
      for (int column = 0; column < width; column++) {
        try (Batch alone = batch.select(List.of(column));
            EncodedBlocks blocks =
                EncodedBlocks.of(
                    device, alone, stored -> Partitions.given(device, stored, numbers, count))) {
          Downloaded all = download(device, blocks, count);
          for (int i = 0; i < count; i++) {
            ValueRangeStruct range = ValueRangeStruct.read(ranges, i * width + column);
            parts.get(i).add(new Stripe.Part(all.blocks.get(i), all.decodedBytes[i], range));
          }
        }
      }
    }
    List<Stripe> stripes = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      stripes.add(Stripe.of(Math.min(stripeRows, batch.rows() - i * stripeRows), parts.get(i)));
      parts.get(i).clear();
    }
    return stripes;
  }

  private static long[] findRanges(Device device, Batch batch, int stripeRows, int count) {
    try (Buffer columns = device.upload(Column.views(batch.columns()));
        Buffer ranges = device.allocate((long) ValueRangeStruct.BYTES * count)) {
      device.launch(
          Kernels.FIND_STRIPE_RANGES,
          (long) batch.rows() * batch.columns().size(),
          RangeParameters.builder()
              .columns(columns)
              .columnCount(batch.columns().size())
              .rows(batch.rows())
              .stripeRows(stripeRows)
              .rangeCount(count)
              .ranges(ranges));
      return device.readWords(ranges);
    }
  }

  /** One column, by stripe. */
  private static final class Downloaded {
    final List<List<byte[]>> blocks;
    final long[] decodedBytes;

    Downloaded(int stripes) {
      blocks = Stream.<List<byte[]>>generate(ArrayList::new).limit(stripes).toList();
      decodedBytes = new long[stripes];
    }
  }

  private static Downloaded download(Device device, EncodedBlocks encoded, int stripes) {
    Downloaded all = new Downloaded(stripes);
    try (BlockDownload download = new BlockDownload(device, encoded, false)) {
      for (BlockDownload.StagedBlocks chunk; (chunk = download.next()) != null; ) {
        for (EncodedBlock block : chunk.blocks()) {
          byte[] bytes = new byte[block.bytes()];
          chunk.bytes().get(bytes);
          all.blocks.get(block.partition()).add(bytes);
          all.decodedBytes[block.partition()] += block.decodedBytes();
        }
      }
    }
    return all;
  }
}
