package io.gpurhh.spark.internal.shuffle;

import io.gpurhh.internal.device.Device;
import io.gpurhh.internal.device.DeviceMemoryException;
import io.gpurhh.internal.device.Resource;
import io.gpurhh.internal.device.Scope;
import io.gpurhh.internal.shuffle.EncodedBlocks;
import io.gpurhh.internal.shuffle.PlacedBlock;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.function.Failable;
import org.jspecify.annotations.Nullable;

/**
 * Where one map task's blocks are: all on the device, all in its file, or both. It outlives the
 * task, and any thread may move it off the device. Nothing here allocates for a task, so a thread
 * that holds its lock waits for no other.
 */
final class MapResult {
  /** Names a map task's attempt. */
  record Id(int shuffleId, long mapId) {}

  /** Some blocks, which stay where they are until {@code memory} is closed. */
  record Loan(List<PlacedBlock> blocks, Resource memory) {}

  private final KeptResults store;
  private final Id id;
  private final int partitions;
  private final boolean isFetched;
  private final List<EncodedBlocks> kept = new ArrayList<>();
  private final Scope held = new Scope();
  private List<PlacedBlock> index = List.of();
  private @Nullable MapFile file;
  private volatile boolean isOnDevice = true;
  private volatile boolean isCommitted;
  private volatile boolean isLeaving;
  private volatile long lastUseNanos = System.nanoTime();

  /** If other processes may ask for it, it {@code isFetched}, and its file is written at once. */
  MapResult(KeptResults store, Id id, int partitions, boolean isFetched) {
    this.store = store;
    this.id = id;
    this.partitions = partitions;
    this.isFetched = isFetched;
  }

  Id id() {
    return id;
  }

  /** Adds blocks that are ordered by partition. It borrows them. */
  void add(EncodedBlocks run) throws IOException {
    lastUseNanos = System.nanoTime();
    add(run, isOnDevice ? store.reserve(run) : null);
  }

  private synchronized void add(EncodedBlocks run, @Nullable Resource room) throws IOException {
    if (room == null || !keep(run, room)) {
      leaveDevice();
    }
    if (isFetched || !isOnDevice) {
      file().append(store.backend(), run);
    }
  }

  private boolean keep(EncodedBlocks run, Resource room) {
    if (!isOnDevice) {
      room.close();
      return false;
    }
    held.own(room);
    store.list(this);
    try {
      kept.add(held.own(run.copyTo(new Device(store.backend()))));
      return true;
    } catch (DeviceMemoryException full) {
      return false;
    }
  }

  private MapFile file() throws IOException {
    if (file == null) {
      file = new MapFile(store.files().resolver(), id, partitions);
    }
    return file;
  }

  /** Lets reduce tasks read it. */
  synchronized void commit() throws IOException {
    if (isFetched || !isOnDevice) {
      publishFile();
    }
    store.files().register(id);
    index = PlacedBlock.byPartition(kept);
    lastUseNanos = System.nanoTime();
    isCommitted = true;
  }

  private void publishFile() throws IOException {
    try (MapFile whole = file()) {
      file = null;
      whole.commit();
    }
  }

  /** The blocks of some partitions, or null if they are only in the file. */
  synchronized @Nullable Loan lend(int startPartition, int endPartition) {
    if (!isOnDevice) {
      return null;
    }
    lastUseNanos = System.nanoTime();
    Scope memory = new Scope();
    kept.forEach(run -> memory.own(run.share()));
    return new Loan(PlacedBlock.between(index, startPartition, endPartition), memory);
  }

  /** Whether a thread is moving it off the device. */
  boolean isLeaving() {
    return isLeaving;
  }

  long idleNanos() {
    return System.nanoTime() - lastUseNanos;
  }

  /** Whether Spark has removed its shuffle. */
  boolean isObsolete() {
    return isCommitted && !store.files().isRegistered(id);
  }

  /**
   * Frees the device's copy, after writing it unless it is in the file. If that fails, it stays.
   */
  synchronized void leaveDevice() throws IOException {
    isLeaving = true;
    try {
      if (isOnDevice && !isFetched && !isObsolete()) {
        writeKept();
      }
      free();
    } finally {
      isLeaving = false;
      lastUseNanos = System.nanoTime();
    }
  }

  private void writeKept() throws IOException {
    try {
      for (EncodedBlocks run : kept) {
        file().append(store.backend(), run);
      }
      if (isCommitted) {
        publishFile();
      }
    } catch (IOException | RuntimeException e) {
      closeFile();
      throw e;
    }
    // Spark may have looked for the files just before they were there.
    if (isObsolete()) {
      store.files().remove(id);
    }
  }

  private void free() {
    isOnDevice = false;
    index = List.of();
    kept.clear();
    try (held) {
      store.unlist(this);
    }
  }

  private void closeFile() throws IOException {
    try (MapFile unused = file) {
      file = null;
    }
  }

  /** Frees whatever is not a finished file, and writes nothing. */
  synchronized void discard() {
    try (Resource unused = this::free) {
      Failable.run(this::closeFile);
    }
  }
}
