package io.gpurhh.spark.internal.shuffle;

import io.gpurhh.internal.shuffle.EncodedBlocks;
import io.gpurhh.spark.internal.compat.Members;
import io.gpurhh.spark.internal.compat.Scala;
import io.gpurhh.spark.internal.compat.ShuffleExchangeBase;
import io.gpurhh.spark.internal.compat.SqlSettings;
import io.gpurhh.spark.internal.runtime.DeviceBatches;
import io.gpurhh.spark.internal.runtime.OperatorRdd;
import io.gpurhh.spark.internal.spi.NodeMetrics;
import io.gpurhh.spark.internal.spi.OnDevice;
import io.gpurhh.spark.internal.spi.Plans;
import io.gpurhh.spark.internal.spi.Reasons;
import io.gpurhh.spark.internal.transfer.GpuColumnarToRowExec;
import java.util.HashMap;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.PartitionIdPassthrough;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleOrigin;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Product2;
import scala.collection.immutable.Map;
import scala.reflect.ClassTag;

/**
 * Shuffles device batches as compact blocks of columns. It extends Spark's node because adaptive
 * execution looks for that class, and so it inherits signatures that speak of rows.
 */
public final class GpuShuffleExchangeExec extends ShuffleExchangeBase implements OnDevice {
  private static final long serialVersionUID = 1L;

  private final NodeMetrics allMetrics = new NodeMetrics();
  private transient @Nullable Partitioner partitioner;
  private transient @Nullable RDD<EncodedBlocks> runs;
  private transient @Nullable ShuffleDependency<Object, InternalRow, InternalRow> dependency;

  public GpuShuffleExchangeExec(
      Partitioning partitioning,
      SparkPlan child,
      ShuffleOrigin origin,
      Option<Object> advisoryPartitionSize) {
    super(partitioning, child, origin, advisoryPartitionSize);
  }

  /** Adds every reason why an exchange must stay Spark's. */
  public static void check(ShuffleExchangeExec original, Reasons reasons) {
    Partitioner.check(original.outputPartitioning(), reasons);
    reasons.requireSupported(original.output());
    checkChecksums(original, reasons);
    if (Members.isSet(original, "pipelined")) {
      reasons.add("it is pipelined");
    }
  }

  /**
   * Adds a reason if Spark is to compare checksums of a map task's rows between attempts. It takes
   * them of its own rows only, and our partial aggregates give rows that vary with free memory.
   *
   * <p>Where checksums are only Spark's default, they are kept for rows that come from expressions
   * that are not deterministic. Other retries go by the determinism that each operator declares.
   */
  public static void checkChecksums(SparkPlan shuffled, Reasons reasons) {
    SQLConf conf = shuffled.conf();
    SqlSettings.askingForRowChecksums(conf).stream()
        .filter(key -> conf.contains(key) || !shuffled.deterministic())
        .findFirst()
        .ifPresent(key -> reasons.add(key + " is true"));
  }

  /** Ours in place of an exchange that passed {@link #check}, over the same child. */
  public static GpuShuffleExchangeExec replacing(ShuffleExchangeExec original) {
    return Plans.standingFor(
        original,
        new GpuShuffleExchangeExec(
            original.outputPartitioning(),
            original.child(),
            original.shuffleOrigin(),
            original.advisoryPartitionSize()));
  }

  @Override
  public String nodeName() {
    return "GpuShuffleExchange";
  }

  @Override
  public boolean supportsColumnar() {
    return true;
  }

  /**
   * The rows of one key reach a reduce task in the same order, wherever one map task ends and the
   * next starts. Those of different keys may not, which a user's own repartitioning would show.
   */
  @Override
  public boolean ignoresPartitioning() {
    return shuffleOrigin().equals(ENSURE_REQUIREMENTS$.MODULE$)
        && outputPartitioning() instanceof HashPartitioning hash
        && hash.deterministic();
  }

  /** Otherwise Spark would end an adaptive stage with a conversion instead of its exchange. */
  @Override
  public boolean supportsRowBased() {
    return true;
  }

  @Override
  public Map<String, SQLMetric> metrics() {
    return allMetrics.orMake(this::createMetrics);
  }

