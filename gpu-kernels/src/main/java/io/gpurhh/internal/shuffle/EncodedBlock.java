package io.gpurhh.internal.shuffle;

import io.gpurhh.internal.abi.Words;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;

/** A block whose segments are on the device, and whose header is written once it has left it. */
public final class EncodedBlock {
  /** Of this object, its lists and its place in others; and of each segment's summary. */
  private static final int HEAP_BYTES = 128;

  private static final int SEGMENT_HEAP_BYTES = 48;

  private final int partition;
  private final int rows;
  private final BlockShape shape;
  private final List<SegmentSummaryStruct> summaries;
  private final Map<Integer, StoredText> textsByNode;
  private final int bytes;
  private final long decodedBytes;

  EncodedBlock(
      int partition,
      int rows,
      BlockShape shape,
      List<SegmentSummaryStruct> summaries,
      Map<Integer, StoredText> textsByNode) {
    this.partition = partition;
    this.rows = rows;
    this.shape = shape;
    this.summaries = summaries;
    this.textsByNode = textsByNode;
    bytes =
        Math.toIntExact(
            shape.segmentsAt() + summaries.stream().mapToLong(BlockFormat::segmentBytes).sum());
    decodedBytes = shape.decodedBytes(rows, summaries);
  }

  public int partition() {
    return partition;
  }

  public int rows() {
    return rows;
  }

  /** The length, header included. */
  public int bytes() {
    return bytes;
  }

  /** About what the rows take as a batch. */
  public long decodedBytes() {
    return decodedBytes;
  }

  int heapBytes() {
    return HEAP_BYTES + SEGMENT_HEAP_BYTES * (summaries.size() + 2 * textsByNode.size());
  }

  BlockShape shape() {
    return shape;
  }

  List<SegmentSummaryStruct> summaries() {
    return summaries;
  }

  /** Of the segments that are compressed. */
  Map<Integer, StoredText> textsByNode() {
    return textsByNode;
  }

  /** Appends where its segments go, if it starts at {@code address}. */
  void listSegments(long address, Words addresses) {
    long next = address + shape.segmentsAt();
    for (SegmentSummaryStruct summary : summaries) {
      addresses.add(next);
      next += BlockFormat.segmentBytes(summary);
    }
  }

  /** Writes the header in front of the segments. */
  void seal(ByteBuffer block, boolean continues) {
    block.putInt(BlockFormat.LENGTH_AT, bytes);
    block.putInt(BlockFormat.ROWS_AT, rows);
    block.putInt(BlockFormat.PLACE_AT, partition << 1 | (continues ? 1 : 0));
    shape.writeTo(block);
    for (int i = 0; i < summaries.size(); i++) {
      block.putLong(shape.summariesAt() + Long.BYTES * i, summaries.get(i).toWords()[0]);
    }
    block.putInt(BlockFormat.CHECKSUM_AT, BlockFormat.checksum(block));
  }
}
