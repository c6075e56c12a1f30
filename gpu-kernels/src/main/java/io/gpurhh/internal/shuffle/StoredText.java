package io.gpurhh.internal.shuffle;

import static io.gpurhh.internal.shuffle.BlockFormat.require;

import java.io.IOException;
import java.nio.ByteBuffer;

/** The pieces of text at the start of a compressed segment, known to lie within it. */
final class StoredText {
  private final long textBytes;
  private final int[] sizes;
  private final long bytes;

  /** For the segment at {@code offset}, which lies within the block. */
  StoredText(ByteBuffer block, int offset, SegmentSummaryStruct summary) throws IOException {
    textBytes = summary.members();
    sizes = new int[TextPieces.countFor(textBytes)];
    long room = BlockFormat.segmentBytes(summary);
    int taken = 0;
    for (int piece = 0; piece < sizes.length; piece++) {
      require(Short.BYTES <= room - taken, "its text overruns a segment");
      int size = Short.toUnsignedInt(block.getShort(offset + taken));
      require(
          size > 0 && size <= TextPieces.lengthOf(piece, textBytes),
          "a piece of text has an impossible size");
      require(Short.BYTES + size <= room - taken, "its text overruns a segment");
      sizes[piece] = size;
      taken += Short.BYTES + size;
    }
    bytes = BlockFormat.inWholeWords(taken);
  }

  /** For pieces of these sizes, which take {@code bytes} of their segment. */
  StoredText(long textBytes, int[] sizes, long bytes) {
    this.textBytes = textBytes;
    this.sizes = sizes;
    this.bytes = bytes;
  }

  /** How much of the segment the pieces take. */
  long bytes() {
    return bytes;
  }

  /** Lists the pieces, given where the segment is on the device and where its text should go. */
  void list(long segment, long target, TextPieces pieces) {
    long source = segment;
    for (int piece = 0; piece < sizes.length; piece++) {
      long offset = (long) piece * TextPieces.TEXT_PIECE_BYTES;
      int length = TextPieces.lengthOf(piece, textBytes);
      pieces.add(source + Short.BYTES, sizes[piece], target + offset, length);
      source += Short.BYTES + sizes[piece];
    }
  }
}
