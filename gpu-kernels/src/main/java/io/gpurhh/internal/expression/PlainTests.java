package io.gpurhh.internal.expression;

import io.gpurhh.internal.abi.Words;
import io.gpurhh.internal.column.Batch;
import io.gpurhh.internal.column.Bitmaps;
import io.gpurhh.internal.device.Buffer;
import io.gpurhh.internal.device.Device;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Conditions that must all hold, none of which can fail. Each is on a column of bytes, or of
 * integers of at most 64 bits; a check for nulls may be on any column.
 */
public final class PlainTests implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int NO_CONSTANTS = -1;

  private record Test(int column, int other, int orders, int candidates, int constantsAt)
      implements Serializable {}

  private final List<Test> tests = new ArrayList<>();
  private final List<Long> constants = new ArrayList<>();

  public void requireValue(int column) {
    tests.add(new Test(column, column, 0, 0, NO_CONSTANTS));
  }

  /** {@code orders} is a mask as in {@link Op#COMPARE}. The columns have one type. */
  public void compare(int column, int orders, int other) {
    tests.add(new Test(column, other, orders, 1, NO_CONSTANTS));
  }

  /** It must hold for one of the constants, of which there are some, each a number or bytes. */
  public void compareWithAny(int column, int orders, List<Object> values) {
    List<Long> words = values.stream().map(this::wordFor).toList();
    tests.add(new Test(column, column, orders, words.size(), constants.size()));
    constants.addAll(words);
  }

  private long wordFor(Object value) {
    if (!(value instanceof byte[] bytes)) {
      return ((Number) value).longValue();
    }
    long reference = (long) bytes.length << Integer.SIZE | constants.size();
    ByteBuffer padded = ByteBuffer.wrap(Arrays.copyOf(bytes, bytes.length + Long.BYTES - 1));
    for (padded.order(ByteOrder.LITTLE_ENDIAN); padded.remaining() >= Long.BYTES; ) {
      constants.add(padded.getLong());
    }
    return reference;
  }

  /** Whether every row passes, as far as that shows without reading any. */
  public boolean passesAll(Batch input) {
    return tests.stream().noneMatch(test -> isNeeded(test, input));
  }

  private boolean isNeeded(Test test, Batch input) {
    return test.candidates > 0
        || (input.column(test.column).mayHaveNulls()
            && tests.stream()
                .noneMatch(
                    each ->
                        each.candidates > 0
                            && (each.column == test.column || each.other == test.column)));
  }

  /** A bitmap of the rows that pass. It does not wait for the device. */
  public Buffer run(Device device, Batch input) {
    List<PlainTestStruct> needed = new ArrayList<>();
    for (Test test : tests) {
      if (isNeeded(test, input)) {
        needed.add(
            PlainTestStruct.builder()
                .column(input.column(test.column).view())
                .other(input.column(test.other).view())
                .orders(test.orders)
                .candidates(test.candidates)
                .constantsAt(test.constantsAt));
      }
    }
    Words words = Words.of(needed);
    long constantsAt = words.bytes();
    constants.forEach(words::add);
    try (Buffer table = device.upload(words);
        Buffer passing = device.allocate(Bitmaps.bytesFor(input.rows()))) {
      device.launch(
          Kernels.RUN_PLAIN_TESTS,
          input.rows(),
          PlainTestParameters.builder()
              .tests(table)
              .count(needed.size())
              .constants(table.address() + constantsAt)
              .rows(input.rows())
              .passing(passing));
      return passing.share();
    }
  }
}
