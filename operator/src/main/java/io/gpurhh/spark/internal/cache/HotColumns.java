package io.gpurhh.spark.internal.cache;

import io.gpurhh.internal.cache.ColumnCopy;
import io.gpurhh.internal.column.Column;
import io.gpurhh.internal.device.Backend;
import io.gpurhh.internal.device.Device;
import io.gpurhh.internal.device.DeviceMemoryException;
import io.gpurhh.internal.device.Resource;
import io.gpurhh.internal.memory.Admission;
import io.gpurhh.internal.memory.Evictable;
import io.gpurhh.spark.internal.runtime.ExecutorRuntime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.spark.SparkEnv;
import org.apache.spark.storage.BlockId;
import org.apache.spark.storage.BlockManager;
import org.apache.spark.storage.RDDBlockId;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The decoded columns that an executor keeps on the device, in memory that no task is using. When
 * room is needed, the table's column that was scanned longest ago gives it, starting from its
 * newest run. Dropping the oldest run instead would leave a scan that does not fit with no hits at
 * all.
 *
 * <p>Spark tells no one on an executor when it drops a cached block, so a thread looks for columns
 * whose block has gone. No answer depends on that: a block that is computed again has new stripes.
 */
final class HotColumns implements Evictable, Resource {
  private static final Logger LOG = LoggerFactory.getLogger(HotColumns.class);

  /**
   * One column of a run of stripes.
   *
   * @param isPruned whether a filter has shaped the run, so that few other scans will want it. Such
   *     columns displace nothing, and are the first to go.
   */
  record Key(RDDBlockId block, List<UUID> stripes, int column, boolean isPruned) {
    private TableColumn tableColumn() {
      return new TableColumn(block.rddId(), column, isPruned);
    }
  }

  private record TableColumn(int rddId, int column, boolean isPruned) {}

  private static final class Entry {
    final Key key;
    final ColumnCopy copy;
    final long bytes;
    int readers;

    Entry(Key key, ColumnCopy copy, long bytes) {
      this.key = key;
      this.copy = copy;
      this.bytes = bytes;
    }
  }

  /** The entries of one {@link TableColumn}. */
  private static final class Group {
    final Deque<Entry> newestFirst = new ArrayDeque<>();
    final int column;
    long lastScan = Long.MIN_VALUE;

    Group(TableColumn of) {
      column = of.column;
    }
  }

  private final Backend backend;
  private final LongSupplier roomBytes;
  private final Predicate<BlockId> isStored;

  private final Map<Key, Entry> entries = new HashMap<>();
  private final Map<TableColumn, Group> groups = new HashMap<>();

  /** Of the entries that have no reader. It changes only under the lock. */
  private final AtomicLong idleBytes = new AtomicLong();

  /**
   * @param roomBytes what the columns that no task is reading may take now
   * @param isStored whether this executor has a block
   */
  HotColumns(Backend backend, LongSupplier roomBytes, Predicate<BlockId> isStored) {
    this.backend = backend;
    this.roomBytes = roomBytes;
    this.isStored = isStored;
  }

  /** Call it from a task that has its budget, which keeps the runtime from closing. */
  static HotColumns ofExecutor() {
    return ExecutorRuntime.get().shared(HotColumns.class, HotColumns::start);
  }

  private static HotColumns start(ExecutorRuntime runtime) {
    BlockManager blocks = SparkEnv.get().blockManager();
    Admission admission = runtime.admission();
    HotColumns hot =
        new HotColumns(
            runtime.backend(), admission::guestBytes, block -> blocks.getStatus(block).isDefined());
    runtime.closeAtShutdown(hot);
    admission.lendUnusedTo(hot);
    runtime.repeat("gpurhh-hot-columns", hot::sweep);
    return hot;
  }

  /**
   * Says that a scan is about to read these columns of a table. Later scans have higher numbers.
   */
  synchronized void expect(int rddId, List<Integer> columns, int scan) {
    for (int column : columns) {
      Group group = groups.get(new TableColumn(rddId, column, false));
      if (group != null) {
        group.lastScan = Math.max(group.lastScan, scan);
      }
    }
  }

