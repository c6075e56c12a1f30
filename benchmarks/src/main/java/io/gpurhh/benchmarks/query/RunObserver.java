package io.gpurhh.benchmarks.query;

import io.gpurhh.benchmarks.query.Executors.Peaks;
import io.gpurhh.benchmarks.results.Breakdown;
import io.gpurhh.spark.internal.compat.Scala;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.function.ToLongFunction;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageCompleted;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.scheduler.StageInfo;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.util.QueryExecutionListener;
import org.jspecify.annotations.Nullable;

/** Watches one run, from its creation to {@link #finish}. */
final class RunObserver extends SparkListener implements QueryExecutionListener, AutoCloseable {
  private final SparkSession spark;
  private final boolean isOurs;
  private final long startMillis;
  private final List<StageInfo> stages = new CopyOnWriteArrayList<>();
  private final Map<List<Integer>, StageTally> tallies = new ConcurrentHashMap<>();
  private volatile @Nullable QueryExecution execution;

  RunObserver(SparkSession spark, Engine engine) throws TimeoutException {
    this.spark = spark;
    isOurs = engine == Engine.GPURHH;
    if (isOurs) {
      Executors.takePeaks(spark.sparkContext());
    }
    spark.sparkContext().listenerBus().waitUntilEmpty();
    spark.sparkContext().addSparkListener(this);
    spark.listenerManager().register(this);
    startMillis = System.currentTimeMillis();
  }

  @Override
  public void onTaskEnd(SparkListenerTaskEnd event) {
    tally(event.stageId(), event.stageAttemptId()).add(event.taskInfo());
  }

  private StageTally tally(int stage, int attempt) {
    return tallies.computeIfAbsent(List.of(stage, attempt), unused -> new StageTally());
  }

  @Override
  public void onStageCompleted(SparkListenerStageCompleted event) {
    if (event.stageInfo().submissionTime().isDefined()) {
      stages.add(event.stageInfo());
    }
  }

  /** Spark calls this for a run that writes to a sink. For any other, the caller does. */
  @Override
  public void onSuccess(String action, QueryExecution finished, long nanos) {
    execution = finished;
  }

  @Override
  public void onFailure(String action, QueryExecution failed, Exception cause) {}

  Breakdown finish() throws TimeoutException {
    long millis = System.currentTimeMillis() - startMillis;
    spark.sparkContext().listenerBus().waitUntilEmpty();
    close();
    QueryExecution finished = Objects.requireNonNull(execution);
    List<SparkPlan> nodes = ExecutedPlans.nodes(finished.executedPlan());
    Map<String, Map<String, Long>> metrics = ExecutedPlans.metrics(nodes);
    List<Peaks> peaks = isOurs ? Executors.takePeaks(spark.sparkContext()) : List.of();
    if (isOurs) {
      Executors.freeIdleBlocks(spark.sparkContext());
    }
    // Engines count a spill in the task's metrics, the node's, or both.
    long spilledByNodes = sum(metrics, "spillSize") + sum(metrics, "spilled_bytes");
    return new Breakdown(
        millis,
        Scala.list(finished.tracker().phases()).stream()
            .mapToLong(phase -> phase._2().durationMs())
            .sum(),
        stages.stream()
            .map(s -> tally(s.stageId(), s.attemptNumber()).finish(s, startMillis, nodes))
            .sorted(Comparator.comparingLong(Breakdown.Stage::startMillis))
            .toList(),
        metrics,
        ExecutedPlans.accelerated(nodes),
        ExecutedPlans.leftToSpark(nodes),
        sum(tasks -> tasks.inputMetrics().bytesRead()),
        sum(tasks -> tasks.shuffleWriteMetrics().bytesWritten()),
        Math.max(spilledByNodes, sum(TaskMetrics::memoryBytesSpilled)),
        sum(TaskMetrics::diskBytesSpilled),
        isOurs ? sum(metrics, "numRebuilds") : null,
        peaks.stream().map(Peaks::deviceBytes).max(Long::compare).orElse(null),
        peaks.stream().map(Peaks::pinnedBytes).max(Long::compare).orElse(null));
  }

  private long sum(ToLongFunction<TaskMetrics> counter) {
    return stages.stream().map(StageInfo::taskMetrics).mapToLong(counter).sum();
  }

  private static long sum(Map<String, Map<String, Long>> metrics, String name) {
    return metrics.values().stream().mapToLong(node -> node.getOrDefault(name, 0L)).sum();
  }

  @Override
  public void close() {
    spark.sparkContext().removeSparkListener(this);
    spark.listenerManager().unregister(this);
  }
}
