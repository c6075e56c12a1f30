package io.gpurhh.internal.device;

/** The rules under which a {@link Device} allocates. */
public interface Allowance {
  /** No bound and no waiting. */
  Allowance UNLIMITED = () -> Long.MAX_VALUE;

  /** The device memory that the owner should stay within. */
  long bytes();

  /** The most freed memory that the owner may keep for its next allocations. */
  default long idleBytes() {
    return 0;
  }

  /** The idle blocks that the owner may take, and adds its own to once it holds no memory. */
  default IdleBlocks commonBlocks() {
    return new IdleBlocks(() -> 0);
  }

  /** Runs before each try at an allocation. It may wait, free memory, or throw to stop the work. */
  default void beforeAllocation(long bytes) {}

  /** Whether to try again, after the back end has refused an allocation that many times. */
  default boolean mayRetry(long bytes, int failures) {
    return failures == 1;
  }

  /** Runs whenever the owner has freed the last of its memory. */
  default void release() {}
}
