package io.gpurhh.internal.device;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the small blocks that one owner has just freed, for its next allocations. Tasks otherwise
 * queue at the GPU's pool, which serves one at a time. The owner's work runs in order, so a block
 * can be used again at once.
 */
final class Recycler implements Resource {
  /** Few enough to search one by one. */
  private static final int MAX_BLOCKS = 64;

  /** A block serves a request that is smaller by at most this and a quarter of the request. */
  private static final long SLACK_BYTES = 256;

  private final Backend backend;
  private final long limitBytes;

  /** The last to be freed comes first. */
  private final Deque<Allocation> idle = new ArrayDeque<>();

  private long idleBytes;

  /** Keeps at most {@code limitBytes} idle, in blocks of at most half of that. */
  Recycler(Backend backend, long limitBytes) {
    this.backend = backend;
    this.limitBytes = limitBytes;
  }

  /** A block of at least that size. */
  Allocation allocate(long bytes) {
    Allocation kept = take(bytes);
    Allocation block = kept != null ? kept : backend.allocate(bytes);
    return new Allocation(block.address(), block.bytes(), () -> keep(block));
  }

  private synchronized @Nullable Allocation take(long bytes) {
    for (Iterator<Allocation> blocks = idle.iterator(); blocks.hasNext(); ) {
      Allocation block = blocks.next();
      long spareBytes = block.bytes() - bytes;
      if (spareBytes >= 0 && spareBytes <= SLACK_BYTES + bytes / 4) {
        blocks.remove();
        idleBytes -= block.bytes();
        return block;
      }
    }
    return null;
  }

  private synchronized void keep(Allocation block) {
    if (block.bytes() > limitBytes / 2) {
      block.release().close();
      return;
    }
    idle.addFirst(block);
    idleBytes += block.bytes();
    trimTo(limitBytes, MAX_BLOCKS);
  }

  private void trimTo(long bytes, int blocks) {
    try (Scope freed = new Scope()) {
      while (idleBytes > bytes || idle.size() > blocks) {
        Allocation oldest = idle.removeLast();
        idleBytes -= oldest.bytes();
        freed.own(oldest.release());
      }
    }
  }

  /** Frees the idle blocks. It can be used again. */
  @Override
  public synchronized void close() {
    trimTo(0, 0);
  }
}
