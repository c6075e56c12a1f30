package io.gpurhh.internal.device;

import io.gpurhh.internal.abi.Kernel;
import io.gpurhh.internal.abi.Struct;
import io.gpurhh.internal.abi.Words;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One owner's use of a back end, usually a task's. It belongs to one thread, whose copies and
 * launches run in order; only {@link #allocateHost} may be called from others. Memory that is still
 * open when the device closes is freed and reported to {@link Leaks}.
 */
public final class Device implements Resource {
  /** The most threads in a block of a {@code GPURHH_KERNEL}. */
  private static final int BLOCK_THREADS = 256;

  /** On the host, fewer rows than this do not repay starting another thread. */
  private static final int HOST_BLOCK_ROWS = 1 << 14;

  /** Sizes are padded, so that kernels can read the whole word around any byte. */
  private static final long PADDING_BYTES = 16;

  private static final int RING_WORDS = 8 << 10;

  private final Backend backend;
  private final Allowance allowance;
  private final Recycler recycler;
  private final Ledger deviceMemory;
  private final Ledger hostMemory = new Ledger("staging memory", () -> {});
  private final StagedConstants constants = new StagedConstants(this);
  private @Nullable HostBuffer ring;
  private int ringPosition;
  private long ceilingBytes = Long.MAX_VALUE;
  private boolean closed;

  /** For an owner that need not share the back end's memory with tasks. */
  public Device(Backend backend) {
    this(backend, Allowance.UNLIMITED);
  }

  public Device(Backend backend, Allowance allowance) {
    this.backend = backend;
    this.allowance = allowance;
    recycler =
        new Recycler(
            backend,
            backend.keepsFreedBlocks() ? allowance.idleBytes() : 0,
            allowance.commonBlocks());
    deviceMemory = new Ledger("device memory", this::leave);
  }

  private void leave() {
    try {
      recycler.handOver();
    } finally {
      allowance.release();
    }
  }

  public Backend backend() {
    return backend;
  }

  public DeviceProperties properties() {
    return backend.properties();
  }

  /** The device memory that this owner should stay within. */
  public long budgetBytes() {
    return allowance.bytes();
  }

  public long usedBytes() {
    return deviceMemory.usedBytes();
  }

  /** The most device memory held at once. */
  public long peakBytes() {
    return deviceMemory.peakBytes();
  }

  /** What some work gave, and how far above its starting level device memory rose meanwhile. */
  public record Measured<T extends @Nullable Object>(T result, long peakBytes) {}

  /**
   * Runs {@code work}, whose allocations fail if they would take memory more than {@code roomBytes}
   * above its starting level. That bound replaces the bound of any call around this one.
   */
  public <T extends @Nullable Object> Measured<T> measure(long roomBytes, Supplier<T> work) {
    long earlierPeak = deviceMemory.peakBytes();
    long earlierCeiling = ceilingBytes;
    long start = deviceMemory.usedBytes();
    deviceMemory.restartPeak(0);
    ceilingBytes = start + Math.min(roomBytes, Long.MAX_VALUE - start);
    try {
      T result = work.get();
      return new Measured<>(result, deviceMemory.peakBytes() - start);
    } finally {
      ceilingBytes = earlierCeiling;
      deviceMemory.restartPeak(Math.max(earlierPeak, deviceMemory.peakBytes()));
    }
  }

  /**
   * Uninitialized memory, aligned to 256 bytes. Zero bytes are allowed. The {@link Allowance} may
   * first wait, spill what the owner's operators hold, or stop a task that was killed.
   */
  public Buffer allocate(long bytes) {
    if (closed) {
      throw new IllegalStateException("The device is closed");
    } else if (bytes > ceilingBytes - usedBytes()) {
      throw new DeviceMemoryException(bytes, usedBytes(), null);
    }
    for (int failures = 1; ; failures++) {
      allowance.beforeAllocation(bytes);
      try {
        Allocation allocation = recycler.allocate(padded(bytes));
        return new Buffer(deviceMemory.add(allocation), allocation.address(), bytes);
      } catch (DeviceMemoryException e) {
        boolean hasMadeRoom = recycler.makeRoom() && failures == 1;
        if (!hasMadeRoom && !allowance.mayRetry(bytes, failures)) {
          throw e;
        }
      }
    }
  }

  /** Memory with {@code value} in every byte. */
  public Buffer allocateFilled(long bytes, int value) {
    try (Buffer buffer = allocate(bytes)) {
      fill(buffer, value);
      return buffer.share();
    }
  }

  /** Takes over memory that cuDF allocated. */
  public Buffer adopt(Allocation allocation) {
    return new Buffer(deviceMemory.add(allocation), allocation.address(), allocation.bytes());
  }

  /** Staging memory. Blocks of a few fixed sizes, up to some tens of MiB, are reused best. */
  public HostBuffer allocateHost(int bytes) {
    Allocation allocation = backend.allocateStaging(padded(bytes));
    return new HostBuffer(backend, hostMemory.add(allocation), allocation.address(), bytes);
  }

  private static long padded(long bytes) {
    return (Math.max(bytes, 1) + PADDING_BYTES - 1) & -PADDING_BYTES;
  }

  /** Sets every byte of {@code buffer}. */
  public void fill(Buffer buffer, int value) {
    if (buffer.bytes() > 0) {
      backend.fill(buffer.address(), (byte) value, buffer.bytes());
    }
  }

  /** Copies within the device. */
  public void copy(Buffer target, long targetOffset, Buffer source, long sourceOffset, long bytes) {
    long to = target.address() + Objects.checkFromIndexSize(targetOffset, bytes, target.bytes());
    long from = source.address() + Objects.checkFromIndexSize(sourceOffset, bytes, source.bytes());
    if (bytes > 0) {
      backend.copy(to, from, bytes);
    }
  }

  /** Puts one struct on the device, without waiting. */
  public Buffer upload(Struct struct) {
    return upload(List.of(struct));
  }

  /** Puts an array of structs on the device, without waiting if it is small. */
  public Buffer upload(List<? extends Struct> structs) {
    return upload(Words.of(structs));
  }

  /** Puts arrays on the device, without waiting if they are small. */
  public Buffer upload(Words words) {
    long[] values = words.toArray();
    if (values.length > RING_WORDS) {
      return upload(Long.BYTES * values.length, staging -> staging.asLongBuffer().put(values));
    }
    try (Buffer buffer = allocate((long) Long.BYTES * values.length)) {
      long staged = takeFromRing(values.length);
      wordsAt(staged, values.length).put(values);
      if (values.length > 0) {
        backend.copy(buffer.address(), staged, buffer.bytes());
      }
      return buffer.share();
    }
  }

  /** Puts the remaining bytes of {@code bytes} on the device, and waits for that. */
  public Buffer upload(ByteBuffer bytes) {
    return upload(bytes.remaining(), staging -> staging.put(bytes.duplicate()));
  }

  private Buffer upload(int bytes, Consumer<ByteBuffer> write) {
    try (Buffer buffer = allocate(bytes);
        HostBuffer staging = allocateHost(bytes)) {
      write.accept(staging.view());
      staging.uploadTo(0, buffer, 0, bytes);
      return buffer.share();
    }
  }

  /** Puts a large array that never changes on the device. Doing so again costs the CPU nothing. */
  public Buffer uploadConstant(long[] words) {
    try (Buffer buffer = allocate((long) Long.BYTES * words.length)) {
      constants.upload(words, buffer);
      return buffer.share();
    }
  }

  /** Waits for this thread's work, and reads a buffer of 8-byte counters. */
  public long[] readWords(Buffer buffer) {
    long[] values = new long[Math.toIntExact(buffer.bytes() / Long.BYTES)];
    if (values.length > RING_WORDS) {
      download(buffer).asLongBuffer().get(values);
    } else if (values.length > 0) {
      long staged = takeFromRing(values.length);
      backend.copy(staged, buffer.address(), (long) Long.BYTES * values.length);
      synchronize();
      wordsAt(staged, values.length).get(values);
    }
    return values;
  }

  /** Waits for this thread's work, and copies a buffer to the Java heap, little-endian. */
  public ByteBuffer download(Buffer buffer) {
    try (HostBuffer staging = allocateHost(Math.toIntExact(buffer.bytes()))) {
      staging.downloadFrom(0, buffer, 0, buffer.bytes());
      ByteBuffer copy = ByteBuffer.allocate(staging.bytes()).put(staging.view());
      return copy.flip().order(ByteOrder.LITTLE_ENDIAN);
    }
  }

  /** Small transfers take turns in one staging block, and wait only when it wraps around. */
  private long takeFromRing(int words) {
    if (ring == null) {
      ring = allocateHost(Long.BYTES * RING_WORDS);
    }
    if (ringPosition + words > RING_WORDS) {
      synchronize();
      ringPosition = 0;
    }
    ringPosition += words;
    return ring.address() + (long) Long.BYTES * (ringPosition - words);
  }

  private static LongBuffer wordsAt(long address, int words) {
    return HostLibrary.wrap(address, Long.BYTES * words)
        .order(ByteOrder.LITTLE_ENDIAN)
        .asLongBuffer();
  }

  /** A grid that fills the device for a {@code GPURHH_KERNEL} with one thread for each row. */
  public Grid gridFor(long rows) {
    DeviceProperties card = properties();
    int threads = Math.min(BLOCK_THREADS, card.maxBlockThreads());
    long rowsPerBlock = threads == 1 ? HOST_BLOCK_ROWS : threads;
    long resident = (long) card.multiprocessors() * (card.multiprocessorThreads() / threads);
    long blocks = Math.min(resident, (rows + rowsPerBlock - 1) / rowsPerBlock);
    return new Grid((int) Math.max(1, blocks), threads, 0);
  }

  /** Launches a kernel that walks over {@code rows} rows, if there are any. */
  public <P extends Struct> void launch(Kernel<P> kernel, long rows, P parameters) {
    if (rows > 0) {
      launch(kernel, gridFor(rows), parameters);
    }
  }

  public <P extends Struct> void launch(Kernel<P> kernel, Grid grid, P parameters) {
    backend.launch(kernel, grid, parameters.toWords());
  }

  /** Waits for this thread's work. Do this before another thread uses or frees what it made. */
  public void synchronize() {
    backend.synchronize();
  }

  @Override
  public void close() {
    if (closed) {
      return;
    }
    closed = true;
    try (Scope scope = new Scope()) {
      scope.<Resource>own(this::leave);
      scope.own(deviceMemory);
      scope.own(hostMemory);
      scope.own(constants);
      if (ring != null) {
        scope.own(ring);
      }
      synchronize();
    }
  }
}
