package io.gpurhh.spark.internal.scan;

import io.gpurhh.spark.internal.compat.Members;
import io.gpurhh.spark.internal.compat.Scala;
import io.gpurhh.spark.internal.spi.Reasons;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2ScanRelation;
import scala.collection.immutable.Seq;

/** Has Spark plan each query's scan of Iceberg as a {@link OncePlannedScan}. */
public final class IcebergPlanning extends SparkStrategy {
  private static final String SCAN = "org.apache.iceberg.spark.source.SparkBatchQueryScan";

  /** On the logical scan, which adaptive execution plans again after each stage. */
  private static final TreeNodeTag<Scan> STAND_IN = new TreeNodeTag<>("gpurhh.oncePlannedScan");

  private final BooleanSupplier hasDevice;

  public IcebergPlanning(BooleanSupplier hasDevice) {
    this.hasDevice = hasDevice;
  }

  /** Spark plans a scan together with the filters and projections above it. */
  @Override
  public Seq<SparkPlan> apply(LogicalPlan plan) {
    LogicalPlan source = plan;
    while (source instanceof Project || source instanceof Filter) {
      source = source.children().head();
    }
    boolean applies =
        source instanceof DataSourceV2ScanRelation relation
            && relation.scan().getClass().getName().equals(SCAN)
            && OptionalLibrary.isVisible(relation.scan(), "Iceberg", new Reasons())
            && IcebergSplits.isKnown(relation.relation().table())
            && hasDevice.getAsBoolean();
    return Scala.seq(applies ? List.of(planLater(withStandIn(plan))) : List.of());
  }

  @SuppressWarnings("ReferenceEquality") // Equal scans may be filtered differently at run time.
  private static LogicalPlan withStandIn(LogicalPlan node) {
    if (!(node instanceof DataSourceV2ScanRelation relation)) {
      // Unlike withNewChildren, this takes a child that equals the old one.
      return Members.copy(node, Map.of("child", withStandIn(node.children().head())));
    }
    Scan standIn = Scala.orNull(node.getTagValue(STAND_IN));
    if (standIn == null || OncePlannedScan.original(standIn) != relation.scan()) {
      standIn = OncePlannedScan.of(relation.scan());
      node.setTagValue(STAND_IN, standIn);
    }
    return Members.copy(node, Map.of("scan", standIn));
  }
}
