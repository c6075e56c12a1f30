package io.gpurhh.internal.shuffle;

import static io.gpurhh.internal.shuffle.BlockFormat.require;

import io.gpurhh.internal.abi.Words;
import io.gpurhh.internal.column.Batch;
import io.gpurhh.internal.column.Column;
import io.gpurhh.internal.column.ColumnType;
import io.gpurhh.internal.column.ColumnViewStruct;
import io.gpurhh.internal.device.Buffer;
import io.gpurhh.internal.device.Device;
import io.gpurhh.internal.device.Grid;
import io.gpurhh.internal.device.Resource;
import io.gpurhh.internal.device.Scope;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Collects blocks of one shape, and decodes them all into one batch with a launch or two. */
public final class BlockDecoder implements Resource {
  /** A segment, which starts {@code offset} bytes into its block. */
  private record Segment(
      LongSupplier blockAddress,
      int offset,
      SegmentSummaryStruct summary,
      @Nullable StoredText text,
      long firstRow,
      long rows,
      long firstMember) {}

  private final Device device;
  private final long batchBytes;
  private final BlockUpload upload;
  private final Scope loans = new Scope();

  /** That of the first block. */
  private @Nullable BlockShape shape;

  // For each node of the shape.
  private long[] nodeRows = {};
  private long[] members = {};
  private boolean[] hasNulls = {};

  private final List<Segment> segments = new ArrayList<>();
  private int rows;
  private long bytes;
  private boolean isLaunching;

  public BlockDecoder(Device device, long batchBytes) {
    this.device = device;
    this.batchBytes = Math.min(batchBytes, Column.MAX_BYTES / 2);
    upload = new BlockUpload(device);
  }

  /** Copies a block, unless it has another shape or would overfill the batch. The first fits. */
  public boolean add(ByteBuffer block) throws IOException {
    if (shape != null && !shape.isShapeOf(block)) {
      return false;
    }
    BlockShape own = shape != null ? shape : BlockShape.read(block);
    List<SegmentSummaryStruct> summaries = validSummaries(own, block);
    Map<Integer, StoredText> texts = new HashMap<>();
    for (int i = 0, offset = own.segmentsAt(); i < summaries.size(); i++) {
      if (BlockFormat.isCompressed(summaries.get(i))) {
        texts.put(i, new StoredText(block, offset, summaries.get(i)));
      }
      offset += (int) BlockFormat.segmentBytes(summaries.get(i));
    }
    EncodedBlock described = new EncodedBlock(0, BlockFormat.rows(block), own, summaries, texts);
    if (!fits(described)) {
      return false;
    }
    long position = upload.add(block);
    list(described, () -> upload.addressOf(position));
    return true;
  }

  /** Likewise for a block that is on the device, in memory that was given to {@link #borrow}. */
  public boolean add(PlacedBlock placed) {
    boolean fits =
        (shape == null || shape.isSameAs(placed.block().shape())) && fits(placed.block());
    if (fits) {
      list(placed.block(), placed::address);
    }
    return fits;
  }

  /** Closes {@code loan} with this decoder, once no kernel reads the blocks. */
  public void borrow(Resource loan) {
    loans.own(loan);
  }

  private boolean fits(EncodedBlock block) {
    return rows == 0 || bytes + roomFor(block) <= batchBytes;
  }

  /** Blocks of a few rows take more room before decoding than after. */
  private static long roomFor(EncodedBlock block) {
    return Math.max(block.bytes(), block.decodedBytes());
  }

  private void list(EncodedBlock block, LongSupplier address) {
    List<SegmentSummaryStruct> summaries = block.summaries();
    if (shape == null) {
      shape = block.shape();
      nodeRows = new long[summaries.size()];
      members = new long[summaries.size()];
      hasNulls = new boolean[summaries.size()];
    }
    for (int i = 0, offset = shape.segmentsAt(); i < summaries.size(); i++) {
      SegmentSummaryStruct summary = summaries.get(i);
      long count = shape.rowsOf(i, block.rows(), summaries);
      StoredText text = block.textsByNode().get(i);
      segments.add(new Segment(address, offset, summary, text, nodeRows[i], count, members[i]));
      offset += (int) BlockFormat.segmentBytes(summary);
      nodeRows[i] += count;
      members[i] += summary.members();
      hasNulls[i] |= BlockFormat.hasNulls(summary);
    }
    rows += block.rows();
    bytes += roomFor(block);
  }

