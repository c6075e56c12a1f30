package io.gpurhh.internal.device;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Freed blocks of device memory that are kept for later allocations, up to a limit. The GPU's pool
 * serves one thread at a time: on an H200, 16 tasks spent a fifth of their time queueing at it.
 */
public final class IdleBlocks {
  /** A block serves a request that is smaller by at most this and a quarter of the request. */
  private static final long SLACK_BYTES = 256;

  /** Tiny blocks would otherwise fill the limit with objects on the heap. */
  private static final int MAX_BLOCKS = 4096;

  private final LongSupplier limitBytes;
  private final NavigableSet<Allocation> bySize =
      new TreeSet<>(
          Comparator.comparingLong(Allocation::bytes).thenComparingLong(Allocation::address));
  private final Set<Allocation> oldestFirst = new LinkedHashSet<>();
  private long bytes;

  /** Keeps at most {@code limitBytes}, in blocks of at most half of that. */
  public IdleBlocks(LongSupplier limitBytes) {
    this.limitBytes = limitBytes;
  }

  /** The smallest block that serves the request, if any does. */
  synchronized @Nullable Allocation take(long wantedBytes) {
    Allocation block = bySize.ceiling(new Allocation(Long.MIN_VALUE, wantedBytes, () -> {}));
    return block == null || block.bytes() - wantedBytes > SLACK_BYTES + wantedBytes / 4
        ? null
        : remove(block);
  }

  synchronized List<Allocation> takeAll() {
    return takeOldest(0, 0);
  }

  /** Takes over a block, and frees the oldest ones that pass the limit. */
  void keep(Allocation block) {
    long limit = limitBytes.getAsLong();
    free(block.bytes() > limit / 2 ? List.of(block) : add(block, limit));
  }

  /** Frees them all, and says whether there were any. It can be used again. */
  public boolean clear() {
    List<Allocation> all = takeAll();
    free(all);
    return !all.isEmpty();
  }

  synchronized boolean isEmpty() {
    return oldestFirst.isEmpty();
  }

  private synchronized List<Allocation> add(Allocation block, long limit) {
    bySize.add(block);
    oldestFirst.add(block);
    bytes += block.bytes();
    return takeOldest(limit, MAX_BLOCKS);
  }

  private List<Allocation> takeOldest(long keptBytes, int keptBlocks) {
    List<Allocation> taken = new ArrayList<>();
    while (bytes > keptBytes || oldestFirst.size() > keptBlocks) {
      taken.add(remove(oldestFirst.iterator().next()));
    }
    return taken;
  }

  private Allocation remove(Allocation block) {
    bySize.remove(block);
    oldestFirst.remove(block);
    bytes -= block.bytes();
    return block;
  }

  /** Freeing may wait for the pool, so no lock is held. */
  private static void free(List<Allocation> blocks) {
    if (!blocks.isEmpty()) {
      try (Scope scope = new Scope()) {
        blocks.forEach(block -> scope.own(block.release()));
      }
    }
  }
}