  /** The column, if it is hot. It stays so until the result and all that shares it have closed. */
  @Nullable Column find(Key key, Device reader) {
    Entry entry = pin(key);
    return entry == null ? null : entry.copy.lend(reader, () -> unpin(entry));
  }

  private synchronized @Nullable Entry pin(Key key) {
    Entry entry = entries.get(key);
    if (entry != null && entry.readers++ == 0) {
      idleBytes.addAndGet(-entry.bytes);
    }
    return entry;
  }

  private synchronized void unpin(Entry entry) {
    if (--entry.readers == 0) {
      idleBytes.addAndGet(entry.bytes);
    }
  }

  /** Keeps a copy of a column if there is room, or columns that only earlier scans read have it. */
  void offer(Key key, int scan, Column column) {
    if (!isStored.test(key.block)) {
      return;
    }
    long bytes = ColumnCopy.bytesFor(column);
    long othersBytes = roomBytes.getAsLong() - bytes;
    long rank = key.isPruned ? Long.MIN_VALUE : scan;
    synchronized (this) {
      if (entries.containsKey(key) || !displace(othersBytes, rank)) {
        return;
      }
      try {
        add(new Entry(key, new ColumnCopy(backend, column), bytes), rank);
      } catch (DeviceMemoryException full) {
        LOG.debug("A column stays cold", full);
      }
    }
  }

  /** Evicts down to {@code keptBytes} from groups of lower rank, unless they have too little. */
  private boolean displace(long keptBytes, long rank) {
    long excessBytes = idleBytes.get() - keptBytes;
    if (excessBytes <= 0) {
      return true;
    }
    long lowerBytes =
        groups.values().stream()
            .filter(group -> group.lastScan < rank)
            .flatMap(group -> group.newestFirst.stream())
            .mapToLong(entry -> entry.readers == 0 ? entry.bytes : 0)
            .sum();
    if (lowerBytes >= excessBytes) {
      evictDownTo(keptBytes);
    }
    return lowerBytes >= excessBytes;
  }

  private void add(Entry entry, long rank) {
    Group group = groups.computeIfAbsent(entry.key.tableColumn(), Group::new);
    group.lastScan = Math.max(group.lastScan, rank);
    group.newestFirst.addFirst(entry);
    entries.put(entry.key, entry);
    idleBytes.addAndGet(entry.bytes);
  }

  @Override
  public long evictableBytes() {
    return idleBytes.get();
  }

  @Override
  public void evictDownTo(long bytes) {
    if (idleBytes.get() > Math.max(0, bytes)) {
      evict(bytes, key -> true);
    }
  }

  /** It frees under the lock, so that nothing is still being freed once {@link #close} returns. */
  private synchronized void evict(long keptBytes, Predicate<Key> mayGo) {
    List<Group> byAge = new ArrayList<>(groups.values());
    // The columns of one scan give way in a fixed order, or they would take turns to lose all.
    byAge.sort(
        Comparator.<Group>comparingLong(group -> group.lastScan)
            .thenComparingInt(group -> -group.column));
    for (Group group : byAge) {
      for (var rest = group.newestFirst.iterator();
          rest.hasNext() && idleBytes.get() > keptBytes; ) {
        Entry entry = rest.next();
        if (entry.readers == 0 && mayGo.test(entry.key)) {
          rest.remove();
          entries.remove(entry.key);
          idleBytes.addAndGet(-entry.bytes);
          entry.copy.close();
        }
      }
    }
    groups.values().removeIf(group -> group.newestFirst.isEmpty());
  }

  /** Drops the columns of blocks that have gone, and those that a lowered limit has no room for. */
  void sweep() {
    Set<BlockId> gone = blocks();
    gone.removeIf(isStored);
    if (!gone.isEmpty()) {
      evict(0, key -> gone.contains(key.block));
    }
    evictDownTo(roomBytes.getAsLong());
  }

  private synchronized Set<BlockId> blocks() {
    return entries.keySet().stream().map(Key::block).collect(Collectors.toCollection(HashSet::new));
  }

  /** No task may be reading. */
  @Override
  public void close() {
    evict(0, key -> true);
  }
}
