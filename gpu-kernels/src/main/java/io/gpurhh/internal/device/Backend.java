package io.gpurhh.internal.device;

import io.gpurhh.internal.abi.Kernel;

/**
 * Where kernels run. One instance serves all threads; each thread's copies and launches run in the
 * order it issued them, but possibly after the call returns. Operators use {@link Device} instead.
 */
public interface Backend {
  boolean isGpu();

  DeviceProperties properties();

  /** Device memory, aligned to 256 bytes. Throws {@link DeviceMemoryException} if there is none. */
  Allocation allocate(long bytes);

  /** Whether tasks may keep freed device memory for their next allocations. */
  default boolean keepsFreedBlocks() {
    return true;
  }

  /** Host memory that the device can copy at full speed. */
  Allocation allocateStaging(long bytes);

  /** Copies between any two of device and staging memory. */
  void copy(long target, long source, long bytes);

  void fill(long target, byte value, long bytes);

  void launch(Kernel<?> kernel, Grid grid, long[] parameters);

  /**
   * Marks this thread's work so far. Closing the result, once and on any thread, waits for that
   * work.
   */
  Resource fence();

  /** Waits for this thread's work. */
  void synchronize();
}
