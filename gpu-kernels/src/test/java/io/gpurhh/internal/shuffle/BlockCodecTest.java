package io.gpurhh.internal.shuffle;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gpurhh.internal.column.Batch;
import io.gpurhh.internal.column.Column;
import io.gpurhh.internal.column.ColumnType;
import io.gpurhh.internal.device.Staging;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BlockCodecTest extends BlockTestBase {
  @ParameterizedTest
  @CsvSource({"1, 0", "65, 0.5", "4200, 0", "4200, 0.1", "70, 1"})
  void everyTypeComesBack(int rows, double nullShare) throws IOException {
    Batch batch = everyType(rows, nullShare);
    assertEquals(rowsOf(List.of(batch)), rowsOf(decode(encode(1, batch), Long.MAX_VALUE)));
  }

  @ParameterizedTest
  @CsvSource({"2, 1500", "7, 1500", "700, 30", "20000, 10"})
  void partitionsKeepTheirRowsInOrder(int partitions, int rows) throws IOException {
    List<Batch> batches = new ArrayList<>();
    for (int first : new int[] {0, rows}) {
      batches.add(
          batch(
              column(ColumnType.INT32, rows, row -> random.nextInt(40)),
              column(ColumnType.INT64, rows, row -> row % 5 == 0 ? null : first + row),
              column(ColumnType.BYTES, rows, row -> text("row " + (first + row)))));
    }
    List<List<Object>> expected = new ArrayList<>(rowsOf(batches));
    expected.sort(
        Comparator.comparingInt(row -> Math.floorMod(hashOf((long) row.get(0)), partitions)));
    byte[] stream = encode(partitions, batches.toArray(Batch[]::new));
    assertEquals(expected, rowsOf(decode(stream, 20_000)));
  }

  /** Murmur3 of a 32-bit word, with Spark's seed. */
  private static int hashOf(long key) {
    int word = Integer.rotateLeft((int) key * 0xcc9e2d51, 15) * 0x1b873593;
    int hash = (Integer.rotateLeft(42 ^ word, 13) * 5 + 0xe6546b64) ^ 4;
    hash = (hash ^ (hash >>> 16)) * 0x85ebca6b;
    hash = (hash ^ (hash >>> 13)) * 0xc2b2ae35;
    return hash ^ (hash >>> 16);
  }

  @Test
  void regularValuesTakeFewBits() throws IOException {
    assertBits(0, ColumnType.INT64, row -> Long.MIN_VALUE);
    assertBits(7, ColumnType.INT32, row -> random.nextInt(100) - 50);
    assertBits(4, ColumnType.INT16, row -> row % 2 == 0 ? null : 1000 + random.nextInt(8));
    assertBits(10, ColumnType.INT128, row -> BigInteger.valueOf(random.nextInt(1000) - 500));
    assertBits(14, ColumnType.FLOAT64, row -> (random.nextInt(10_000) - 5000) / 100.0);
    assertBits(0, ColumnType.BYTES, row -> text("x".repeat(64)));
    assertBits(12, ColumnType.BYTES, row -> text("customer#" + (100 + random.nextInt(900))));
    assertBits(3, ColumnType.BYTES, row -> text("abcdefg".substring(0, row % 8)));
  }

  @Test
  void extremeValuesComeBack() throws IOException {
    assertBits(64, ColumnType.INT64, row -> row % 2 == 0 ? Long.MIN_VALUE : Long.MAX_VALUE);
    BigInteger least = BigInteger.TWO.pow(127).negate();
    assertBits(128, ColumnType.INT128, row -> row % 2 == 0 ? least : least.not());
    for (double odd : new double[] {-0.0, Double.NaN, 1e300, 0.1 + 0.2, 1e-12, 0x1p50}) {
      assertBits(64, ColumnType.FLOAT64, row -> row == 77 ? odd : row * 1e4);
    }
    assertBits(8 * 65, ColumnType.BYTES, row -> text("x".repeat(65)));
    assertBits(0, ColumnType.BYTES, row -> text(""));
  }

  private void assertBits(int bits, ColumnType type, IntFunction<Object> value) throws IOException {
    int rows = 1024;
    int headerBytes = 192;
    Batch batch = batch(column(type, rows, value));
    byte[] stream = encode(1, batch);
    assertEquals(rowsOf(List.of(batch)), rowsOf(decode(stream, Long.MAX_VALUE)));
    assertTrue(stream.length <= headerBytes + bits * rows / 8, stream.length + " bytes");
  }

  @Test
  void onlyNeighboursOfOneShapeAreJoined() throws IOException {
    Column plain = column(ColumnType.INT32, 3, row -> row);
    Column nullable = column(ColumnType.INT32, 3, row -> row == 1 ? null : row);
    Column other = column(ColumnType.FLOAT32, 3, row -> (float) row);
    Batch[] batches = {
      batch(plain),
      batch(nullable),
      scope.own(new Batch(3, List.of(plain), List.of(-1, 7))),
      batch(other),
      batch(plain),
      scope.own(new Batch(5000, List.of()))
    };
    List<Batch> decoded = decode(encode(1, batches), Long.MAX_VALUE);
    assertEquals(List.of(6, 3, 3, 3, 5000), decoded.stream().map(Batch::rows).toList());
    assertEquals(List.of(-1, 7), decoded.get(1).form());
    assertFalse(decoded.get(3).column(0).mayHaveNulls());
    assertEquals(rowsOf(List.of(batches)), rowsOf(decoded));
  }

  @Test
  void aRepeatedColumnIsStoredOnce() throws IOException {
    Column noise = column(ColumnType.INT64, 500, row -> random.nextLong());
    Batch twice = batch(noise, column(ColumnType.INT8, 500, row -> 1), noise);
    byte[] stream = encode(1, twice);
    assertTrue(stream.length < 1.1 * noise.bytes());
    assertEquals(rowsOf(List.of(twice)), rowsOf(decode(stream, Long.MAX_VALUE)));
  }

  @Test
  void blocksSpanSeveralUploads() throws IOException {
    byte[] wide = new byte[300_000];
    random.nextBytes(wide);
    Batch batch =
        batch(column(ColumnType.BYTES, 16, row -> Arrays.copyOf(wide, wide.length - row)));
    List<Batch> decoded = decode(encode(1, batch), Long.MAX_VALUE);
    assertEquals(1, decoded.size());
    assertEquals(
        device.download(batch.column(0).data()), device.download(decoded.get(0).column(0).data()));
  }

  @Test
  void everyTruncationAndEveryAlteredByteIsAnError() throws IOException {
    byte[] stream = encode(1, everyType(5, 0.2), everyType(3, 0));
    for (int at = 0; at < stream.length; at++) {
      byte[] altered = stream.clone();
      altered[at] ^= (byte) (1 + random.nextInt(255));
      for (byte[] damaged : List.of(altered, Arrays.copyOf(stream, at))) {
        IOException error = assertThrows(IOException.class, () -> verify(damaged));
        assertFalse(error instanceof EOFException);
      }
    }
  }

  @Test
  void aFetchOfSeveralPartitionsMustReachTheLast() throws IOException {
    byte[] stream = encode(3, batch(column(ColumnType.INT32, 50, row -> row)));
    for (int length = 0; length < stream.length; length++) {
      BlockInputStream cut = new BlockInputStream(new ByteArrayInputStream(stream, 0, length), 2);
      assertThrows(IOException.class, cut::readAllBytes);
    }
    assertEquals(
        stream.length,
        new BlockInputStream(new ByteArrayInputStream(stream), 2).readAllBytes().length);
  }

  /** Some blocks are longer than the reader's window, and many others cross its end. */
  @Test
  void aFileGivesTheBlocksOfAStreamOrAnError(@TempDir Path folder) throws IOException {
    ByteArrayOutputStream parts = new ByteArrayOutputStream();
    parts.write(encode(1, batch(column(ColumnType.INT64, 200_000, row -> random.nextLong()))));
    parts.write(encode(1, batch(column(ColumnType.BYTES, 3, row -> noise(700_000)))));
    parts.write(encode(3, batch(column(ColumnType.INT32, 50, row -> row))));
    byte[] stream = parts.toByteArray();
    Path file = Files.write(folder.resolve("blocks"), stream);
    assertArrayEquals(stream, readBlocks(file, stream.length));
    for (int trial = 0; trial < 40; trial++) {
      int at = trial % 2 == 0 ? random.nextInt(stream.length) : stream.length - 1 - 4 * trial;
      Files.write(file, stream);
      assertThrows(IOException.class, () -> readBlocks(file, at));
      byte[] altered = stream.clone();
      altered[at] ^= 1;
      for (byte[] damaged : List.of(altered, Arrays.copyOf(stream, at))) {
        Files.write(file, damaged);
        assertThrows(IOException.class, () -> readBlocks(file, stream.length));
      }
    }
  }

  private byte[] noise(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }

  private byte[] readBlocks(Path file, int bytes) throws IOException {
    ByteBuffer all = ByteBuffer.allocate(bytes);
    try (FileChannel channel = FileChannel.open(file);
        Staging memory = new Staging(device)) {
      BlockFileReader reader = new BlockFileReader(channel, 0, bytes, 2, memory);
      for (ByteBuffer block; (block = reader.next()) != null; ) {
        all.put(block);
      }
    }
    return all.array();
  }

  private static void verify(byte[] stream) throws IOException {
    new BlockInputStream(new ByteArrayInputStream(stream), false).readAllBytes();
  }

  @Test
  void nonsenseUnderARightChecksumIsRefusedOrDecodedWithinBounds() throws IOException {
    List<Column> columns = new ArrayList<>(everyType(9, 0.2).columns());
    columns.add(column(ColumnType.BYTES, 9, row -> text("a common prefix " + 3 * row)));
    byte[] block = encode(1, scope.own(new Batch(9, columns)));
    int refused = 0;
    for (int trial = 0; trial < 400; trial++) {
      ByteBuffer altered = ByteBuffer.wrap(block.clone()).order(ByteOrder.LITTLE_ENDIAN);
      int span = trial % 2 == 0 ? 140 : block.length - BlockFormat.ROWS_AT;
      altered.put(BlockFormat.ROWS_AT + random.nextInt(span), (byte) random.nextInt());
      altered.putInt(BlockFormat.CHECKSUM_AT, BlockFormat.checksum(altered));
      try {
        rowsOf(decode(altered.array(), Long.MAX_VALUE));
      } catch (IOException e) {
        refused++;
      }
    }
    assertTrue(refused > 100, refused + " refused");
    assertTrue(device.peakBytes() < 1 << 20);
  }
}
