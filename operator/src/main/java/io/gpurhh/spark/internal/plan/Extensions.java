package io.gpurhh.spark.internal.plan;

import io.gpurhh.spark.internal.compat.ExplainHook;
import io.gpurhh.spark.internal.planner.Planner;
import java.util.function.BiFunction;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SQLConf;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/** Hooks the planner into each session. The plugin names it in {@code spark.sql.extensions}. */
public final class Extensions extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
  @Override
  public BoxedUnit apply(SparkSessionExtensions extensions) {
    ExplainHook.install(extensions, new Fallbacks());
    extensions.injectPlanNormalizationRule(session -> new Step<>(session, Planner::normalize));
    extensions.injectPreCBORule(session -> new Step<>(session, Planner::optimize));
    extensions.injectPlannerStrategy(session -> Planner.strategy());
    extensions.injectPlannerStrategy(Planner::icebergStrategy);
    extensions.injectQueryStagePrepRule(session -> new Step<>(session, Planner::prepare));
    extensions.injectColumnar(
        session ->
            new ColumnarRule() {
              @Override
              public Rule<SparkPlan> preColumnarTransitions() {
                return new Step<>(session, Planner::replace);
              }

              @Override
              public Rule<SparkPlan> postColumnarTransitions() {
                return new Step<>(session, (plan, conf) -> Planner.finish(plan));
              }
            });
    return BoxedUnit.UNIT;
  }

  static final class Step<P extends TreeNode<?>> extends Rule<P> {
    private final SparkSession session;
    private final BiFunction<P, SQLConf, P> step;

    Step(SparkSession session, BiFunction<P, SQLConf, P> step) {
      this.session = session;
      this.step = step;
    }

    @Override
    public P apply(P plan) {
      return step.apply(plan, session.sessionState().conf());
    }
  }
}
