package io.gpurhh.it;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * A row of an answer, split into its floats and a text of all the rest. It is read from Spark's
 * internal form, because Java strings would hide differences in invalid UTF-8.
 */
final class ResultRow implements Comparable<ResultRow> {
  /** Stands for a float in the text. Strings escape it. */
  private static final char FLOAT = '~';

  private static final int EXCERPT = 60;

  private final String text;
  private final double[] floats;

  ResultRow(InternalRow row, StructType schema) {
    Writer writer = new Writer();
    writer.struct(row, schema);
    text = writer.text.toString();
    floats = writer.floats.stream().mapToDouble(Double::doubleValue).toArray();
  }

  /** Everything but the floats: rows can only match if this is equal. */
  String exactPart() {
    return text;
  }

  boolean matches(ResultRow actual, Match match) {
    return text.equals(actual.text)
        && IntStream.range(0, floats.length)
            .allMatch(i -> match.accepts(floats[i], actual.floats[i]));
  }

  /** Where this row parts from one that it does not match; a wide row is shown only in part. */
  String firstDifference(ResultRow actual, Match match) {
    if (!text.equals(actual.text)) {
      int at = StringUtils.indexOfDifference(text, actual.text);
      return StringUtils.abbreviate(text, at - EXCERPT / 2, EXCERPT)
          + " against "
          + StringUtils.abbreviate(actual.text, at - EXCERPT / 2, EXCERPT);
    }
    return IntStream.range(0, floats.length)
        .filter(i -> !match.accepts(floats[i], actual.floats[i]))
        .mapToObj(i -> "float %d, %s against %s".formatted(i + 1, floats[i], actual.floats[i]))
        .findFirst()
        .orElseThrow();
  }

  @Override
  public int compareTo(ResultRow other) {
    int order = text.compareTo(other.text);
    return order != 0 ? order : Arrays.compare(floats, other.floats);
  }

  @Override
  public String toString() {
    String[] parts = text.split(String.valueOf(FLOAT), -1);
    StringBuilder whole = new StringBuilder(parts[0]);
    for (int i = 0; i < floats.length; i++) {
      whole.append(floats[i]).append(parts[i + 1]);
    }
    return whole.toString();
  }

  private static final class Writer {
    final StringBuilder text = new StringBuilder();
    final List<Double> floats = new ArrayList<>();

    void struct(InternalRow row, StructType type) {
      text.append('(');
      for (int i = 0; i < type.size(); i++) {
        value(row, i, type.apply(i).dataType());
      }
      text.append(')');
    }

    void array(ArrayData array, DataType elementType) {
      text.append('[');
      for (int i = 0; i < array.numElements(); i++) {
        value(array, i, elementType);
      }
      text.append(']');
    }

    void value(SpecializedGetters holder, int index, DataType type) {
      text.append(index == 0 ? "" : ", ");
      Object value = holder.isNullAt(index) ? null : holder.get(index, type);
      if (value instanceof Double || value instanceof Float) {
        text.append(FLOAT);
        floats.add(((Number) value).doubleValue());
      } else if (value instanceof UTF8String string) {
        string(string.getBytes());
      } else if (value instanceof byte[] bytes) {
        text.append("0x").append(HexFormat.of().formatHex(bytes));
      } else if (value instanceof InternalRow row && type instanceof StructType struct) {
        struct(row, struct);
      } else if (value instanceof ArrayData array && type instanceof ArrayType arrayType) {
        array(array, arrayType.elementType());
      } else if (value instanceof MapData map && type instanceof MapType mapType) {
        array(map.keyArray(), mapType.keyType());
        array(map.valueArray(), mapType.valueType());
      } else {
        text.append(String.valueOf(value).replace(FLOAT, '?'));
      }
    }

    void string(byte[] bytes) {
      text.append('\'');
      for (byte b : bytes) {
        if (b >= ' ' && b < FLOAT && b != '\'' && b != '\\') {
          text.append((char) b);
        } else {
          text.append("\\x").append(HexFormat.of().toHexDigits(b));
        }
      }
      text.append('\'');
    }
  }
}
