package io.gpurhh.internal.column;

import io.gpurhh.internal.abi.Kernel;
import io.gpurhh.internal.device.Buffer;
import io.gpurhh.internal.device.Device;
import io.gpurhh.internal.device.Scope;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Bitmaps with one bit for each row, in 32-bit words whose spare bits are arbitrary. */
public final class Bitmaps {

  private Bitmaps() {}

  public static long bytesFor(long rows) {
    return Integer.BYTES * wordsFor(rows);
  }

  private static long wordsFor(long rows) {
    return (rows + Integer.SIZE - 1) / Integer.SIZE;
  }

  /** The rows whose bit is set, ascending, as a buffer of exactly that many ints. */
  public static Buffer setRows(Device device, Buffer bitmap, int rows) {
    long words = wordsFor(rows);
    try (Buffer counts = device.allocate(Integer.BYTES * (words + 1))) {
      SelectParameters common =
          SelectParameters.builder().bitmap(bitmap).rows(rows).wordCounts(counts);
      device.launch(Kernels.COUNT_SET_BITS, words, common);
      long selected = PrefixSum.inPlace(device, counts, words);
      try (Buffer list = device.allocate(Integer.BYTES * selected)) {
        device.launch(Kernels.LIST_SET_BITS, words, common.selected(list));
        return list.share();
      }
    }
  }

  /** Puts a bitmap of that many rows on the device. */
  public static Buffer upload(Device device, BitSet bits, int rows) {
    return device.upload(ByteBuffer.wrap(Arrays.copyOf(bits.toByteArray(), (int) bytesFor(rows))));
  }

  /** A byte for each bit. */
  public static Column toBooleans(Device device, Buffer bitmap, int rows) {
    try (Column booleans = Column.allocate(device, ColumnType.INT8, rows, false)) {
      device.launch(
          Kernels.BITS_TO_BOOLEANS,
          rows,
          BooleanParameters.builder().bitmap(bitmap).rows(rows).booleans(booleans.data()));
      return booleans.share();
    }
  }

  /** The bits that are set in both. */
  public static Buffer intersect(Device device, Buffer left, Buffer right, int rows) {
    return combine(device, Kernels.INTERSECT_BITMAPS, left, right, rows);
  }

  /** The bits that are set in either. */
  public static Buffer unite(Device device, Buffer left, Buffer right, int rows) {
    return combine(device, Kernels.UNITE_BITMAPS, left, right, rows);
  }

  /** The bits that are set in the left alone. */
  public static Buffer subtract(Device device, Buffer left, Buffer right, int rows) {
    return combine(device, Kernels.SUBTRACT_BITMAPS, left, right, rows);
  }

  /** Like {@link #unite}, where null has no bits set. It is valid until {@code scope} closes. */
  public static @Nullable Buffer either(
      Device device, @Nullable Buffer left, @Nullable Buffer right, int rows, Scope scope) {
    if (left == null || right == null) {
      return left == null ? right : left;
    }
    return scope.own(unite(device, left, right, rows));
  }

  /** The rows where no column is null, valid until {@code scope} closes; null if that is all. */
  public static @Nullable Buffer commonValidity(Device device, List<Column> columns, Scope scope) {
    Buffer common = null;
    for (Column column : columns) {
      Buffer validity = column.validity();
      if (validity != null) {
        common =
            common == null
                ? validity
                : scope.own(intersect(device, common, validity, column.rows()));
      }
    }
    return common;
  }

  private static Buffer combine(
      Device device, Kernel<CombineParameters> kernel, Buffer left, Buffer right, int rows) {
    long words = wordsFor(rows);
    try (Buffer result = device.allocate(bytesFor(rows))) {
      device.launch(
          kernel,
          words,
          CombineParameters.builder().left(left).right(right).words(words).result(result));
      return result.share();
    }
  }
}
