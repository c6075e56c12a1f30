package io.gpurhh.internal.device;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Counts the references to one owner's live allocations, so that none can outlive the owner. */
final class Ledger implements Resource {
  private static final boolean TRACES_ORIGINS = Ledger.class.desiredAssertionStatus();
  private static final int TRACED_FRAMES = 8;

  private final String kind;
  private final Runnable onEmpty;
  private final Set<Entry> live = new LinkedHashSet<>();
  private final AtomicLong usedBytes = new AtomicLong();
  private long peakBytes;

  /** Runs {@code onEmpty} whenever the last allocation has been freed. */
  Ledger(String kind, Runnable onEmpty) {
    this.kind = kind;
    this.onEmpty = onEmpty;
  }

  /** One allocation. It starts with one reference. */
  final class Entry {
    private final Allocation allocation;
    private final @Nullable Throwable origin = TRACES_ORIGINS ? new Throwable() : null;
    private int references = 1;

    private Entry(Allocation allocation) {
      this.allocation = allocation;
    }

    void retain() {
      synchronized (Ledger.this) {
        references++;
      }
    }

    void release() {
      synchronized (Ledger.this) {
        if (--references > 0 || !live.remove(this)) {
          return;
        }
        usedBytes.addAndGet(-allocation.bytes());
      }
      allocation.release().close();
      if (usedBytes() == 0) {
        onEmpty.run();
      }
    }

    private String describe() {
      String leak = "Leaked " + allocation.bytes() + " bytes of " + kind;
      return origin == null
          ? leak
          : Arrays.stream(origin.getStackTrace())
              .skip(2)
              .limit(TRACED_FRAMES)
              .map(StackTraceElement::toString)
              .collect(Collectors.joining("\n  at ", leak + "\n  at ", ""));
    }
  }

  synchronized Entry add(Allocation allocation) {
    Entry entry = new Entry(allocation);
    live.add(entry);
    peakBytes = Math.max(peakBytes, usedBytes.addAndGet(allocation.bytes()));
    return entry;
  }

  /** Other owners ask at each of their allocations, so it takes no lock. */
  long usedBytes() {
    return usedBytes.get();
  }

  synchronized long peakBytes() {
    return peakBytes;
  }

  /** Starts the peak again from {@code floorBytes} or from what is in use, whichever is more. */
  synchronized void restartPeak(long floorBytes) {
    peakBytes = Math.max(floorBytes, usedBytes());
  }

  /** Frees and reports whatever is still live. */
  @Override
  public void close() {
    List<Entry> leaked;
    synchronized (this) {
      leaked = List.copyOf(live);
      live.clear();
      usedBytes.set(0);
    }
    try (Scope scope = new Scope()) {
      for (Entry entry : leaked) {
        Leaks.report(entry.describe());
        scope.own(entry.allocation.release());
      }
    }
  }
}
