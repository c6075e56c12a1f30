package io.gpurhh.benchmarks.query;

import ai.rapids.cudf.Rmm;
import io.gpurhh.benchmarks.results.Executor;
import io.gpurhh.internal.device.GpuBackend;
import io.gpurhh.spark.internal.compat.Scala;
import io.gpurhh.spark.internal.runtime.ExecutorRuntime;
import java.io.Serializable;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.storage.BlockManagerId;
import scala.Tuple2;
import scala.collection.immutable.Seq;

/** Asks each executor about itself, between timed runs. */
final class Executors {
  /** The most that an executor held at once. */
  record Peaks(long deviceBytes, long pinnedBytes) implements Serializable {}

  /** Runs in an executor. */
  private interface Question<T> extends Supplier<List<T>>, Serializable {}

  private Executors() {}

  static int count(SparkContext spark) {
    return spark.isLocal() ? 1 : remote(spark).size();
  }

  static List<Executor> describe(SparkContext spark, Engine engine) {
    // Only the driver knows how many cores the cluster manager gave each.
    Map<String, Integer> cores = new HashMap<>();
    Scala.list(spark.statusStore().executorList(true))
        .forEach(executor -> cores.put(executor.id(), executor.totalCores()));
    Question<Executor> question = () -> List.of(describeThis(engine, cores));
    // One at a time, since executors that share a card would disturb each other's copies.
    List<Executor> all =
        spark.isLocal()
            ? question.get()
            : remote(spark).stream()
                .flatMap(id -> ask(spark, List.of(id), question).stream())
                .toList();
    return all.stream().distinct().sorted(Comparator.comparing(Executor::id)).toList();
  }

  private static Executor describeThis(Engine engine, Map<String, Integer> cores) {
    SparkEnv env = SparkEnv.get();
    ExecutorRuntime ours = engine == Engine.GPURHH ? ExecutorRuntime.get() : null;
    return new Executor(
        env.executorId(),
        env.blockManager().blockManagerId().host(),
        cores.getOrDefault(env.executorId(), 0),
        Runtime.getRuntime().maxMemory(),
        Hardware.machine(),
        ours == null ? null : ours.backend().isGpu() ? "gpu" : "host",
        ours == null ? null : ours.limitBytes(),
        ours == null ? null : Bus.bytesPerSecond(ours.backend()));
  }

  /** Since the last call, of each executor that runs this plugin on a GPU. */
  static List<Peaks> takePeaks(SparkContext spark) {
    return askEach(spark, Executors::takeThesePeaks);
  }

  /** Frees the blocks that a query has left idle, which would count in the next one's peak. */
  static void freeIdleBlocks(SparkContext spark) {
    askEach(spark, () -> List.of(ExecutorRuntime.get().admission().idleBlocks().clear()));
  }

  private static <T> List<T> askEach(SparkContext spark, Question<T> question) {
    return spark.isLocal() ? question.get() : ask(spark, remote(spark), question);
  }

  private static List<Peaks> takeThesePeaks() {
    if (!(ExecutorRuntime.get().backend() instanceof GpuBackend gpu)) {
      return List.of();
    }
    Peaks peaks = new Peaks(Rmm.getScopedMaximumBytesAllocated(), gpu.takePeakPinnedBytes());
    // Counted from zero, a run that only reuses the blocks that are held would have no peak.
    Rmm.resetScopedMaximumBytesAllocated(Rmm.getTotalBytesAllocated());
    return List.of(peaks);
  }

  /** Idle executors each get the task that prefers them. */
  private static <T> List<T> ask(
      SparkContext spark, List<BlockManagerId> executors, Question<T> question) {
    List<Tuple2<String, Seq<String>>> tasks =
        executors.stream()
            .map(id -> "executor_" + id.host() + "_" + id.executorId())
            .map(place -> new Tuple2<>(place, Scala.<String>seq(List.of(place))))
            .toList();
    return tasks.isEmpty()
        ? List.of()
        : spark
            .makeRDD(Scala.seq(tasks), Scala.classTag(String.class))
            .toJavaRDD()
            .flatMap(place -> question.get().iterator())
            .collect();
  }

  private static List<BlockManagerId> remote(SparkContext spark) {
    return Scala.list(spark.env().blockManager().master().getMemoryStatus().keys()).stream()
        .filter(id -> !id.isDriver())
        .toList();
  }
}