  /** Checks all that decides where the kernel reads and writes. */
  private static List<SegmentSummaryStruct> validSummaries(BlockShape shape, ByteBuffer block)
      throws IOException {
    int blockRows = BlockFormat.rows(block);
    require(blockRows > 0 && blockRows <= BlockFormat.MAX_ROWS, "its row count is impossible");
    long length = shape.segmentsAt();
    require(length <= block.limit(), "its summaries overrun it");
    long[] words = new long[shape.nodes().size()];
    Arrays.setAll(words, i -> block.getLong(shape.summariesAt() + Long.BYTES * i));
    List<SegmentSummaryStruct> summaries = new ArrayList<>();
    for (int i = 0; i < words.length; i++) {
      SegmentSummaryStruct summary = SegmentSummaryStruct.read(words, i);
      long segmentBytes = BlockFormat.segmentBytes(summary);
      ColumnType type = shape.nodes().get(i).type();
      boolean isCompressed = BlockFormat.isCompressed(summary);
      require(type == ColumnType.BYTES || !isCompressed, "only strings can be compressed");
      long inPlanes =
          shape.rowsOf(i, blockRows, summaries) * Long.BYTES * BlockFormat.MAX_STRING_PLANES;
      long most =
          switch (type) {
            // The sizes of the pieces will bound compressed text.
            case BYTES -> isCompressed ? Column.MAX_BYTES : Math.max(segmentBytes, inPlanes);
            case LIST -> Column.MAX_BYTES;
            default -> 0;
          };
      require(
          summary.members() <= Math.min(most, Column.MAX_BYTES), "its values cannot be so long");
      length += segmentBytes;
      summaries.add(summary);
    }
    require(length == block.limit(), "its segments do not add up to its length");
    return summaries;
  }

  /** The rows of the blocks, in order, or null if there is none. Call it once. */
  public @Nullable Batch decode() throws IOException {
    if (shape == null) {
      return null;
    }
    try (Scope scope = new Scope()) {
      List<Column> columns = new ArrayList<>();
      for (int i = 0; i < nodeRows.length; i++) {
        ColumnType type = shape.nodes().get(i).type();
        long dataBytes = nodeRows[i] * type.widthBytes() + members[i];
        Column column =
            scope.own(Column.allocate(device, type, (int) nodeRows[i], hasNulls[i], dataBytes));
        Buffer validity = column.validity();
        if (validity != null) {
          device.fill(validity, 0xff);
        }
        columns.add(column);
      }
      if (!columns.isEmpty()) {
        isLaunching = true;
        launch(columns);
        isLaunching = false;
      }
      return shape.restored(rows, columns);
    }
  }

  private void launch(List<Column> columns) throws IOException {
    upload.flush();
    List<ColumnViewStruct> views = viewsOf(columns);
    // The table's first word counts the malformed segments and pieces.
    Words table = new Words().add(0).addAll(views);
    long segmentsAt = table.bytes();
    TextPieces pieces = new TextPieces(device);
    for (int i = 0; i < segments.size(); i++) {
      table.add(stored(segments.get(i), columns.get(i % columns.size()), pieces));
    }
    Grid grid = BlockFormat.gridFor(device, segments.size(), Arrays.stream(nodeRows).sum());
    try (Buffer uploaded = device.upload(table);
        Buffer malformed = uploaded.slice(0, Long.BYTES)) {
      long base = uploaded.address();
      device.launch(
          Kernels.DECODE_SEGMENTS,
          grid,
          DecodeParameters.builder()
              .columns(base + Long.BYTES)
              .columnCount(views.size())
              .segmentCount(segments.size())
              .segments(base + segmentsAt)
              .malformedCount(malformed));
      pieces.expand(malformed);
      require(device.readWords(malformed)[0] == 0, "a segment disagrees with its summary");
    }
  }

  /** One for each node, or for each segment if some hold only lengths once their text is off. */
  private List<ColumnViewStruct> viewsOf(List<Column> columns) {
    List<ColumnViewStruct> whole = Column.views(columns);
    if (segments.stream().allMatch(segment -> segment.text == null)) {
      return whole;
    }
    List<ColumnViewStruct> views = new ArrayList<>();
    for (Segment segment : segments) {
      int node = views.size() % columns.size();
      views.add(segment.text == null ? whole.get(node) : BlockFormat.lengthsOf(columns.get(node)));
    }
    return views;
  }

  /** The segment without its compressed text, which is added to {@code pieces}. */
  private StoredSegmentStruct stored(Segment segment, Column column, TextPieces pieces) {
    long address = segment.blockAddress.getAsLong() + segment.offset;
    SegmentSummaryStruct summary = segment.summary;
    StoredText text = segment.text;
    if (text != null) {
      text.list(address, column.data().address() + segment.firstMember, pieces);
      address += text.bytes();
      summary = BlockFormat.withoutText(summary, text.bytes());
    }
    return StoredSegmentStruct.builder()
        .words(address)
        .summary(summary)
        .firstRow(segment.firstRow)
        .rows(segment.rows)
        .firstMember(segment.firstMember);
  }

  @Override
  public void close() {
    try (loans;
        upload) {
      if (isLaunching) {
        device.synchronize();
      }
    }
  }
}
