package io.gpurhh.internal.device;

/**
 * Serves one owner's allocations from {@link IdleBlocks} where it can. The owner's work runs in
 * order, so a block that it has freed can serve it again at once. Other owners get that block only
 * after the work has ended.
 */
final class Recycler {
  private final Backend backend;
  private final IdleBlocks own;
  private final IdleBlocks common;

  /**
   * Keeps at most {@code limitBytes} idle. No queued work uses any of the {@code common} blocks.
   */
  Recycler(Backend backend, long limitBytes, IdleBlocks common) {
    this.backend = backend;
    this.own = new IdleBlocks(() -> limitBytes);
    this.common = common;
  }

  /** A block of at least that size. */
  Allocation allocate(long bytes) {
    Allocation kept = own.take(bytes);
    if (kept == null) {
      kept = common.take(bytes);
    }
    Allocation block = kept != null ? kept : backend.allocate(bytes);
    return new Allocation(block.address(), block.bytes(), () -> own.keep(block));
  }

  /** Leaves the owner's idle blocks to others. It can be used again. */
  void handOver() {
    if (own.isEmpty()) {
      return;
    }
    try (Resource unused = own::clear) {
      backend.synchronize();
      own.takeAll().forEach(common::keep);
    }
  }

  /**
   * Frees all idle blocks, after the back end has refused an allocation, and says whether there
   * were any.
   */
  boolean makeRoom() {
    boolean hadOwn = own.clear();
    return common.clear() || hadOwn;
  }
}
