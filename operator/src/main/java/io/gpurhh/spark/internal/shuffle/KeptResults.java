package io.gpurhh.spark.internal.shuffle;

import io.gpurhh.internal.device.Backend;
import io.gpurhh.internal.device.Resource;
import io.gpurhh.internal.memory.Admission;
import io.gpurhh.internal.memory.Evictable;
import io.gpurhh.internal.memory.Fraction;
import io.gpurhh.internal.shuffle.EncodedBlocks;
import io.gpurhh.spark.internal.Settings;
import io.gpurhh.spark.internal.compat.Shuffles;
import io.gpurhh.spark.internal.runtime.ExecutorRuntime;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.internal.config.package$;
import org.apache.spark.shuffle.sort.SortShuffleManager;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The {@linkplain MapResult results of map tasks} that an executor keeps on the device, in memory
 * that no task is using. Its own reduce tasks decode them where they lie.
 *
 * <p>Spark removes a shuffle only after a garbage collection, and tells no one. So a thread looks
 * for results whose shuffle has gone, and moves those that no one has read lately to their files.
 */
final class KeptResults implements Evictable, Resource {
  private static final Logger LOG = LoggerFactory.getLogger(KeptResults.class);

  /** Longer than most stages, and short enough that a later query finds the room free. */
  private static final Duration MOST_IDLE = Duration.ofSeconds(10);

  private final Admission admission;
  private final Backend backend;
  private final ShuffleFiles files = new ShuffleFiles((SortShuffleManager) Shuffles.manager());
  private final long mostBytes;

  /** From the oldest to the newest. */
  private final Map<MapResult.Id, MapResult> results =
      new ConcurrentSkipListMap<>(
          Comparator.comparingLong(MapResult.Id::mapId).thenComparingInt(MapResult.Id::shuffleId));

  private final AtomicLong deviceBytes = new AtomicLong();
  private final AtomicLong heapBytes = new AtomicLong();

  /** It keeps at most {@code mostBytes}, however much room there is. */
  private KeptResults(Backend backend, Admission admission, long mostBytes) {
    this.backend = backend;
    this.admission = admission;
    this.mostBytes = mostBytes;
  }

  /** Call it from a task that has its budget, which keeps the runtime from closing. */
  static KeptResults ofExecutor() {
    return ExecutorRuntime.get().shared(KeptResults.class, KeptResults::start);
  }

  private static KeptResults start(ExecutorRuntime runtime) {
    SparkConf conf = SparkEnv.get().conf();
    // Under the old protocol, two attempts of a map task have one id.
    long mostBytes =
        (Boolean) conf.get(package$.MODULE$.SHUFFLE_USE_OLD_FETCH_PROTOCOL())
            ? 0
            : Settings.KEPT_SHUFFLES.in(conf).orElse(Long.MAX_VALUE);
    KeptResults kept = new KeptResults(runtime.backend(), runtime.admission(), mostBytes);
    runtime.closeAtShutdown(kept);
    runtime.admission().lendUnusedFirstTo(kept);
    runtime.repeat("gpurhh-kept-shuffles", () -> kept.sweep(MOST_IDLE));
    return kept;
  }

  ShuffleFiles files() {
    return files;
  }

  Backend backend() {
    return backend;
  }

  /** Takes the room for a copy of some blocks until the result is closed, if there is any. */
  @Nullable Resource reserve(EncodedBlocks run) {
    long onDevice = run.bytes();
    long onHeap = run.heapBytes();
    Resource room =
        () -> {
          deviceBytes.addAndGet(-onDevice);
          heapBytes.addAndGet(-onHeap);
        };
    long allOnDevice = deviceBytes.addAndGet(onDevice);
    long allOnHeap = heapBytes.addAndGet(onHeap);
    if (allOnDevice > roomBytes()
        || allOnHeap > Fraction.KEPT_BLOCK_LISTS.of(Runtime.getRuntime().maxMemory())) {
      room.close();
      return null;
    }
    admission.makeRoomForFirstGuest();
    return room;
  }

  private long roomBytes() {
    long most = Math.min(mostBytes, Fraction.KEPT_SHUFFLES.of(admission.limitBytes()));
    return Math.min(most, admission.unusedBytes());
  }

  void list(MapResult result) {
    results.put(result.id(), result);
  }

  void unlist(MapResult result) {
    results.remove(result.id());
  }

  /** The blocks of some of a map task's partitions, or null if they are only in its file. */
  MapResult.@Nullable Loan lend(MapResult.Id id, int startPartition, int endPartition) {
    MapResult result = results.get(id);
    return result == null ? null : result.lend(startPartition, endPartition);
  }

  @Override
  public long evictableBytes() {
    return deviceBytes.get();
  }

  /** The oldest go first. Threads write different ones side by side, while there are enough. */
  @Override
  public void evictDownTo(long bytes) {
    while (deviceBytes.get() > Math.max(0, bytes)) {
      Optional<MapResult> oldest =
          results.values().stream()
              .filter(result -> !result.isLeaving())
              .findFirst()
              .or(() -> results.values().stream().findFirst());
      if (oldest.isEmpty()) {
        return;
      }
      moveToFile(oldest.get());
    }
  }

  private static void moveToFile(MapResult result) {
    try {
      result.leaveDevice();
    } catch (IOException e) {
      throw MapFile.cannotWrite(e);
    }
  }

  /** Frees the obsolete, those that are idle for longer than that, and any that lack room. */
  void sweep(Duration mostIdle) {
    results.values().stream().filter(MapResult::isObsolete).forEach(MapResult::discard);
    try {
      results.values().stream()
          .filter(result -> result.idleNanos() > mostIdle.toNanos())
          .forEach(KeptResults::moveToFile);
      evictDownTo(roomBytes());
    } catch (UncheckedIOException e) {
      LOG.warn("A shuffle stays on the device. {}", e.getMessage());
    }
  }

  /** No task may be reading. */
  @Override
  public void close() {
    results.values().forEach(MapResult::discard);
  }
}
