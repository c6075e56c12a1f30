package io.gpurhh.internal.shuffle;

import io.gpurhh.internal.abi.KernelConstant;
import io.gpurhh.internal.column.Column;
import io.gpurhh.internal.column.ColumnType;
import io.gpurhh.internal.column.ColumnViewStruct;
import io.gpurhh.internal.device.Device;
import io.gpurhh.internal.device.Grid;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/**
 * A block holds a few thousand rows of one partition and describes itself. It is little-endian, and
 * a whole number of 8-byte words:
 *
 * <pre>
 * int checksum    CRC-32C of all that follows
 * int length      of the whole block, in bytes
 * int rows
 * int place       twice the partition, plus 1 if the stream must not end after this block
 * shape           see BlockShape
 * long[]          a summary of the segment of each stored column and descendant
 * segments        see segment.cuh
 * </pre>
 *
 * <p>A segment of strings whose summary says so is compressed. It starts with the strings' bytes,
 * cut into pieces: each has its stored size in two bytes, and is stored as it is if that is its
 * length, or else as text_codec.cuh says. From the next word on it is a segment of lists.
 */
public final class BlockFormat {
  static final int CHECKSUM_AT = 0;
  static final int LENGTH_AT = 4;
  static final int ROWS_AT = 8;
  static final int PLACE_AT = 12;
  static final int SHAPE_AT = 16;

  static final int MAX_ROWS = 4096;

  /** Strings of more 8-byte words get no planes, which bounds what a block decodes to. */
  @KernelConstant static final int MAX_STRING_PLANES = 8;

  /** In a summary, below the flag of nulls. Kernels never see it. */
  private static final long COMPRESSED = 1 << 30;

  private BlockFormat() {}

  public static int rows(ByteBuffer block) {
    return block.getInt(ROWS_AT);
  }

  /** The length that a header claims, which is not yet verified. */
  static int length(ByteBuffer header) throws IOException {
    int length = header.getInt(LENGTH_AT);
    require(length > SHAPE_AT && length % Long.BYTES == 0, "its length is impossible");
    return length;
  }

  static void verify(ByteBuffer block) throws IOException {
    require(block.getInt(CHECKSUM_AT) == checksum(block), "its checksum is wrong");
  }

  /** Whether a stream that must reach {@code lastPartition} is whole if it ends with this block. */
  static boolean mayEndAfter(ByteBuffer block, int lastPartition) {
    int place = block.getInt(PLACE_AT);
    return (place & 1) == 0 && place >>> 1 >= lastPartition;
  }

  /** The checksum of a block that starts at zero and ends at its buffer's limit. */
  static int checksum(ByteBuffer block) {
    CRC32C crc = new CRC32C();
    crc.update(block.slice(LENGTH_AT, block.limit() - LENGTH_AT));
    return (int) crc.getValue();
  }

  static long segmentBytes(SegmentSummaryStruct summary) {
    return Long.BYTES * (summary.flaggedWords() & (COMPRESSED - 1));
  }

  static boolean isCompressed(SegmentSummaryStruct summary) {
    return (summary.flaggedWords() & COMPRESSED) != 0;
  }

  /** The summary of a compressed segment, from that of its lengths. */
  static SegmentSummaryStruct withText(SegmentSummaryStruct lengths, long textBytes) {
    return SegmentSummaryStruct.builder()
        .flaggedWords(lengths.flaggedWords() + COMPRESSED + textBytes / Long.BYTES)
        .members(lengths.members());
  }

  /** The inverse of {@link #withText}. */
  static SegmentSummaryStruct withoutText(SegmentSummaryStruct whole, long textBytes) {
    return SegmentSummaryStruct.builder()
        .flaggedWords(whole.flaggedWords() - COMPRESSED - textBytes / Long.BYTES)
        .members(whole.members());
  }

  /** Strings seen as lists, of which kernels store only the nulls and the lengths. */
  static ColumnViewStruct lengthsOf(Column strings) {
    return ColumnViewStruct.builder()
        .data(strings.data())
        .validity(strings.validity())
        .offsets(strings.offsets())
        .type(ColumnType.LIST);
  }

  static long inWholeWords(long bytes) {
    return (bytes + Long.BYTES - 1) & -Long.BYTES;
  }

  static boolean hasNulls(SegmentSummaryStruct summary) {
    return (int) summary.flaggedWords() < 0;
  }

  static void require(boolean condition, String fault) throws IOException {
    if (!condition) {
      throw new IOException("A shuffle block is corrupt: " + fault);
    }
  }

  /** A grid for a kernel that gives a thread block to each of its items, of so many rows in all. */
  static Grid gridFor(Device device, long items, long rows) {
    Grid full = device.gridFor(Math.max(rows, items * device.gridFor(1).threads()));
    return new Grid((int) Math.min(items, full.blocks()), full.threads(), 0);
  }
}
