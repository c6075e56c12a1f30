package io.gpurhh.internal.shuffle;

import static io.gpurhh.internal.shuffle.BlockFormat.SHAPE_AT;
import static io.gpurhh.internal.shuffle.BlockFormat.require;

import io.gpurhh.internal.abi.Words;
import io.gpurhh.internal.column.Batch;
import io.gpurhh.internal.column.Column;
import io.gpurhh.internal.column.ColumnType;
import io.gpurhh.internal.column.TypeTree;
import io.gpurhh.internal.device.Scope;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The form and the columns of a block's batch, as ints padded to a word: the size of the form, the
 * number of entries, the form, and the entries. A column has an entry for each of its nodes, with
 * the type in the low byte and the number of children above it. One that repeats a column that is
 * already stored has instead the complement of that one's index among the stored.
 */
@SuppressWarnings("EnumOrdinal")
final class BlockShape {
  private static final int COUNTS_BYTES = 2 * Integer.BYTES;
  private static final int NO_LIST = -1;

  /**
   * A stored column or a descendant, which has a segment; {@code list} is the nearest one around
   * it.
   */
  record Node(ColumnType type, int list) {}

  private final List<Integer> form;

  /** For each column of the batch, its index among the stored. */
  private final List<Integer> sources;

  private final List<TypeTree> storedTypes;
  private final List<Node> nodes = new ArrayList<>();
  private final ByteBuffer bytes;

  private BlockShape(List<Integer> form, List<Integer> sources, List<TypeTree> storedTypes) {
    this.form = form;
    this.sources = sources;
    this.storedTypes = storedTypes;
    List<Integer> entries = new ArrayList<>();
    int stored = 0;
    for (int source : sources) {
      if (source == stored) {
        describe(storedTypes.get(stored++), NO_LIST, entries);
      } else {
        entries.add(~source);
      }
    }
    bytes = ByteBuffer.allocate((int) bytesFor(form.size() + entries.size()));
    bytes.order(ByteOrder.LITTLE_ENDIAN).putInt(form.size()).putInt(entries.size());
    form.forEach(bytes::putInt);
    entries.forEach(bytes::putInt);
    bytes.clear();
  }

  private void describe(TypeTree type, int list, List<Integer> entries) {
    int around = type.root() == ColumnType.LIST ? nodes.size() : list;
    nodes.add(new Node(type.root(), list));
    entries.add(type.children().size() << Byte.SIZE | type.root().ordinal());
    type.children().forEach(child -> describe(child, around, entries));
  }

  static BlockShape of(Batch batch) {
    Map<List<Long>, Integer> storedByViews = new HashMap<>();
    List<Integer> sources = new ArrayList<>();
    List<TypeTree> types = new ArrayList<>();
    for (Column column : batch.columns()) {
      long[] views = Words.of(Column.nodeViews(List.of(column))).toArray();
      int source =
          storedByViews.computeIfAbsent(
              Arrays.stream(views).boxed().toList(), added -> types.size());
      if (source == types.size()) {
        types.add(column.typeTree());
      }
      sources.add(source);
    }
    return new BlockShape(batch.form(), sources, types);
  }

  static BlockShape read(ByteBuffer block) throws IOException {
    require(block.limit() >= SHAPE_AT + COUNTS_BYTES, "it has no shape");
    ByteBuffer input = block.duplicate().order(ByteOrder.LITTLE_ENDIAN).position(SHAPE_AT);
    long formSize = Integer.toUnsignedLong(input.getInt());
    long entryCount = Integer.toUnsignedLong(input.getInt());
    require(SHAPE_AT + bytesFor(formSize + entryCount) <= block.limit(), "its shape overruns it");
    List<Integer> form = new ArrayList<>();
    while (form.size() < formSize) {
      form.add(input.getInt());
    }
    IntBuffer entries = input.asIntBuffer().limit((int) entryCount);
    List<Integer> sources = new ArrayList<>();
    List<TypeTree> types = new ArrayList<>();
    while (entries.hasRemaining()) {
      if (entries.get(entries.position()) >= 0) {
        sources.add(types.size());
        types.add(readType(entries, 0));
      } else {
        sources.add(~entries.get());
        require(sources.get(sources.size() - 1) < types.size(), "a column repeats none before it");
      }
    }
    return new BlockShape(form, sources, types);
  }

  private static TypeTree readType(IntBuffer entries, int depth) throws IOException {
    require(entries.hasRemaining() && depth <= TypeTree.MAX_NESTING, "a column's type has no end");
    int entry = entries.get();
    int code = entry & 0xff;
    int count = entry >>> Byte.SIZE;
    require(code < ColumnType.values().length, "a column has no known type");
    ColumnType root = ColumnType.values()[code];
    require(
        root == ColumnType.STRUCT || count == (root == ColumnType.LIST ? 1 : 0),
        "a column has no known type");
    List<TypeTree> children = new ArrayList<>();
    while (children.size() < count) {
      children.add(readType(entries, depth + 1));
    }
    return new TypeTree(root, children);
  }

  private static long bytesFor(long ints) {
    return COUNTS_BYTES + Long.BYTES * ((ints + 1) / 2);
  }

  /** One for each segment of a block, in order. */
  List<Node> nodes() {
    return nodes;
  }

  /** Where a block's summaries start. */
  int summariesAt() {
    return SHAPE_AT + bytes.limit();
  }

  /** Where its segments start. */
  int segmentsAt() {
    return summariesAt() + SegmentSummaryStruct.BYTES * nodes.size();
  }

  /** The rows that one node has in a block. */
  long rowsOf(int node, int blockRows, List<SegmentSummaryStruct> summaries) {
    int list = nodes.get(node).list;
    return list == NO_LIST ? blockRows : summaries.get(list).members();
  }

  /** About what a block takes on the device. A row of any node counts as at least a byte. */
  long decodedBytes(int blockRows, List<SegmentSummaryStruct> summaries) {
    long total = 0;
    for (int i = 0; i < nodes.size(); i++) {
      ColumnType type = nodes.get(i).type;
      total +=
          rowsOf(i, blockRows, summaries)
              * (type.hasOffsets() ? Integer.BYTES : Math.max(1, type.widthBytes()));
      total += type == ColumnType.BYTES ? summaries.get(i).members() : 0;
    }
    return Math.max(blockRows, total);
  }

  void writeTo(ByteBuffer block) {
    block.put(SHAPE_AT, bytes, 0, bytes.limit());
  }

  boolean isShapeOf(ByteBuffer block) {
    return block.limit() >= summariesAt() && block.slice(SHAPE_AT, bytes.limit()).equals(bytes);
  }

  boolean isSameAs(BlockShape other) {
    return bytes.equals(other.bytes);
  }

  /** The columns to store, of a batch of this shape. */
  Batch stored(Batch batch) {
    return batch.select(
        IntStream.range(0, storedTypes.size()).map(sources::indexOf).boxed().toList());
  }

  /** The inverse of {@link #stored}, given a column without children for each node. */
  Batch restored(int rows, List<Column> decoded) {
    try (Scope scope = new Scope()) {
      List<Column> stored = assemble(storedTypes, decoded.iterator(), scope);
      return new Batch(rows, sources.stream().map(stored::get).toList(), form);
    }
  }

  private static List<Column> assemble(
      List<TypeTree> types, Iterator<Column> decoded, Scope scope) {
    List<Column> columns = new ArrayList<>();
    for (TypeTree type : types) {
      columns.add(
          scope.own(decoded.next().withChildren(assemble(type.children(), decoded, scope))));
    }
    return columns;
  }
}
