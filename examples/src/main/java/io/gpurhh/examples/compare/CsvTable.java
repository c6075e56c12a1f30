package io.gpurhh.examples.compare;

import static org.apache.spark.sql.functions.coalesce;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.count_if;
import static org.apache.spark.sql.functions.min;
import static org.apache.spark.sql.functions.min_by;
import static org.apache.spark.sql.functions.struct;
import static org.apache.spark.sql.functions.when;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructField;

/**
 * Reads CSV with Spark's reader and guesses nothing. Where that reader would quietly misread a
 * file, this stops and names the option to give; giving it, with any value, ends the check. What
 * only may be a misreading gets a warning.
 */
record CsvTable(UserTable source, Consumer<String> warnings) {
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "header", "true",
          "inferSchema", "true",
          "multiLine", "true",
          "escape", "\"",
          "mode", "FAILFAST");

  /** What Java's decoders put for bytes that are not in the encoding. */
  private static final String UNDECODABLE = "\uFFFD";

  private static final String PLAIN_NUMBER = "^-?[0-9]*\\.?[0-9]+$";
  private static final String BEGINS_AS_A_NUMBER = "^[-+\\s\\p{Sc}]*\\p{Nd}";

  Dataset<Row> read(SparkSession spark, String pattern) {
    Dataset<Row> cells = reader(spark).option("inferSchema", false).csv(pattern);
    checkHeader(List.of(cells.columns()));
    Dataset<Row> table = source.withSchema(reader(spark)).csv(pattern);
    Row facts = scan(cells);
    if (table.columns().length != cells.columns().length) {
      throw new IllegalArgumentException(
          "%s has %d columns, but its --schema has %d"
              .formatted(source.path(), cells.columns().length, table.columns().length));
    }
    for (int i = 0; i < table.columns().length; i++) {
      checkType(table.schema().apply(i), facts.getStruct(i));
      warnOfPadding(table.schema().apply(i), facts.getStruct(i));
    }
    return table;
  }

  private DataFrameReader reader(SparkSession spark) {
    return spark.read().options(DEFAULTS).options(source.options());
  }

  private void checkHeader(List<String> columns) {
    if (columns.isEmpty()) {
      throw new IllegalArgumentException(source.path() + " is empty");
    }
    String header = String.join(",", columns);
    if (!given("encoding", "charset") && header.contains("\0")) {
      throw problem("it is not UTF-8 text. If it is UTF-16, read it", "encoding=UTF-16");
    }
    checkDecoded(header);
    if (header.startsWith("sep=")) {
      throw problem("the first line is Excel's, not a header. Delete it, and read", "sep=...");
    }
    for (String separator : List.of(";", "\t", "|")) {
      if (!given("sep", "delimiter") && columns.size() == 1 && header.contains(separator)) {
        String typed = separator.replace("\t", "\\t");
        throw problem("the header '" + header + "' has no comma. Split it", "sep=" + typed);
      }
    }
    // Spark calls a column with no name _c0, _c1 and so on. Titles leave most cells empty.
    long unnamed = columns.stream().skip(1).filter(column -> column.matches("_c\\d+")).count();
    if (!given("header") && unnamed > 0 && 2 * unnamed >= columns.size()) {
      throw problem(
          "most columns have no name in the first line, '%s'. Delete any lines above the header;"
                  .formatted(header.replaceAll("_c\\d+", ""))
              + " or keep it",
          "header=true");
    }
    for (String column : columns) {
      if (!given("ignoreLeadingWhiteSpace") && column.startsWith(" ")) {
        throw problem("'" + column + "' begins with a space. Trim", "ignoreLeadingWhiteSpace=true");
      }
      if (!given("ignoreTrailingWhiteSpace") && column.endsWith(" ")) {
        throw problem("'" + column + "' ends with a space. Trim", "ignoreTrailingWhiteSpace=true");
      }
    }
  }

  /** Reads every cell once, as text, and gives a struct of facts for each column. */
  private Row scan(Dataset<Row> cells) {
    Column[] columns =
        Arrays.stream(cells.columns())
            .map(UserTable::quoted)
            .map(c -> col(c))
            .toArray(Column[]::new);
    List<Column> facts = new ArrayList<>();
    for (Column cell : columns) {
      facts.add(
          struct(
              count(cell).as("filled"),
              count_if(cell.rlike(BEGINS_AS_A_NUMBER)).as("numeric"),
              min_by(cell, when(cell.isNotNull(), cell.rlike(PLAIN_NUMBER))).as("notANumber"),
              min(when(cell.contains(","), cell)).as("withComma"),
              min(when(cell.startsWith(" "), cell)).as("Leading"),
              min(when(cell.endsWith(" "), cell)).as("Trailing"),
              min(when(cell.contains(UNDECODABLE), cell)).as("undecodable")));
    }
    Row found;
    try {
      facts.add(count_if(coalesce(columns).isNull()));
      found = cells.select(facts.toArray(Column[]::new)).first();
    } catch (Exception e) {
      rethrowMalformed(e, cells.columns());
      throw e;
    }
    for (int i = 0; i < columns.length; i++) {
      checkDecoded(String.valueOf(found.getStruct(i).<Object>getAs("undecodable")));
    }
    if (found.getLong(columns.length) > 0) {
      warnings.accept(
          "%s has %d row(s) of empty cells, which are read as rows of NULL"
              .formatted(source.path(), found.getLong(columns.length)));
    }
    return found;
  }

  private void rethrowMalformed(Exception failure, String[] header) {
    for (Throwable cause : ExceptionUtils.getThrowableList(failure)) {
      if (cause instanceof SparkThrowable error
          && "MALFORMED_CSV_RECORD".equals(error.getCondition())) {
        String row = String.valueOf(error.getMessageParameters().get("badRecord")).strip();
        if (row.isEmpty()) {
          throw problem("a line holds only spaces. Skip it", "ignoreLeadingWhiteSpace=true");
        }
        if (row.lines().count() > 1 && !row.contains("\"")) {
          throw problem("its lines end in more than one way. Read it", "multiLine=false");
        }
        throw problem(
            "the row '%s' does not have the %d field(s) of the header '%s'."
                    .formatted(row, header.length, String.join(",", header))
                + " Delete any lines above the header; or skip such rows",
            "mode=DROPMALFORMED");
      }
    }
  }

  private void checkType(StructField column, Row facts) {
    String withComma = facts.getAs("withComma");
    // Spark 4.1 reads a decimal by dropping every comma, so that 2,50 would become 250.
    if (column.dataType() instanceof DecimalType && withComma != null && !given("locale")) {
      throw problem(
          "'%s' in column %s is ambiguous. A decimal comma needs locale=de-DE."
                  .formatted(withComma, column.name())
              + " Read commas between thousands",
          "locale=en-US");
    }
    long numeric = facts.<Long>getAs("numeric");
    if (source.schema().isEmpty()
        && column.dataType().equals(DataTypes.StringType)
        && 2 * numeric > facts.<Long>getAs("filled")) {
      warnings.accept(
          ("%s: column %s is read and sorted as text, because of cells such as '%s'. For numbers"
                  + " or dates, see --schema and the options nullValue, dateFormat and locale.")
              .formatted(source.path(), column.name(), facts.getAs("notANumber")));
    }
  }

  private void warnOfPadding(StructField column, Row facts) {
    for (String side : List.of("Leading", "Trailing")) {
      String cell = facts.getAs(side);
      String option = "ignore" + side + "WhiteSpace";
      if (cell != null && column.dataType().equals(DataTypes.StringType) && !given(option)) {
        String advice = "'%s' in column %s keeps its spaces. Trim".formatted(cell, column.name());
        warnings.accept(advise(advice, option + "=true"));
      }
    }
  }

  private void checkDecoded(String text) {
    if (!given("encoding", "charset") && text.contains(UNDECODABLE)) {
      throw problem("'" + text + "' is not UTF-8. Name the encoding", "encoding=ISO-8859-1");
    }
  }

  private boolean given(String... keys) {
    return source.options().keySet().stream()
        .anyMatch(option -> Arrays.stream(keys).anyMatch(option::equalsIgnoreCase));
  }

  private IllegalArgumentException problem(String advice, String option) {
    return new IllegalArgumentException(advise(advice, option));
  }

  private String advise(String advice, String option) {
    return "%s: %s with --option '%s=%s'".formatted(source.path(), advice, source.name(), option);
  }
}
