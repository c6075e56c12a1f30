package io.gpurhh.internal.device;

import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
import static jcuda.driver.CUdevice_attribute.CU_DEVICE_ATTRIBUTE_WARP_SIZE;

import ai.rapids.cudf.DeviceMemoryBuffer;
import ai.rapids.cudf.Rmm;
import io.gpurhh.internal.abi.Kernel;
import java.nio.charset.StandardCharsets;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUctx_flags;
import jcuda.driver.CUdevice;
import jcuda.driver.CUevent;
import jcuda.driver.JCudaDriver;

/** Launches the kernels through JCuda, on cuDF's per-thread stream and over cuDF's buffers. */
public final class GpuBackend implements Backend {
  private final CUdevice card = new CUdevice();
  private final CUcontext context = new CUcontext();
  private final DeviceProperties properties;
  private final KernelModules modules;
  private final PinnedPool pinned = new PinnedPool();
  private final EventPool events = new EventPool();

  private GpuBackend(int ordinal) {
    Driver.check(JCudaDriver.cuDeviceGet(card, ordinal), "opening GPU " + ordinal);
    // More threads wait than there are cores, so one that spins holds up another that has work.
    Driver.check(
        JCudaDriver.cuDevicePrimaryCtxSetFlags(card, CUctx_flags.CU_CTX_SCHED_YIELD),
        "opening GPU " + ordinal);
    Driver.check(JCudaDriver.cuDevicePrimaryCtxRetain(context, card), "opening GPU " + ordinal);
    byte[] name = new byte[256];
    Driver.check(JCudaDriver.cuDeviceGetName(name, name.length, card), "reading the GPU's name");
    int sharedBytes = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    modules = new KernelModules(sharedBytes);
    bindThread();
    properties =
        new DeviceProperties(
            new String(name, StandardCharsets.UTF_8).trim(),
            attribute(CU_DEVICE_ATTRIBUTE_WARP_SIZE),
            attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
            attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
            attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR),
            sharedBytes,
            attribute(CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE),
            modules.architecture());
  }

  static Backend start(int ordinal) {
    GpuBackend backend = new GpuBackend(ordinal);
    CudfLibrary.select(ordinal);
    return backend;
  }

  private int attribute(int which) {
    return Driver.attribute(card, which);
  }

  /** Driver calls need the context current on the calling thread; setting it again is cheap. */
  private void bindThread() {
    Driver.check(JCudaDriver.cuCtxSetCurrent(context), "Selecting the GPU");
  }

  /** The most pinned memory that was in use at once since the last call. */
  public long takePeakPinnedBytes() {
    return pinned.takePeakBytes();
  }

  @Override
  public boolean isGpu() {
    return true;
  }

  @Override
  public DeviceProperties properties() {
    return properties;
  }

  @Override
  public Allocation allocate(long bytes) {
    bindThread();
    try {
      DeviceMemoryBuffer buffer = DeviceMemoryBuffer.allocate(bytes);
      return new Allocation(buffer.getAddress(), bytes, buffer::close);
    } catch (OutOfMemoryError e) {
      throw new DeviceMemoryException(bytes, Rmm.getTotalBytesAllocated(), e);
    }
  }

  @Override
  public Allocation allocateStaging(long bytes) {
    bindThread();
    return pinned.allocate(bytes);
  }

  @Override
  public void copy(long target, long source, long bytes) {
    bindThread();
    Driver.check(
        JCudaDriver.cuMemcpyAsync(
            Driver.pointer(target), Driver.pointer(source), bytes, Driver.STREAM),
        "A copy");
  }

  @Override
  public void fill(long target, byte value, long bytes) {
    bindThread();
    Driver.check(
        JCudaDriver.cuMemsetD8Async(Driver.pointer(target), value, bytes, Driver.STREAM), "A fill");
  }

  @Override
  public void launch(Kernel<?> kernel, Grid grid, long[] parameters) {
    bindThread();
    int status =
        JCudaDriver.cuLaunchKernel(
            modules.function(kernel),
            grid.blocks(),
            1,
            1,
            grid.threads(),
            1,
            1,
            grid.sharedBytes(),
            Driver.STREAM,
            Pointer.to(Pointer.to(parameters)),
            null);
    Driver.check(status, kernel.name());
  }

  @Override
  public Resource fence() {
    bindThread();
    CUevent event = events.record();
    return () -> {
      bindThread();
      events.await(event);
    };
  }

  @Override
  public void synchronize() {
    bindThread();
    Driver.check(JCudaDriver.cuStreamSynchronize(Driver.STREAM), "Work on the GPU");
  }
}
