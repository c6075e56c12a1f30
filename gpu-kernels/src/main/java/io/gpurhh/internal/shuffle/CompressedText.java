package io.gpurhh.internal.shuffle;

import io.gpurhh.internal.device.Buffer;
import io.gpurhh.internal.device.Device;
import io.gpurhh.internal.device.Resource;
import io.gpurhh.internal.device.Scope;
import io.gpurhh.internal.shuffle.SegmentEncoder.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** A batch's long text, compressed and waiting on the device for its place in the blocks. */
final class CompressedText implements Resource {
  /** A node that shrinks by less than one part in so many is not worth expanding again. */
  private static final int LEAST_GAIN = 32;

  /** One segment's text, where it is and where its pieces are compressed to. */
  private record Text(
      int node, int segment, long bytes, long source, long scratch, int firstPiece) {}

  private final Device device;
  private final Map<Integer, Buffer> scratchesByNode = new TreeMap<>();
  private final List<Text> texts = new ArrayList<>();
  private final List<SegmentSummaryStruct> summaries;
  private long[] pieceSizes = {};

  /** Starts with nothing compressed, given the summaries of the segments as they then are. */
  CompressedText(Device device, List<SegmentSummaryStruct> summaries) {
    this.device = device;
    this.summaries = new ArrayList<>(summaries);
  }

  /** Call it at most once. Unless the batch has long text, it does nothing on the device. */
  void compress(Layout layout) {
    Set<Integer> candidates = LongText.nodes(layout, summaries);
    if (candidates.isEmpty()) {
      return;
    }
    TextPieces pieces = new TextPieces(device);
    candidates.forEach(node -> cut(layout, node, pieces));
    try (Buffer sizes = device.allocate((long) Long.BYTES * pieces.count());
        SegmentEncoder lengths = new SegmentEncoder(device, layout, candidates)) {
      pieces.compress(sizes);
      List<SegmentSummaryStruct> withoutText = lengths.measure();
      pieceSizes = device.readWords(sizes);
      candidates.forEach(node -> keepIfSmaller(node, withoutText));
    }
  }

  /** A node's segments cover its bytes in order. */
  private void cut(Layout layout, int node, TextPieces pieces) {
    Buffer data = layout.nodes().get(node).data();
    long source = data.address();
    Buffer room = device.allocate(data.bytes());
    scratchesByNode.put(node, room);
    long scratch = room.address();
    for (int block = 0; block < layout.blocks(); block++) {
      int segment = layout.segment(block, node);
      long bytes = summaries.get(segment).members();
      texts.add(new Text(node, segment, bytes, source, scratch, pieces.count()));
      for (int piece = 0; piece < TextPieces.countFor(bytes); piece++) {
        int length = TextPieces.lengthOf(piece, bytes);
        pieces.add(source, length, scratch, length);
        source += length;
        scratch += length;
      }
    }
  }

  private void keepIfSmaller(int node, List<SegmentSummaryStruct> withoutText) {
    List<Text> own = texts.stream().filter(text -> text.node == node).toList();
    long before = 0;
    long after = 0;
    for (Text text : own) {
      before += BlockFormat.segmentBytes(summaries.get(text.segment));
      after += storedBytes(text) + BlockFormat.segmentBytes(withoutText.get(text.segment));
    }
    if (after > before - before / LEAST_GAIN) {
      texts.removeIf(text -> text.node == node);
      Objects.requireNonNull(scratchesByNode.remove(node)).close();
      return;
    }
    for (Text text : own) {
      summaries.set(
          text.segment, BlockFormat.withText(withoutText.get(text.segment), storedBytes(text)));
    }
  }

  private long storedBytes(Text text) {
    long bytes = 0;
    for (int piece = 0; piece < TextPieces.countFor(text.bytes); piece++) {
      bytes += Short.BYTES + pieceSizes[text.firstPiece + piece];
    }
    return BlockFormat.inWholeWords(bytes);
  }

  /** The nodes whose text is compressed. */
  Set<Integer> nodes() {
    return scratchesByNode.keySet();
  }

  /** Those of all segments, as the blocks will have them. */
  List<SegmentSummaryStruct> summaries() {
    return summaries;
  }

  /** The pieces of each compressed node in one block. */
  Map<Integer, StoredText> storedIn(Layout layout, int block) {
    Map<Integer, StoredText> byNode = new HashMap<>();
    // Each node's texts are together, one for each block.
    for (int at = block; at < texts.size(); at += layout.blocks()) {
      Text text = texts.get(at);
      int[] sizes = new int[TextPieces.countFor(text.bytes)];
      Arrays.setAll(sizes, piece -> (int) pieceSizes[text.firstPiece + piece]);
      byNode.put(text.node, new StoredText(text.bytes, sizes, storedBytes(text)));
    }
    return Map.copyOf(byNode);
  }

  /** Writes the text at the start of its segments, and moves their addresses past it. */
  void write(long[] segmentAddresses) {
    TextPieces pieces = new TextPieces(device);
    for (Text text : texts) {
      long target = segmentAddresses[text.segment];
      long end = target + storedBytes(text);
      int count = TextPieces.countFor(text.bytes);
      for (int piece = 0; piece < count; piece++) {
        int size = (int) pieceSizes[text.firstPiece + piece];
        long source = size < TextPieces.lengthOf(piece, text.bytes) ? text.scratch : text.source;
        int room = piece == count - 1 ? (int) (end - target) : Short.BYTES + size;
        pieces.add(source + (long) piece * TextPieces.TEXT_PIECE_BYTES, size, target, room);
        target += room;
      }
      segmentAddresses[text.segment] = end;
    }
    pieces.store();
  }

  @Override
  public void close() {
    try (Scope scope = new Scope()) {
      scratchesByNode.values().forEach(scope::own);
    }
  }
}
