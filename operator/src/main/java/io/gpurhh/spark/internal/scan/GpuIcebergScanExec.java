package io.gpurhh.spark.internal.scan;

import io.gpurhh.spark.internal.compat.Scala;
import io.gpurhh.spark.internal.compat.SparkNodes;
import io.gpurhh.spark.internal.expression.FiltersRows;
import io.gpurhh.spark.internal.expression.PushedFilter;
import io.gpurhh.spark.internal.spi.GpuExec;
import io.gpurhh.spark.internal.spi.MergesPartitions;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.Iterator;
import scala.collection.immutable.Seq;

/**
 * Reads an Iceberg table into device batches. Iceberg still plans the files, filters them at run
 * time and groups them for joins. The scan's expressions are this node's, so that Spark runs their
 * subqueries.
 */
public final class GpuIcebergScanExec extends GpuExec implements FiltersRows, MergesPartitions {
  private static final long serialVersionUID = 1L;
  private static final String SPLIT_SIZE = "read.split.target-size";

  /**
   * The node's other arguments, wrapped so that the scan is not taken for a child.
   *
   * @param merges whether its partitions may be joined
   */
  public record Source(BatchScanExec scan, boolean merges) implements Serializable {}

  private final BatchScanExec scan;
  private final boolean merges;

  /** Spark calls this with rewritten expressions. */
  @SuppressWarnings("ReferenceEquality") // Equal subqueries may be different runs of one plan.
  public GpuIcebergScanExec(
      Source source, Seq<AttributeReference> output, Seq<Expression> runtimeFilters) {
    super(source, output, runtimeFilters);
    merges = source.merges();
    // Iceberg would plan a copy's partitions again, and broadcast its table for them.
    boolean isSame =
        output == source.scan().output() && runtimeFilters == source.scan().runtimeFilters();
    scan = isSame ? source.scan() : SparkNodes.copy(source.scan(), output, runtimeFilters);
  }

  static GpuIcebergScanExec of(BatchScanExec scan, boolean merges) {
    return new GpuIcebergScanExec(new Source(scan, merges), scan.output(), scan.runtimeFilters());
  }

  /** It stays as it is if its partitions promise anything, or the table sets their size. */
  @Override
  public SparkPlan mergingPartitions() {
    return of(
        scan,
        outputPartitioning() instanceof UnknownPartitioning
            && outputOrdering().isEmpty()
            && !scan.table().properties().containsKey(SPLIT_SIZE));
  }

  @Override
  public Seq<Attribute> output() {
    return Scala.seq(Scala.list(scan.output()));
  }

  @Override
  public AttributeSet producedAttributes() {
    return outputSet();
  }

  @Override
  public Partitioning outputPartitioning() {
    return scan.outputPartitioning();
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return scan.outputOrdering();
  }

  @Override
  public SparkPlan doCanonicalize() {
    return of(scan.doCanonicalize(), merges);
  }

  @Override
  public Iterator<Object> stringArgs() {
    return Scala.iterator(
        List.<Object>of(
                scan.table().name(),
                scan.output(),
                scan.scan().description(),
                scan.runtimeFilters())
            .iterator());
  }

  @Override
  protected Map<String, SQLMetric> createMetrics() {
    return ScanMetrics.create(sparkContext());
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    return read(null);
  }

  @Override
  public RDD<ColumnarBatch> executeFiltered(PushedFilter filter) {
    return executeQuery(() -> read(filter));
  }

  private RDD<ColumnarBatch> read(@Nullable PushedFilter filter) {

    return new ParquetScanRdd(
        this,
        scan.inputRDD(),
        merges,
        new IcebergSplits(scan.readerFactory(), scan.supportsColumnar()),
        ScanRequest.of(scan),
        filter);
  }
}
