package io.gpurhh.spark.internal.scan;

import io.gpurhh.spark.internal.compat.Members;
import io.gpurhh.spark.internal.compat.SparkNodes;
import io.gpurhh.spark.internal.spi.Reasons;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import scala.runtime.AbstractPartialFunction;

/**
 * Finds Delta Lake's scans, before and after their files are chosen. It works without that library.
 */
public final class DeltaScans {
  private static final String UNPREPARED = "org.apache.spark.sql.delta.files.TahoeLogFileIndex";
  private static final String PREPARED = "org.apache.spark.sql.delta.stats.PreparedDeltaFileIndex";

  private DeltaScans() {}

  /** Whether the node scans such an index, by a release of the library that we know. */
  private static boolean scans(LogicalPlan node, String index) {
    if (!(node instanceof LogicalRelation table
        && table.relation() instanceof HadoopFsRelation files
        && files.location().getClass().getName().equals(index))) {
      return false;
    }
    Reasons reasons = new Reasons();
    if (OptionalLibrary.isVisible(files.location(), "Delta Lake", reasons)) {
      DeltaDialect.checkVersion(reasons);
    }
    return reasons.isEmpty();
  }

  /** Whether the plan, or a subquery of it, has a scan whose files are yet to be chosen. */
  public static boolean awaitsFiles(LogicalPlan plan) {
    return plan.exists(
        node -> scans(node, UNPREPARED) || node.subqueries().exists(DeltaScans::awaitsFiles));
  }

  /** Only for such a plan. */
  public static LogicalPlan chooseFiles(LogicalPlan plan, SparkSession session) {
    return DeltaChoices.prepare(plan, session);
  }

  /** Gives a {@link DeltaFileIndex} to each scan whose files are chosen, in subqueries too. */
  public static LogicalPlan spareListings(LogicalPlan plan) {
    return plan.transformUpWithSubqueries(
        new AbstractPartialFunction<LogicalPlan, LogicalPlan>() {
          @Override
          public boolean isDefinedAt(LogicalPlan node) {
            return scans(node, PREPARED);
          }

          @Override
          public LogicalPlan apply(LogicalPlan node) {
            HadoopFsRelation files = (HadoopFsRelation) ((LogicalRelation) node).relation();
            return Members.copy(
                node,
                Map.of(
                    "relation",
                    SparkNodes.copy(
                        files, DeltaFileIndex.of(files.location()), files.fileFormat())));
          }
        });
  }
}
