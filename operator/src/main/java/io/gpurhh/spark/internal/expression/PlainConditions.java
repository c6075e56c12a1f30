package io.gpurhh.spark.internal.expression;

import io.gpurhh.internal.expression.Instruction;
import io.gpurhh.internal.expression.PlainTests;
import io.gpurhh.spark.internal.compat.Scala;
import io.gpurhh.spark.internal.expression.functions.Comparisons;
import io.gpurhh.spark.internal.expression.functions.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/** Recognises the conditions that {@link PlainTests} evaluates without the interpreter. */
final class PlainConditions {
  /** The interpreter searches a longer list faster, by bisection. */
  private static final int MOST_CANDIDATES = 10;

  private static final int ANY_ORDER = Instruction.LESS | Instruction.EQUAL | Instruction.GREATER;

  /** With the decimals that fit a word. A string with a collation is not among them. */
  private static final Set<DataType> TYPES =
      Set.of(
          DataTypes.ByteType,
          DataTypes.ShortType,
          DataTypes.IntegerType,
          DataTypes.LongType,
          DataTypes.DateType,
          DataTypes.TimestampType,
          DataTypes.TimestampNTZType,
          DataTypes.StringType,
          DataTypes.BinaryType);

  private final PlainTests tests = new PlainTests();

  private PlainConditions() {}

  /** The tests for conditions from a {@link Binder}, or null unless all are plain. */
  static @Nullable PlainTests of(List<Expression> conditions) {
    PlainConditions all = new PlainConditions();
    return conditions.stream().allMatch(all::add) ? all.tests : null;
  }

  private boolean add(Expression condition) {
    if (condition instanceof And both) {
      return add(both.left()) && add(both.right());
    } else if (condition instanceof IsNotNull test
        && test.child() instanceof BoundReference column) {
      tests.requireValue(column.ordinal());
      return true;
    } else if (condition instanceof In in) {
      return add(in.value(), Instruction.EQUAL, Scala.list(in.list()));
    }
    Expression compared = condition instanceof Not not ? not.child() : condition;
    Integer plain = Comparisons.ORDERS.get(compared.getClass());
    if (plain == null) {
      return false;
    }
    int orders = condition instanceof Not ? ANY_ORDER & ~plain : plain;
    Expression left = compared.children().head();
    Expression right = compared.children().last();
    return left instanceof Literal
        ? add(right, mirrored(orders), List.of(left))
        : add(left, orders, List.of(right));
  }

  private boolean add(Expression value, int orders, List<Expression> candidates) {
    DataType type = value.dataType();
    if (!(value instanceof BoundReference column)
        || !(TYPES.contains(type) || DecimalType.is64BitDecimalType(type))
        || candidates.isEmpty()
        || candidates.size() > MOST_CANDIDATES
        || !candidates.stream().allMatch(each -> each.dataType().equals(type))) {
      return false;
    } else if (candidates.size() == 1 && candidates.get(0) instanceof BoundReference other) {
      tests.compare(column.ordinal(), orders, other.ordinal());
      return true;
    }
    List<Object> constants = new ArrayList<>();
    for (Expression candidate : candidates) {
      if (!(candidate instanceof Literal constant) || constant.value() == null) {
        return false;
      }
      constants.add(Values.toDevice(constant.value(), type));
    }
    tests.compareWithAny(column.ordinal(), orders, constants);
    return true;
  }

  /** The same comparison with its sides swapped. */
  private static int mirrored(int orders) {
    boolean isOneSided =
        ((orders & Instruction.LESS) == 0) != ((orders & Instruction.GREATER) == 0);
    return isOneSided ? orders ^ (Instruction.LESS | Instruction.GREATER) : orders;
  }
}
