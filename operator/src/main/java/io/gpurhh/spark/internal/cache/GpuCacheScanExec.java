package io.gpurhh.spark.internal.cache;

import io.gpurhh.spark.internal.runtime.OperatorRdd;
import io.gpurhh.spark.internal.spi.GpuUnaryExec;
import io.gpurhh.spark.internal.spi.MergesPartitions;
import java.util.Map;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.columnar.CachedBatch;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.TableCacheQueryStageExec;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * Reads the stripes of a cached table into device batches. Spark's scan stays as its child and
 * never runs. It says what to read, and how the rows are partitioned and ordered, and it is where
 * Spark looks for the cached plan's metrics and observations.
 */
public final class GpuCacheScanExec extends GpuUnaryExec implements MergesPartitions {
  private static final long serialVersionUID = 1L;

  private final boolean merges;

  /** If it {@code merges}, a task may read several blocks. */
  public GpuCacheScanExec(boolean merges, SparkPlan child) {
    super(child, merges);
    this.merges = merges;
  }

  /** An operator above may rely on how the cached rows are partitioned or ordered. */
  @Override
  public SparkPlan mergingPartitions() {
    boolean promises =
        !(outputPartitioning() instanceof UnknownPartitioning) || outputOrdering().nonEmpty();
    return new GpuCacheScanExec(!promises, child());
  }

  @Override
  public String simpleString(int maxFields) {
    return nodeName();
  }

  /** Spark's scan. */
  public InMemoryTableScanExec source() {
    SparkPlan below = child();
    while (!(below instanceof InMemoryTableScanExec)) {
      below =
          below instanceof TableCacheQueryStageExec stage ? stage.plan() : below.children().head();
    }
    return (InMemoryTableScanExec) below;
  }

  @Override
  public boolean takesDeviceBatches(int index) {
    return false;
  }

  @Override
  protected Map<String, SQLMetric> createMetrics() {
    return StripeReader.Metrics.create(sparkContext());
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    InMemoryTableScanExec scan = source();
    InMemoryRelation table = scan.relation();
    RDD<CachedBatch> blocks = table.cacheBuilder().cachedColumnBuffers();
    StripeReader.Request request =
        new StripeReader.Request(
            blocks.id(),
            sparkContext().newRddId(),
            CachedStripes.indicesOf(scan.output(), table.output()),
            conf().inMemoryPartitionPruning()
                ? Pruning.of(scan.predicates(), table.output())
                : Pruning.ALL,
            StripeReader.Metrics.of(this));
    RDD<ColumnarBatch> each =
        OperatorRdd.toDevice(
            blocks, conf(), (task, batches) -> new StripeReader(task, request, batches));
    return merges ? new MergedBlocksRdd(each) : each;
  }
}
