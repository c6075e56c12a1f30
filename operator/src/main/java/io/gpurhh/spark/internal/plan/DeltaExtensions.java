package io.gpurhh.spark.internal.plan;

import io.gpurhh.spark.internal.planner.Planner;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/** The hook that must run just before Delta Lake's own, whereas {@link Extensions} come last. */
public final class DeltaExtensions extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
  private static final String KEY = "spark.sql.extensions";
  private static final String DELTAS = "io.delta.sql.DeltaSparkSessionExtension";

  /** Names this class before Delta Lake's, if that is named. */
  static void install(SparkConf conf) {
    List<String> names =
        new ArrayList<>(Arrays.stream(conf.get(KEY, "").split(",")).map(String::trim).toList());
    if (names.contains(DELTAS) && !names.contains(DeltaExtensions.class.getName())) {
      names.add(names.indexOf(DELTAS), DeltaExtensions.class.getName());
      conf.set(KEY, String.join(",", names));
    }
  }

  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    extensions.injectPreCBORule(
        session ->
            new Extensions.Step<LogicalPlan>(
                session, (plan, conf) -> Planner.chooseDeltaFiles(plan, session)));
    return BoxedUnit.UNIT;
  }
}
