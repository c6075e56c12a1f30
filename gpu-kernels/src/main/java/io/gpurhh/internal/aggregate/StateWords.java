package io.gpurhh.internal.aggregate;

import io.gpurhh.internal.abi.Words;
import io.gpurhh.internal.column.Column;
import io.gpurhh.internal.device.Buffer;
import io.gpurhh.internal.device.Device;
import io.gpurhh.internal.device.DeviceProperties;
import io.gpurhh.internal.device.Grid;
import io.gpurhh.internal.device.GrowingBuffer;
import io.gpurhh.internal.device.Resource;
import io.gpurhh.internal.device.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/** The state words of all groups, under their dense ids. See update_states.cu. */
final class StateWords implements Resource {

  /** A launch takes this many of a group's words, which leaves its cache room for many groups. */
  private static final int MAX_LAUNCH_WORDS = 16;

  /** The cache when it can hold only the hottest groups. */
  private static final int SMALL_CACHE_BYTES = 32 << 10;

  /** A block clears and flushes its cache, so it should see several rows for each entry. */
  private static final int ROWS_PER_CACHE_ENTRY = 4;

  private static final int MIN_BLOCK_WORDS = 1 << 13;

  private final Device device;
  private final GrowingBuffer states;
  private StateLayout layout;
  private int groups;

  StateWords(Device device, StateLayout layout) {
    this.device = device;
    this.layout = layout;
    states = new GrowingBuffer(device);
  }

  long bytes() {
    return states.get().bytes();
  }

  /** Adds the words that {@code sources} need, and returns all the sources to update with. */
  List<WordSource> prepare(List<WordSource> sources) {
    List<StatePart> targets = sources.stream().map(WordSource::target).toList();
    StateLayout wider = layout.with(targets);
    if (wider.stride() > layout.stride()) {
      restride(wider);
    }
    List<WordSource> all = new ArrayList<>(sources);
    for (StatePart word : layout.words()) {
      if (word.part() == StatePart.PRESENCE && !targets.contains(word)) {
        all.add(WordSource.presence(word.accumulator(), null));
      }
    }
    return all;
  }

  private void restride(StateLayout wider) {
    if (groups > 0) {
      Words origins = new Words();
      for (StatePart word : wider.words()) {
        int origin = layout.indexOf(word);
        origins.add(origin >= 0 ? origin : ~(word.part() == StatePart.PRESENCE ? 1 : 0));
      }
      if (wider.paddedStride() > wider.stride()) {
        origins.add(~0);
      }
      long words = (long) groups * wider.paddedStride();
      try (Buffer table = device.upload(origins);
          Buffer moved = device.allocate(Long.BYTES * words)) {
        device.launch(
            Kernels.RESTRIDE_STATES,
            words,
            RestrideParameters.builder()
                .from(states.get())
                .fromStride(layout.paddedStride())
                .to(moved)
                .toStride(wider.paddedStride())
                .origins(table)
                .groups(groups));
        states.replace(moved);
      }
    }
    layout = wider;
  }

  /** Gives the groups up to {@code total} a fresh state, where they have none. */
  void growTo(int total) {
    long groupBytes = (long) Long.BYTES * layout.paddedStride();
    states.extendWithZeros(groups * groupBytes, total * groupBytes);
    groups = total;
  }

  /** Adds rows to the groups that {@code ids} names, or to group zero if it is absent. */
  void update(List<WordSource> sources, @Nullable Buffer ids, int firstRow, int rows) {
    int most = Math.min(MAX_LAUNCH_WORDS, device.properties().maxBlockThreads());
    for (int first = 0; first < sources.size(); first += most) {
      List<WordSource> some = sources.subList(first, Math.min(sources.size(), first + most));
      List<WordSourceStruct> described =
          some.stream().map(source -> source.view(layout.indexOf(source.target()))).toList();
      int entryBytes = Long.BYTES * some.size() + Integer.BYTES;
      int entries = cacheEntries(entryBytes);
      try (Buffer table = device.upload(described)) {
        UpdateParameters parameters =
            UpdateParameters.builder()
                .sources(table)
                .sourceCount(some.size())
                .ids(ids)
                .firstRow(firstRow)
                .rows(rows)
                .states(states.get())
                .strideWords(layout.paddedStride())
                .cacheEntries(entries);
        long blockRows = Math.max(ROWS_PER_CACHE_ENTRY * entries, MIN_BLOCK_WORDS / some.size());
        device.launch(
            Kernels.UPDATE_STATES, grid(rows / blockRows, entries * entryBytes), parameters);
      }
    }
  }

  private int cacheEntries(int entryBytes) {
    int fitting = Integer.highestOneBit(device.properties().maxSharedBytes() / entryBytes);
    if (groups > 4L * fitting) {
      return Integer.highestOneBit(SMALL_CACHE_BYTES / entryBytes);
    }
    return Math.min(fitting, Integer.highestOneBit(2 * groups - 1));
  }

  private Grid grid(long wantedBlocks, int sharedBytes) {
    DeviceProperties card = device.properties();
    int blocks = (int) Math.max(1, Math.min(card.multiprocessors(), wantedBlocks));
    return new Grid(blocks, card.maxBlockThreads(), sharedBytes);
  }

  NavigableMap<StatePart, Column> emit(int firstGroup, int count, Scope scope) {
    return layout.emitPadded(device, states.get(), firstGroup, count, scope);
  }

  @Override
  public void close() {
    states.close();
  }
}
