package io.gpurhh.spark.internal.scan;

import io.gpurhh.spark.internal.compat.Scala;
import io.gpurhh.spark.internal.compat.SparkNodes;
import io.gpurhh.spark.internal.expression.FiltersRows;
import io.gpurhh.spark.internal.expression.PushedFilter;
import io.gpurhh.spark.internal.spi.GpuExec;
import io.gpurhh.spark.internal.spi.MergesPartitions;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * Reads Parquet files into device batches. Spark's own scan still lists, prunes and divides the
 * files. Its expressions are this node's arguments, so that Spark plans and runs their subqueries.
 */
public final class GpuParquetScanExec extends GpuExec implements FiltersRows, MergesPartitions {
  private static final long serialVersionUID = 1L;

  /**
   * The node's other arguments, wrapped so that the scan is not taken for a child.
   *
   * @param scan Spark's scan without its expressions
   * @param merges whether its partitions may be joined
   */
  public record Source(FileSourceScanExec scan, boolean merges) implements Serializable {}

  private final FileSourceScanExec scan;
  private final boolean merges;

  /** Spark calls this with rewritten expressions. */
  public GpuParquetScanExec(
      Source source,
      Seq<Attribute> output,
      Seq<Expression> partitionFilters,
      Seq<Expression> dataFilters) {
    super(source, output, partitionFilters, dataFilters);
    merges = source.merges();
    scan =
        SparkNodes.copy(
            source.scan(), source.scan().relation(), output, partitionFilters, dataFilters);
  }

  static GpuParquetScanExec of(FileSourceScanExec scan, HadoopFsRelation relation, boolean merges) {
    Seq<Expression> none = Scala.seq(List.of());
    Source source =
        new Source(SparkNodes.copy(scan, relation, Scala.seq(List.of()), none, none), merges);
    return new GpuParquetScanExec(
        source, scan.output(), scan.partitionFilters(), scan.dataFilters());
  }

  /** A bucketed scan stays as it is: its partitions are its buckets. */
  @Override
  public SparkPlan mergingPartitions() {
    return of(scan, scan.relation(), !scan.bucketedScan());
  }

  @Override
  public Seq<Attribute> output() {
    return scan.output();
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
  public Optional<String> whySparkDoesItsWork() {
    return UndecodableScans.reason(scan);
  }

  @Override
  public SparkPlan doCanonicalize() {
    return of(scan.doCanonicalize(), scan.relation(), merges);
  }

  @Override
  public String simpleString(int maxFields) {
    String described = scan.simpleString(maxFields);
    return nodeName() + described.substring(Math.max(0, described.indexOf(' ')));
  }

  @Override
  public String verboseStringWithOperatorId() {
    String described = scan.verboseStringWithOperatorId();
    return "\n" + formattedNodeName() + described.substring(described.indexOf('\n', 1));
  }

  @Override
  protected Map<String, SQLMetric> createMetrics() {
    Map<String, SQLMetric> metrics = new HashMap<>(ScanMetrics.create(sparkContext()));
    metrics.putAll(Scala.javaMap(scan.driverMetrics()));
    return metrics;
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

    Dialect dialect = ParquetScanRule.dialectOf(scan.relation());
    return new ParquetScanRdd(
        this,
        scan.inputRDD(),
        merges,
        new FileSplits(scan, dialect),
        ScanRequest.of(scan, dialect),
        filter);
  }
}
