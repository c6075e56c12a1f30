package io.gpurhh.internal.aggregate;

import io.gpurhh.internal.aggregate.Accumulator.Operation;
import io.gpurhh.internal.column.Column;
import io.gpurhh.internal.column.ColumnType;
import io.gpurhh.internal.table.KeyLayout;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the memory that adding rows to a table takes, in any layout and a migration included. A
 * table cannot take back half a batch, so this is judged before it changes.
 */
final class Footprint {
  /** A table that has just doubled has 3.3 slots for a key, which was also listed twice. */
  private static final double SLOTS_PER_GROUP = 5.4;

  /** An array grows beside its old copy, and a table doubles beside its own. */
  private static final int COPIES = 2;

  /** Rows of few keys are all listed as new, up to this many, before their keys are known. */
  private static final long LISTED_ROWS = 1 << 21;

  /** Rows get their ids this many at a time. */
  private static final long CHUNK_ROWS = 1 << 25;

  /** An entry is copied when it is listed, stored, emitted and sorted. */
  private static final int ENTRY_COPIES = 5;

  /** What it takes besides: its group's id each time, its word and its slots. */
  private static final int ENTRY_BYTES = 112;

  /** With no more room than this, all the entries of a table fit one column. */
  private static final long MOST_ROOM_FOR_ENTRIES = 3L << 30;

  private final List<Accumulator> accumulators;
  private StateLayout states;

  Footprint(List<Accumulator> accumulators) {
    this.accumulators = accumulators;
    states = new StateLayout(accumulators);
  }

  /**
   * How many of a batch's rows can be added within {@code roomBytes} more memory.
   *
   * @param newGroups the most groups that the whole batch brings
   */
  int rowsWithin(
      long roomBytes,
      @Nullable GroupTable table,
      @Nullable KeyLayout keys,
      Binding batch,
      long newGroups) {
    states = states.with(batch.words().stream().map(WordSource::target).toList());
    double rows = batch.rows();
    double chosenBytes = chosenBytes(batch) / rows;
    double keyBytes =
        keys == null ? 0 : Long.BYTES * (double) keys.words() + stringBytes(batch.keys()) / rows;
    double stateBytes = Long.BYTES * (double) states.paddedStride() + chosenBytes;
    boolean mayBeWide = batch.keys().size() == 1 && accumulators.size() == 1;
    double listedBytes = COPIES * keyBytes + SLOTS_PER_GROUP * Long.BYTES * (mayBeWide ? 2 : 1);
    double groupBytes = listedBytes + COPIES * stateBytes;
    long groups = table == null ? 0 : table.groups();
    double room =
        (double) usable(roomBytes)
            - Math.max(
                table == null ? 0 : COPIES * (double) table.bytes(), (double) groups * groupBytes);
    // Rows are copied to be sorted into partitions, or to compete with the chosen ones.
    double rowBytes =
        Math.min(keyBytes + stateBytes, (double) batch.bytes() / rows)
            + chosenBytes
            + entryBytes(batch.input()) / rows;
    double idBytes = Integer.BYTES * Math.min(1, CHUNK_ROWS / rows);
    double listed = (double) Math.max(LISTED_ROWS, Math.max(groups, newGroups));
    double newBytes =
        keys == null ? groupBytes : listed * listedBytes + (double) newGroups * COPIES * stateBytes;
    double ifAllNew = room / (rowBytes + idBytes + groupBytes);
    double ifFewNew = (room - newBytes) / (rowBytes + idBytes);
    return (int) Math.max(0, Math.min(rows, Math.max(ifAllNew, ifFewNew)));
  }

  private long usable(long roomBytes) {
    boolean hasEntries = accumulators.stream().anyMatch(each -> each.kind().hasEntries());
    return hasEntries && roomBytes < Long.MAX_VALUE
        ? Math.min(roomBytes, MOST_ROOM_FOR_ENTRIES)
        : roomBytes;
  }

  /** Any entry may be new. */
  private double entryBytes(AggregateInput input) {
    double bytes = 0;
    for (int i = 0; i < accumulators.size(); i++) {
      Accumulator accumulator = accumulators.get(i);
      if (!accumulator.kind().hasEntries()) {
        continue;
      }
      Column lists = input.states(i).get(StatePart.VALUE);
      List<Column> values =
          lists != null ? List.of(lists.child(0)) : input.raw(accumulator.values());
      long each =
          lists == null && accumulator.kind() == Operation.BLOOM_FILTER
              ? Sketches.bloomHashes(accumulator.parameters())
              : 1;
      bytes +=
          each
              * (ENTRY_COPIES * values.stream().mapToDouble(Column::bytes).sum()
                  + (double) ENTRY_BYTES * values.get(0).rows());
    }
    return bytes;
  }

  private double chosenBytes(Binding batch) {
    double bytes = 0;
    for (int i = 0; i < accumulators.size(); i++) {
      if (accumulators.get(i).kind().choosesRow()) {
        bytes += batch.candidates(i).values().stream().mapToDouble(Column::bytes).sum();
        bytes += (double) Long.BYTES * batch.rows();
      }
    }
    return bytes;
  }

  private static double stringBytes(List<Column> keys) {
    return keys.stream()
        .filter(key -> key.type() == ColumnType.BYTES)
        .mapToDouble(Column::bytes)
        .sum();
  }
}