  private java.util.Map<String, SQLMetric> createMetrics() {
    HashMap<String, SQLMetric> all = new HashMap<>(Scala.javaMap(super.metrics()));
    all.put("encodeTime", timing("time to partition and encode"));
    all.put("readTime", timing("time to fetch and verify"));
    all.put("decodeTime", timing("time to upload and decode"));
    all.put("spillSize", SQLMetrics.createSizeMetric(sparkContext(), "spill size", -1));
    return all;
  }

  private SQLMetric timing(String name) {
    return SQLMetrics.createNanoTimingMetric(sparkContext(), name, -1);
  }

  /** Its elements are runs, which only {@link BlockWriteProcessor} sees. */
  @Override
  @SuppressWarnings("unchecked")
  public synchronized RDD<InternalRow> inputRDD() {
    if (runs == null) {
      Partitioner keys = partitioner();
      Route route = route();
      SQLMetric dataSize = longMetric("dataSize");
      SQLMetric time = longMetric("encodeTime");
      OperatorRdd<ColumnarBatch, EncodedBlocks> output =
          new OperatorRdd<>(
              child().executeColumnar(),
              conf(),
              EncodedBlocks.class,
              (task, input) ->
                  task.closeAtEnd(
                      new MapOutput(
                          task, DeviceBatches.fromSpark(input), keys, route, dataSize, time)));
      runs = keys.dependsOnOrder() ? output.dealtByPosition() : output;
    }
    return (RDD<InternalRow>) (RDD<?>) runs;
  }

  @Override
  @SuppressWarnings("unchecked")
  public synchronized ShuffleDependency<Object, InternalRow, InternalRow> shuffleDependency() {
    if (dependency == null) {
      int partitions = partitioner().partitions();
      ClassTag<InternalRow> values = Scala.classTag(InternalRow.class);
      dependency =
          new ShuffleDependency<>(
              (RDD<Product2<Object, InternalRow>>) (RDD<?>) inputRDD(),
              new PartitionIdPassthrough(partitions),
              new BlockSerializer(),
              Option.empty(),
              Option.empty(),
              false,
              new BlockWriteProcessor(route(), metrics()),
              Scala.classTag(Object.class),
              values,
              values);
      SQLMetric count = longMetric("numPartitions");
      count.set(partitions);
      String execution = sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY());
      SQLMetrics.postDriverMetricUpdates(sparkContext(), execution, Scala.seq(List.of(count)));
    }
    return dependency;
  }

  private synchronized Partitioner partitioner() {
    if (partitioner == null) {
      partitioner = Partitioner.of(outputPartitioning(), child(), longMetric("spillSize"));
    }
    return partitioner;
  }

  private Route route() {
    return Route.in(sparkContext().env());
  }

  /** Its elements are device batches, as adaptive execution expects of a columnar exchange. */
  @Override
  @SuppressWarnings("unchecked")
  public RDD<InternalRow> getShuffleRDD(ShufflePartitionSpec[] specs) {
    return (RDD<InternalRow>) (RDD<?>) read(specs);
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    return read(
        IntStream.range(0, numPartitions())
            .mapToObj(index -> new CoalescedPartitionSpec(index, index + 1, Option.empty()))
            .toArray(ShufflePartitionSpec[]::new));
  }

  private RDD<ColumnarBatch> read(ShufflePartitionSpec[] specs) {
    SQLMetric readTime = longMetric("readTime");
    SQLMetric decodeTime = longMetric("decodeTime");
    return OperatorRdd.toDevice(
        new ShuffledBlockRdd(shuffleDependency(), route(), readMetrics(), specs).blocks(),
        conf(),
        (task, blocks) -> new ReduceInput(task, blocks.next(), readTime, decodeTime));
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return new GpuColumnarToRowExec(false, this).execute();
  }

  @Override
  protected ShuffleExchangeExec with(
      Partitioning partitioning,
      SparkPlan child,
      ShuffleOrigin origin,
      Option<Object> advisoryPartitionSize) {
    return new GpuShuffleExchangeExec(partitioning, child, origin, advisoryPartitionSize);
  }

  @Override
  public boolean canEqual(Object other) {
    return other instanceof GpuShuffleExchangeExec;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof GpuShuffleExchangeExec && super.equals(other);
  }

  @Override
  public int hashCode() {
    return super.hashCode();
  }
}
