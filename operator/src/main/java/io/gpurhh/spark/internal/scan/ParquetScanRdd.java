package io.gpurhh.spark.internal.scan;

import io.gpurhh.spark.internal.compat.Scala;
import io.gpurhh.spark.internal.expression.PushedFilter;
import io.gpurhh.spark.internal.runtime.DeviceBatches;
import io.gpurhh.spark.internal.runtime.GpuTask;
import io.gpurhh.spark.internal.runtime.Neighbours;
import io.gpurhh.spark.internal.runtime.Neighbours.Merged;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/** Reads partitions of splits. It runs the usual reader only for the single splits left to that. */
final class ParquetScanRdd extends RDD<ColumnarBatch> {
  private static final long serialVersionUID = 1L;

  private final transient RDD<?> sparkScan;
  private final boolean merges;
  private final int nodeId;
  private final Split.Source splits;
  private final ScanRequest request;
  private final @Nullable PushedFilter filter;
  private final ScanMetrics metrics;
  private final GpuTask.Options options;

  /** It has the partitions of {@code sparkScan}, or if it {@code merges} perhaps fewer. */
  ParquetScanRdd(
      SparkPlan node,
      RDD<?> sparkScan,
      boolean merges,
      Split.Source splits,
      ScanRequest request,
      @Nullable PushedFilter filter) {
    super(sparkScan.context(), Scala.seq(List.of()), Scala.classTag(ColumnarBatch.class));
    this.sparkScan = sparkScan;
    this.merges = merges;
    this.nodeId = node.id();
    this.splits = splits;
    this.request = request;
    this.filter = filter;
    metrics = ScanMetrics.of(node);
    options = GpuTask.Options.of(node.conf());
  }

  @Override
  public Partition[] getPartitions() {
    List<Partition> given = List.of(sparkScan.partitions());
    List<List<Partition>> tasks =
        merges ? Neighbours.merge(given, context()) : given.stream().map(List::of).toList();
    return IntStream.range(0, tasks.size())
        .mapToObj(index -> new Merged(index, tasks.get(index)))
        .toArray(Partition[]::new);
  }

  @Override
  public Seq<String> getPreferredLocations(Partition partition) {
    return Scala.seq(
        ((Merged) partition)
            .parts().stream()
                .flatMap(part -> Scala.list(sparkScan.getPreferredLocations(part)).stream())
                .distinct()
                .toList());
  }

  @Override
  public Iterator<ColumnarBatch> compute(Partition partition, TaskContext context) {
    GpuTask task = options.open(context, partition.index());
    ScanTask scan = new ScanTask(task, nodeId, request, metrics);
    List<Split> all =
        ((Merged) partition)
            .parts().stream().flatMap(part -> splits.splitsOf(part, request).stream()).toList();
    SplitPartQueue parts = new SplitPartQueue(scan, all);
    return DeviceBatches.toSpark(task, new ParquetScan(scan, parts, new SparkReader(scan), filter));
  }
}
