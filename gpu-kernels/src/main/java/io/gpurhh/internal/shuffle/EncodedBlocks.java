package io.gpurhh.internal.shuffle;

import io.gpurhh.internal.abi.Words;
import io.gpurhh.internal.column.Batch;
import io.gpurhh.internal.column.Column;
import io.gpurhh.internal.device.Buffer;
import io.gpurhh.internal.device.Device;
import io.gpurhh.internal.device.Grid;
import io.gpurhh.internal.device.Resource;
import io.gpurhh.internal.device.Scope;
import io.gpurhh.internal.shuffle.SegmentEncoder.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Blocks that lie end to end in one device buffer, by partition, with room for their headers. */
public final class EncodedBlocks implements Resource {

  /** Wide rows make shorter blocks, since a reader must take a block whole. */
  private static final long BLOCK_BYTES = 1 << 20;

  private final Buffer buffer;
  private final List<EncodedBlock> blocks;

  private EncodedBlocks(Buffer buffer, List<EncodedBlock> blocks) {
    this.buffer = buffer.share();
    this.blocks = blocks;
  }

  /** Partitions and encodes a batch that has rows. */
  public static EncodedBlocks of(
      Device device, Batch batch, List<Partitions.Key> keys, int partitionCount) {
    return of(device, batch, stored -> Partitions.of(device, stored, keys, partitionCount));
  }

  /** Likewise; {@code partitioner} gets the same rows in other columns. */
  public static EncodedBlocks of(
      Device device, Batch batch, Function<Batch, Partitions> partitioner) {
    return of(device, batch, partitioner, true);
  }

  /** Likewise. Long text is compressed only if {@code mayCompress}. */
  public static EncodedBlocks of(
      Device device, Batch batch, Function<Batch, Partitions> partitioner, boolean mayCompress) {
    BlockShape shape = BlockShape.of(batch);
    try (Batch stored = shape.stored(batch);
        Partitions partitions = partitioner.apply(stored)) {
      return encode(device, shape, partitions, mayCompress);
    }
  }

  private static EncodedBlocks encode(
      Device device, BlockShape shape, Partitions partitions, boolean compresses) {
    Batch batch = partitions.batch();
    long fitting = BLOCK_BYTES * batch.rows() / Math.max(1, batch.bytes());
    long blockRows = Math.max(1, Math.min(BlockFormat.MAX_ROWS, fitting));
    List<Integer> owners = new ArrayList<>();
    List<Long> firstRows = new ArrayList<>();
    for (int partition = 0; partition < partitions.count(); partition++) {
      int end = partitions.start(partition + 1);
      for (long row = partitions.start(partition); row < end; row += blockRows) {
        owners.add(partition);
        firstRows.add(row);
      }
    }
    firstRows.add((long) batch.rows());
    List<Column> nodes = batch.columns().stream().flatMap(Column::nodes).toList();
    return encode(device, new Layout(shape, nodes, firstRows), owners, compresses);
  }

  private static EncodedBlocks encode(
      Device device, Layout layout, List<Integer> owners, boolean compresses) {
    try (Scope scope = new Scope()) {
      SegmentEncoder encoder = scope.own(new SegmentEncoder(device, layout, Set.of()));
      CompressedText text = scope.own(new CompressedText(device, encoder.measure()));
      if (compresses) {
        text.compress(layout);
      }
      if (!text.nodes().isEmpty()) {
        encoder = scope.own(new SegmentEncoder(device, layout, text.nodes()));
      }
      List<EncodedBlock> blocks = new ArrayList<>();
      for (int i = 0; i < layout.blocks(); i++) {
        List<SegmentSummaryStruct> own = layout.summariesOf(i, text.summaries());
        blocks.add(
            new EncodedBlock(
                owners.get(i), layout.rowsOf(i), layout.shape(), own, text.storedIn(layout, i)));
      }
      Buffer buffer =
          scope.own(device.allocate(blocks.stream().mapToLong(EncodedBlock::bytes).sum()));
      long[] addresses = segmentAddresses(buffer, blocks).toArray();
      text.write(addresses);
      encoder.write(addresses);
      return new EncodedBlocks(buffer, blocks);
    }
  }

  private static Words segmentAddresses(Buffer buffer, List<EncodedBlock> blocks) {
    Words addresses = new Words();
    long address = buffer.address();
    for (EncodedBlock block : blocks) {
      block.listSegments(address, addresses);
      address += block.bytes();
    }
    return addresses;
  }

  /** The blocks of one or more parts together. Within a partition they keep the parts' order. */
  public static EncodedBlocks merge(Device device, List<EncodedBlocks> parts) {
    if (parts.size() == 1) {
      return parts.get(0).share();
    }
    List<PlacedBlock> all = PlacedBlock.byPartition(parts);
    try (Buffer merged = device.allocate(parts.stream().mapToLong(EncodedBlocks::bytes).sum())) {
      Words moves = new Words();
      long target = merged.address();
      for (PlacedBlock placed : all) {
        moves.add(
            BlockMoveStruct.builder()
                .source(placed.address())
                .target(target)
                .words(placed.block().bytes() / Long.BYTES));
        target += placed.block().bytes();
      }
      try (Buffer table = device.upload(moves)) {
        Grid grid = BlockFormat.gridFor(device, all.size(), merged.bytes() / Long.BYTES);
        device.launch(
            Kernels.MOVE_BLOCKS, grid, MoveParameters.builder().moves(table).count(all.size()));
      }
      return new EncodedBlocks(merged, all.stream().map(PlacedBlock::block).toList());
    }
  }

  /** Another reference to the same blocks. */
  public EncodedBlocks share() {
    return new EncodedBlocks(buffer, blocks);
  }

  /** The same blocks in the memory of another owner. Any thread may read them at once. */
  public EncodedBlocks copyTo(Device owner) {
    try (Buffer copy = owner.allocate(bytes())) {
      owner.copy(copy, 0, buffer, 0, bytes());
      owner.synchronize();
      return new EncodedBlocks(copy, blocks);
    }
  }

  /** About what describing the blocks takes on the heap. */
  public long heapBytes() {
    return blocks.stream().mapToLong(EncodedBlock::heapBytes).sum();
  }

  public long bytes() {
    return buffer.bytes();
  }

  public List<EncodedBlock> blocks() {
    return blocks;
  }

  Buffer buffer() {
    return buffer;
  }

  @Override
  public void close() {
    buffer.close();
  }
}
