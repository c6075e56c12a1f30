package io.gpurhh.spark.internal.shuffle;

import static org.apache.spark.sql.execution.metric.SQLShuffleWriteMetricsReporter.SHUFFLE_BYTES_WRITTEN;
import static org.apache.spark.sql.execution.metric.SQLShuffleWriteMetricsReporter.SHUFFLE_RECORDS_WRITTEN;
import static org.apache.spark.sql.execution.metric.SQLShuffleWriteMetricsReporter.SHUFFLE_WRITE_TIME;

import io.gpurhh.internal.device.Device;
import io.gpurhh.internal.shuffle.EncodedBlock;
import io.gpurhh.internal.shuffle.EncodedBlocks;
import io.gpurhh.spark.internal.compat.MapOutputWriter;
import io.gpurhh.spark.internal.compat.Members;
import io.gpurhh.spark.internal.compat.Scala;
import io.gpurhh.spark.internal.runtime.ExecutorRuntime;
import java.io.IOException;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkContext$;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.scheduler.MapStatus;
import org.apache.spark.scheduler.MapStatus$;
import org.apache.spark.shuffle.ShuffleWriteMetricsReporter;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLShuffleWriteMetricsReporter;
import org.apache.spark.storage.BlockManagerId;
import scala.collection.Iterator;
import scala.collection.immutable.Map;

/** Sends a map task's blocks on their {@link Route}. The metrics count rows, not blocks. */
final class BlockWriteProcessor extends MapOutputWriter {
  private static final long serialVersionUID = 1L;

  /**
   * Adaptive execution packs reduce tasks by the sizes that map tasks report. Narrowed columns can
   * be a thousand times smaller than their rows, so a report is at least this share of the rows.
   */
  private static final int MAX_REPORTED_RATIO = 4;

  private final Route route;
  private final Map<String, SQLMetric> metrics;

  BlockWriteProcessor(Route route, Map<String, SQLMetric> metrics) {
    this.route = route;
    // Each metric that travels with a task is registered there and reported back.
    this.metrics =
        Scala.map(
            Stream.of(SHUFFLE_BYTES_WRITTEN(), SHUFFLE_RECORDS_WRITTEN(), SHUFFLE_WRITE_TIME())
                .collect(Collectors.toMap(name -> name, metrics::apply)));
  }

  @Override
  public ShuffleWriteMetricsReporter createMetricsReporter(TaskContext context) {
    return new SQLShuffleWriteMetricsReporter(context.taskMetrics().shuffleWriteMetrics(), metrics);
  }

  @Override
  protected MapStatus writeOutput(
      Iterator<Object> runs,
      ShuffleDependency<?, ?, ?> dependency,
      long mapId,
      TaskContext context,
      Function<Iterator<Object>, MapStatus> bySpark) {
    ShuffleWriteMetricsReporter reporter = createMetricsReporter(context);
    if (route == Route.RECORDS) {
      Device device = ExecutorRuntime.get().budgetOf(context).device();
      try (BlockRecords records = new BlockRecords(device, runs, reporter)) {
        return bySpark.apply(records);
      }
    }
    int partitions = dependency.partitioner().numPartitions();
    // In local mode the only executor is the driver.
    boolean isFetched =
        !SparkEnv.get().executorId().equals(SparkContext$.MODULE$.DRIVER_IDENTIFIER());
    MapResult.Id id = new MapResult.Id(dependency.shuffleId(), mapId);
    MapResult result = new MapResult(KeptResults.ofExecutor(), id, partitions, isFetched);
    boolean isWhole = false;
    try {
      long[] sizes = write(runs, result, partitions, reporter);
      isWhole = true;
      BlockManagerId here = SparkEnv.get().blockManager().shuffleServerId();
      return (MapStatus) Members.call(MapStatus$.MODULE$, "apply", here, sizes, mapId);
    } catch (IOException e) {
      throw MapFile.cannotWrite(e);
    } finally {
      if (!isWhole) {
        result.discard();
      }
    }
  }

  /** Returns the size to report for each partition. */
  private static long[] write(
      Iterator<Object> runs, MapResult result, int partitions, ShuffleWriteMetricsReporter reporter)
      throws IOException {
    long[] sizes = new long[partitions];
    long[] decodedBytes = new long[partitions];
    while (runs.hasNext()) {
      EncodedBlocks run = (EncodedBlocks) runs.next();
      long start = System.nanoTime();
      result.add(run);
      reporter.incWriteTime(System.nanoTime() - start);
      reporter.incBytesWritten(run.bytes());
      reporter.incRecordsWritten(run.blocks().stream().mapToLong(EncodedBlock::rows).sum());
      for (EncodedBlock block : run.blocks()) {
        sizes[block.partition()] += block.bytes();
        decodedBytes[block.partition()] += block.decodedBytes();
      }
    }
    long start = System.nanoTime();
    result.commit();
    reporter.incWriteTime(System.nanoTime() - start);
    Arrays.setAll(sizes, i -> Math.max(sizes[i], decodedBytes[i] / MAX_REPORTED_RATIO));
    return sizes;
  }
}
