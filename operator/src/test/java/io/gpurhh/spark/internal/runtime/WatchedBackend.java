package io.gpurhh.spark.internal.runtime;

import io.gpurhh.internal.abi.Kernel;
import io.gpurhh.internal.device.Allocation;
import io.gpurhh.internal.device.Backend;
import io.gpurhh.internal.device.DeviceMemoryException;
import io.gpurhh.internal.device.DeviceProperties;
import io.gpurhh.internal.device.Grid;
import io.gpurhh.internal.device.Resource;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongConsumer;

/** A back end with a limit of its own, which counts its memory and lets a test interfere. */
final class WatchedBackend implements Backend {
  private final Backend real;
  private final long limitBytes;
  private final AtomicLong allocations = new AtomicLong();
  private final AtomicLong refusals = new AtomicLong();
  private final AtomicLong allocatedBytes = new AtomicLong();
  private final AtomicLong deviceBytes = new AtomicLong();
  private final AtomicLong stagingBytes = new AtomicLong();
  private volatile LongConsumer beforeAllocation = number -> {};
  private volatile Runnable beforeWait = () -> {};

  WatchedBackend(Backend real, long limitBytes) {
    this.real = real;
    this.limitBytes = limitBytes;
  }

  /** The action gets each device allocation's number, counted from zero again. */
  void beforeAllocation(LongConsumer action) {
    allocations.set(0);
    beforeAllocation = action;
  }

  /** Runs {@code action} before the allocation of that number. */
  void atAllocation(long wanted, Runnable action) {
    beforeAllocation(
        number -> {
          if (number == wanted) {
            action.run();
          }
        });
  }

  /** Refuses {@code count} allocations in a row, from the one of that number. */
  void refuse(long first, int count) {
    beforeAllocation(
        number -> {
          if (number >= first && number < first + count) {
            throw new DeviceMemoryException(1, 1, null);
          }
        });
  }

  void beforeWait(Runnable action) {
    beforeWait = action;
  }

  long allocations() {
    return allocations.get();
  }

  /** The allocations that would have passed the limit. */
  long refusals() {
    return refusals.get();
  }

  /** All the device memory that was ever allocated. */
  long allocatedBytes() {
    return allocatedBytes.get();
  }

  long deviceBytes() {
    return deviceBytes.get();
  }

  /** Device and staging memory that has not been freed. */
  long liveBytes() {
    return deviceBytes.get() + stagingBytes.get();
  }

  @Override
  public Allocation allocate(long bytes) {
    beforeAllocation.accept(allocations.getAndIncrement());
    if (deviceBytes.get() + bytes > limitBytes) {
      refusals.incrementAndGet();
      throw new DeviceMemoryException(bytes, deviceBytes.get(), null);
    }
    allocatedBytes.addAndGet(bytes);
    return counted(real.allocate(bytes), deviceBytes);
  }

  /** No, so that a test can interfere with each of an operator's allocations. */
  @Override
  public boolean keepsFreedBlocks() {
    return false;
  }

  @Override
  public Allocation allocateStaging(long bytes) {
    return counted(real.allocateStaging(bytes), stagingBytes);
  }

  private static Allocation counted(Allocation allocation, AtomicLong total) {
    total.addAndGet(allocation.bytes());
    return new Allocation(
        allocation.address(),
        allocation.bytes(),
        () -> {
          allocation.release().close();
          total.addAndGet(-allocation.bytes());
        });
  }

  @Override
  public void synchronize() {
    beforeWait.run();
    real.synchronize();
  }

  @Override
  public boolean isGpu() {
    return real.isGpu();
  }

  @Override
  public DeviceProperties properties() {
    return real.properties();
  }

  @Override
  public void copy(long target, long source, long bytes) {
    real.copy(target, source, bytes);
  }

  @Override
  public void fill(long target, byte value, long bytes) {
    real.fill(target, value, bytes);
  }

  @Override
  public void launch(Kernel<?> kernel, Grid grid, long[] parameters) {
    real.launch(kernel, grid, parameters);
  }

  @Override
  public Resource fence() {
    return real.fence();
  }
}
