package io.gpurhh.spark.internal.join;

import io.gpurhh.internal.device.Allowance;
import io.gpurhh.internal.device.Backend;
import io.gpurhh.internal.device.Buffer;
import io.gpurhh.internal.device.Device;
import io.gpurhh.internal.device.DeviceException;
import io.gpurhh.internal.device.IdleBlocks;
import io.gpurhh.internal.device.Resource;
import io.gpurhh.internal.device.Scope;
import io.gpurhh.internal.join.BuildSide;
import io.gpurhh.internal.memory.Fraction;
import io.gpurhh.spark.internal.runtime.ExecutorRuntime;
import io.gpurhh.spark.internal.runtime.TaskGate;
import java.lang.ref.Cleaner;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.apache.spark.broadcast.Broadcast;
import org.jspecify.annotations.Nullable;

/**
 * An executor's tables of broadcasts, which its tasks share. Spark tells no one when it drops a
 * broadcast, so a table goes when the broadcast's value has been garbage collected. As that may be
 * late, unused tables also go, oldest first, when they take too much room.
 */
final class BroadcastTables implements Resource {
  private static final long POLL_MILLIS = 100;

  /** A table also holds a little pinned memory, so even the smallest counts for this much. */
  private static final long LEAST_TABLE_BYTES = 16 << 20;

  private static final Cleaner CLEANER = Cleaner.create();

  /** Builds a side in the memory of {@code owner}; null if that would cost more than the limit. */
  interface Builder {
    @Nullable BuildSide build(Device owner, long limitBytes);
  }

  private final Backend backend;
  private final LongSupplier memoryBytes;
  private LongConsumer makeRoom = bytes -> {};
  private IdleBlocks idleBlocks = new IdleBlocks(() -> 0);

  /** By broadcast and contents, least recently used first. */
  private final Map<List<Object>, Entry> entries = new LinkedHashMap<>(16, 0.75f, true);

  private final Set<Device> beingBuilt = ConcurrentHashMap.newKeySet();
  private final AtomicLong builtBytes = new AtomicLong();

  BroadcastTables(Backend backend, LongSupplier memoryBytes) {
    this.backend = backend;
    this.memoryBytes = memoryBytes;
  }

  static BroadcastTables ofExecutor() {
    return ExecutorRuntime.get()
        .shared(
            BroadcastTables.class,
            runtime -> {
              BroadcastTables tables = new BroadcastTables(runtime.backend(), runtime::limitBytes);
              tables.makeRoom = runtime.admission()::makeRoom;
              tables.idleBlocks = runtime.admission().idleBlocks();
              runtime.closeAtShutdown(tables);
              runtime.setAside(tables::bytes);
              return tables;
            });
  }

  Lease lease(Broadcast<?> broadcast, List<Object> contents, Device user) {
    return lease(List.of(broadcast.id(), contents), broadcast.value(), user);
  }

  /** The right to use the table named {@code key}, which lasts no longer than {@code value}. */
  synchronized Lease lease(List<Object> key, Object value, Device user) {
    Entry entry = entries.get(key);
    if (entry == null) {
      Entry created = new Entry();
      entries.put(key, created);
      created.watch = CLEANER.register(value, () -> abandon(created));
      entry = created;
    }
    entry.users++;
    return new Lease(entry, user);
  }

  /** The device memory of all the tables. Tasks ask at every allocation, so it takes no lock. */
  long bytes() {
    long bytes = builtBytes.get();
    for (Device owner : beingBuilt) {
      bytes += owner.usedBytes();
    }
    return bytes;
  }

  private synchronized long buildLimitBytes() {
    long inUse =
        entries.values().stream()
            .filter(entry -> entry.users > 0)
            .mapToLong(entry -> entry.owner.usedBytes())
            .sum();
    long roomBytes = Fraction.BROADCASTS_IN_USE.of(memoryBytes.getAsLong()) - inUse;
    return Math.min(BuildSide.MAX_COST_BYTES, roomBytes);
  }

  private synchronized void abandon(Entry entry) {
    entry.abandoned = true;
    if (entry.users == 0 && entries.values().remove(entry)) {
      entry.free();
    }
  }

  private synchronized void release(Entry released) {
    if (--released.users == 0 && released.abandoned) {
      abandon(released);
    }
    // The last table stays whatever its size: the stage's next task is about to want it.
    List<Entry> unused = new ArrayList<>(entries.values());
    unused.removeIf(entry -> entry.users > 0 || entry == released);
    long bytes = unused.stream().mapToLong(Entry::weight).sum();
    for (Entry entry : unused) {
      if (bytes <= Fraction.UNUSED_BROADCASTS.of(memoryBytes.getAsLong())) {
        break;
      }
      bytes -= entry.weight();
      abandon(entry);
    }
  }

  @Override
  public synchronized void close() {
    List.copyOf(entries.values()).forEach(this::abandon);
  }

  /** A table's memory is no task's, but the task that builds it must still notice a kill. */
  private final class TableAllowance implements Allowance {
    @Override
    public long bytes() {
      return Fraction.BROADCASTS_IN_USE.of(memoryBytes.getAsLong());
    }

    @Override
    public IdleBlocks commonBlocks() {
      return idleBlocks;
    }

    @Override
    public void beforeAllocation(long bytes) {
      TaskGate.stopIfKilled();
      makeRoom.accept(bytes);
    }
  }

  /** One lock guards building, and that of the tables guards the rest. */
  private final class Entry {
    private final Device owner = new Device(backend, new TableAllowance());
    private final Lock building = new ReentrantLock();
    private Cleaner.@Nullable Cleanable watch;
    private int users;
    private boolean abandoned;
    private boolean tried;
    private long bytes;
    private @Nullable BuildSide side;

    @Nullable BuildSide table(Builder builder) {
      try {
        while (!building.tryLock(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
          TaskGate.stopIfKilled();
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new DeviceException("Interrupted while waiting for a broadcast's table", e);
      }
      try {
        return buildOnce(builder);
      } finally {
        building.unlock();
      }
    }

    private @Nullable BuildSide buildOnce(Builder builder) {
      if (!tried) {
        beingBuilt.add(owner);
        try {
          side = builder.build(owner, buildLimitBytes());
          tried = true;
          bytes = owner.usedBytes();
          builtBytes.addAndGet(bytes);
        } finally {
          beingBuilt.remove(owner);
          owner.synchronize();
        }
      }
      return side;
    }

    long weight() {
      return Math.max(
          owner.usedBytes(), Math.min(LEAST_TABLE_BYTES, memoryBytes.getAsLong() >> 10));
    }

    void free() {
      builtBytes.addAndGet(-bytes);
      try (Scope scope = new Scope()) {
        scope.own(owner);
        if (side != null) {
          scope.own(side);
        }
        if (watch != null) {
          watch.clean();
        }
      }
    }
  }

  /** One task's use of a table. */
  final class Lease implements Resource {
    private final Entry entry;
    private final Device user;

    private Lease(Entry entry, Device user) {
      this.entry = entry;
      this.user = user;
    }

    /** The table, which the first task to ask builds while the others wait; null if too large. */
    @Nullable BuildSide table(Builder builder) {
      // Building needs the task's share, which it must not wait for while others wait on it.
      try (Buffer unused = user.allocate(0)) {
        return entry.table(builder);
      }
    }

    @Override
    public void close() {
      try {
        // Another thread may free the table, so this one's kernels must have finished with it.
        user.synchronize();
      } finally {
        release(entry);
      }
    }
  }
}
