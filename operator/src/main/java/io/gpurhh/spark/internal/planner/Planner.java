package io.gpurhh.spark.internal.planner;

import io.gpurhh.spark.internal.Settings;
import io.gpurhh.spark.internal.aggregate.AggregatePlanning;
import io.gpurhh.spark.internal.join.Narrowing;
import io.gpurhh.spark.internal.runtime.DriverSide;
import io.gpurhh.spark.internal.scan.DeltaFileLists;
import io.gpurhh.spark.internal.scan.DeltaScans;
import io.gpurhh.spark.internal.scan.IcebergPlanning;
import io.gpurhh.spark.internal.scan.IcebergSizes;
import io.gpurhh.spark.internal.spi.PlanPass;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.internal.SQLConf;

/** The planning steps, in the order they run. */
public final class Planner {
  private Planner() {}

  /** Watches Spark plan a query, and plans nothing itself. */
  public static SparkStrategy strategy() {
    return new DroppedSorts.Counter();
  }

  /** Spares Iceberg's scans repeated planning. */
  public static SparkStrategy icebergStrategy(SparkSession session) {
    return new IcebergPlanning(() -> hasDevice(session.sessionState().conf()));
  }

  /** Rewrites a query that has just been analyzed, where there is a device. */
  public static LogicalPlan normalize(LogicalPlan plan, SQLConf conf) {
    return DeltaFileLists.choosesFiles(plan) && hasDevice(conf)
        ? DeltaFileLists.inDriver(plan)
        : plan;
  }

  /** Likewise, one whose filters have been pushed down, in place of Delta Lake's own rule. */
  public static LogicalPlan chooseDeltaFiles(LogicalPlan plan, SparkSession session) {
    return DeltaScans.awaitsFiles(plan) && hasDevice(session.sessionState().conf())
        ? DeltaScans.chooseFiles(plan, session)
        : plan;
  }

  /** Likewise, after that. */
  public static LogicalPlan optimize(LogicalPlan plan, SQLConf conf) {
    LogicalPlan spared = DeltaScans.spareListings(plan);
    boolean applies = !spared.fastEquals(plan) || plan.exists(Join.class::isInstance);
    if (!applies || !hasDevice(conf)) {
      return plan;
    }
    IcebergSizes.mark(spared);
    return Narrowing.apply(spared, conf);
  }

  private static boolean hasDevice(SQLConf conf) {
    return Settings.ENABLED.in(conf).orElse(true) && DriverSide.obstacle().isEmpty();
  }

  /**
   * Replaces chains of aggregates. Under adaptive execution it runs on the whole plan before that
   * is cut into stages, so that our partial states only ever reach our merge.
   */
  public static SparkPlan prepare(SparkPlan plan, SQLConf conf) {
    // Even if there is no device yet: a later stage may have one.
    DroppedSorts.mark(plan);
    return Transitions.markStages(isActive(plan, conf) ? prepareForDevice(plan, conf) : plan);
  }

  /** Replaces everything else, in a plan or in one stage of it, and adds the copies. */
  public static SparkPlan replace(SparkPlan plan, SQLConf conf) {
    // A stage may hold nodes of ours from before a setting changed, which still need completing.
    return isActive(plan, conf)
        ? replaceForDevice(plan, conf)
        : Transitions.insert(AggregatePlanning.complete(plan), conf);
  }

  /** Takes out the conversions that Spark has since added where our nodes need none. */
  public static SparkPlan finish(SparkPlan plan) {
    return Transitions.afterSparks(plan);
  }

  /** {@link #prepare}, whether or not there is a device. */
  static SparkPlan prepareForDevice(SparkPlan plan, SQLConf conf) {
    return StageLimits.admit(plan)
        .map(
            whole -> {
              CopyCosts.weighTotals(whole, conf);
              return SmallSorts.apply(AggregatePlanning.prepare(whole), conf);
            })
        .orElse(plan);
  }

  /** {@link #replace}, whether or not there is a device. */
  static SparkPlan replaceForDevice(SparkPlan plan, SQLConf conf) {
    SparkPlan stage = AggregatePlanning.complete(plan);
    return Transitions.insert(
        StageLimits.admit(stage).map(admitted -> replaceOperators(admitted, conf)).orElse(stage),
        conf);
  }

  private static SparkPlan replaceOperators(SparkPlan plan, SQLConf conf) {
    DroppedSorts.mark(plan);
    SparkPlan planned = plan;
    for (PlanPass pass : Operators.PASSES) {
      planned = pass.apply(planned, conf);
    }
    return planned;
  }

  /** Whether the plugin is on and has somewhere to run. If not, the plan is marked so. */
  private static boolean isActive(SparkPlan plan, SQLConf conf) {
    if (!Settings.ENABLED.in(conf).orElse(true)) {
      SkippedPlanMark.markDisabled(plan);
      return false;
    }
    Settings.validate(conf);
    Optional<String> obstacle = DriverSide.obstacle();
    obstacle.ifPresentOrElse(
        cause -> SkippedPlanMark.markWithoutDevice(plan, cause),
        () -> SkippedPlanMark.unmark(plan));
    return obstacle.isEmpty();
  }
}
