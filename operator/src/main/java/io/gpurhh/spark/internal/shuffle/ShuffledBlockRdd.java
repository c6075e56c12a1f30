package io.gpurhh.spark.internal.shuffle;

import io.gpurhh.internal.shuffle.BlockFormat;
import io.gpurhh.internal.shuffle.BlockInputStream;
import io.gpurhh.spark.internal.compat.Scala;
import io.gpurhh.spark.internal.compat.Shuffles;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.spark.Partition;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.serializer.SerializerManager;
import org.apache.spark.shuffle.BaseShuffleHandle;
import org.apache.spark.shuffle.BlockStoreShuffleReader;
import org.apache.spark.shuffle.ShuffleHandle;
import org.apache.spark.shuffle.ShuffleReadMetricsReporter;
import org.apache.spark.shuffle.ShuffleReader;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.CoalescedMapperPartitionSpec;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.PartialMapperPartitionSpec;
import org.apache.spark.sql.execution.PartialReducerPartitionSpec;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.ShuffledRowRDD;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLShuffleReadMetricsReporter;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.storage.BlockId;
import org.apache.spark.storage.ShuffleBlockBatchId;
import scala.collection.Iterator;
import scala.collection.immutable.Map;

/**
 * The blocks of each reduce task. Spark's class gives it its partitions and their locations, and
 * also an element type that is untrue: see {@link #blocks}.
 */
final class ShuffledBlockRdd extends ShuffledRowRDD {
  private static final long serialVersionUID = 1L;

  /** Which partitions of which map tasks' output to read; the ends are exclusive. */
  private record Range(int startMap, int endMap, int startPartition, int endPartition) {}

  private final Route route;
  private final Map<String, SQLMetric> metrics;
  private final ShufflePartitionSpec[] specs;

  /**
   * Whether a map task's neighbouring partitions are one fetch. Spark 4.1 passes this as a property
   * of the thread that makes the RDD, which under adaptive execution does not run a write's job.
   */
  private final boolean fetchesTogether = SQLConf.get().fetchShuffleBlocksInBatch();

  ShuffledBlockRdd(
      ShuffleDependency<Object, InternalRow, InternalRow> dependency,
      Route route,
      Map<String, SQLMetric> metrics,
      ShufflePartitionSpec[] specs) {
    super(dependency, metrics, specs);
    this.route = route;
    this.metrics = metrics;
    this.specs = specs;
  }

  /** Each partition has one element. */
  @SuppressWarnings("unchecked")
  RDD<ReduceInput.Sources> blocks() {
    return (RDD<ReduceInput.Sources>) (RDD<?>) this;
  }

  @Override
  @SuppressWarnings("unchecked")
  public Iterator<InternalRow> compute(Partition partition, TaskContext context) {
    ShuffleReadMetricsReporter reporter =
        new SQLShuffleReadMetricsReporter(
            context.taskMetrics().createTempShuffleReadMetrics(), metrics);
    Range range = rangeOf(specs[partition.index()]);
    ReduceInput.Sources sources =
        route == Route.RECORDS
            ? new ReduceInput.Sources(null, readRecords(range, context, reporter))
            : readFiles(range, context, reporter);
    Iterator<?> blocks = Scala.iterator(List.of(sources).iterator());
    return (Iterator<InternalRow>) blocks;
  }

  private Iterator<ByteBuffer> readRecords(
      Range range, TaskContext context, ShuffleReadMetricsReporter reporter) {
    ShuffleReader<Object, ByteBuffer> reader =
        Shuffles.manager()
            .getReader(
                dependency().shuffleHandle(),
                range.startMap(),
                range.endMap(),
                range.startPartition(),
                range.endPartition(),
                context,
                reporter);
    return blocksOf(reader, reporter);
  }

  /** As in Spark, this executor's blocks come first, while the others are on their way. */
  @SuppressWarnings("unchecked")
  private ReduceInput.Sources readFiles(
      Range range, TaskContext context, ShuffleReadMetricsReporter reporter) {
    SparkEnv env = SparkEnv.get();
    ShuffleHandle handle = dependency().shuffleHandle();
    int start = range.startPartition();
    int end = range.endPartition();
    LocalBlocks local = new LocalBlocks(context, reporter, fetchesTogether);
    var others =
        Scala.list(
            env.mapOutputTracker()
                .getMapSizesByExecutorId(
                    handle.shuffleId(), range.startMap(), range.endMap(), start, end)
                .filter(owned -> !local.takes(owned._1(), Scala.list(owned._2())))
                .toList());
    Iterator<ByteBuffer> fetched =
        blocksOf(
            new BlockStoreShuffleReader<>(
                (BaseShuffleHandle<Object, ?, ByteBuffer>) handle,
                Scala.iterator(others.iterator()),
                context,
                reporter,
                new Verification(env),
                env.blockManager(),
                env.mapOutputTracker(),
                fetchesTogether && end - start > 1),
            reporter);
    return new ReduceInput.Sources(local, fetched);
  }

  private static Iterator<ByteBuffer> blocksOf(
      ShuffleReader<Object, ByteBuffer> reader, ShuffleReadMetricsReporter reporter) {
    return reader
        .read()
        .map(
            record -> {
              reporter.incRecordsRead(BlockFormat.rows(record._2()) - 1L);
              return record._2();
            });
  }

  private static Range rangeOf(ShufflePartitionSpec spec) {
    if (spec instanceof CoalescedPartitionSpec whole) {
      return new Range(0, Integer.MAX_VALUE, whole.startReducerIndex(), whole.endReducerIndex());
    } else if (spec instanceof PartialReducerPartitionSpec skewed) {
      int reducer = skewed.reducerIndex();
      return new Range(skewed.startMapIndex(), skewed.endMapIndex(), reducer, reducer + 1);
    } else if (spec instanceof PartialMapperPartitionSpec local) {
      int map = local.mapIndex();
      return new Range(map, map + 1, local.startReducerIndex(), local.endReducerIndex());
    }
    CoalescedMapperPartitionSpec maps = (CoalescedMapperPartitionSpec) spec;
    return new Range(maps.startMapIndex(), maps.endMapIndex(), 0, maps.numReducers());
  }

  /**
   * Verifies blocks where Spark would decompress them. Only an error from that layer becomes a
   * fetch failure, after which Spark runs the map task again.
   */
  private static final class Verification extends SerializerManager {
    Verification(SparkEnv env) {
      super(env.serializer(), env.conf());
    }

    @Override
    public InputStream wrapStream(BlockId id, InputStream fetched) {
      return new BlockInputStream(
          fetched, id instanceof ShuffleBlockBatchId several ? several.endReduceId() - 1 : 0);
    }
  }
}
