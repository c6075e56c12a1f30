package io.gpurhh.spark.internal.expression.functions;

import io.gpurhh.internal.expression.Instruction;
import io.gpurhh.internal.expression.Instruction.OnNull;
import io.gpurhh.internal.expression.Op;
import io.gpurhh.spark.internal.compat.Scala;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.BinaryExpression;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Greatest;
import org.apache.spark.sql.catalyst.expressions.Least;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;

/** Comparisons, in which NaN is the largest number and strings are ordered by their bytes. */
public final class Comparisons {
  /** The orders of its two sides for which each comparison is true. */
  public static final Map<Class<?>, Integer> ORDERS =
      Map.of(
          EqualTo.class, Instruction.EQUAL,
          LessThan.class, Instruction.LESS,
          LessThanOrEqual.class, Instruction.LESS | Instruction.EQUAL,
          GreaterThan.class, Instruction.GREATER,
          GreaterThanOrEqual.class, Instruction.GREATER | Instruction.EQUAL);

  private Comparisons() {}

  static void register(Registry registry) {
    add(registry, EqualTo.class, "`=`, `<>`");
    add(registry, LessThan.class, "`<`");
    add(registry, LessThanOrEqual.class, "`<=`, `BETWEEN`");
    add(registry, GreaterThan.class, "`>`");
    add(registry, GreaterThanOrEqual.class, "`>=`");
    registry.add(
        EqualNullSafe.class,
        TypeClass.COMPARABLE,
        "`<=>`",
        (node, code) ->
            code.apply(node, ofChildren(node, Instruction.EQUAL, code).onNull(OnNull.EQUATE)));
    registry.add(
        Least.class,
        TypeClass.ORDERED,
        "`least`",
        (node, code) -> choose(node, Instruction.GREATER, code));
    registry.add(
        Greatest.class,
        TypeClass.ORDERED,
        "`greatest`",
        (node, code) -> choose(node, Instruction.LESS, code));
  }

  /** Whether the order of two values of the operand's type is among those given. */
  static Instruction compare(Expression operand, int orders) {
    return Op.COMPARE.sized(orders).x(TypeClass.of(operand).domain());
  }

  private static void add(Registry registry, Class<? extends BinaryExpression> type, String note) {
    int orders = Objects.requireNonNull(ORDERS.get(type));
    registry.add(
        type,
        TypeClass.COMPARABLE,
        note,
        (node, code) -> code.apply(node, ofChildren(node, orders, code)));
  }

  private static Instruction ofChildren(BinaryExpression node, int orders, Emitter code) {
    return Op.COMPARE.sized(orders).x(code.domain(node, node.left().dataType()));
  }

  private static void choose(Expression node, int replacingOrder, Emitter code) {
    Instruction choice =
        Op.CHOOSE.sized(replacingOrder).x(TypeClass.of(node).domain()).onNull(OnNull.SKIP);
    code.emit(node.children().head());
    Scala.list(node.children()).stream().skip(1).forEach(child -> code.combine(child, choice));
  }
}
