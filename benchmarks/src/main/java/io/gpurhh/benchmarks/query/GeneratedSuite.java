package io.gpurhh.benchmarks.query;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.classic.DataFrameReader;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.types.StructType;

/** A suite that makes its own tables, at a chosen size. */
interface GeneratedSuite extends Suite {
  /** Makes the rows of one file. They depend on its number alone, and may reuse one object. */
  interface Rows extends Serializable {
    Iterator<InternalRow> ofFile(int file);
  }

  /** A table to generate. */
  record Table(String name, StructType schema, int files, Rows rows) {}

  List<Table> tables();

  /** 32, and more above 1e9 rows. */
  static int defaultFiles(long rows) {
    return (int) Math.max(32, Math.ceil((double) rows / (1e9 / 32)));
  }

  /** The numbers of one file's rows. */
  static LongStream rowsOf(int file, int files, long rows) {
    return LongStream.range(firstRow(file, files, rows), firstRow(file + 1, files, rows));
  }

  /** Is rows * file / files, without overflow. */
  private static long firstRow(int file, int files, long rows) {
    return rows / files * file + rows % files * file / files;
  }

  /** The text of a resource, by a name that is absolute or within this package. */
  static String resource(String name) {
    try (InputStream in = GeneratedSuite.class.getResourceAsStream(name)) {
      Objects.requireNonNull(in, name + " is not on the class path");
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The tables that any of {@code queries} reads. */
  default List<Table> tablesOf(List<Query> queries) {
    return tables().stream()
        .filter(table -> queries.stream().anyMatch(query -> query.tables().contains(table.name())))
        .toList();
  }

  @Override
  default Map<String, Dataset<Row>> open(
      SparkSession spark, List<Query> queries, Location data, TableFormat format) {
    Map<String, Dataset<Row>> opened = new LinkedHashMap<>();
    for (Table table : tablesOf(queries)) {
      DataFrameReader reader = spark.read();
      if (format == TableFormat.PARQUET) {
        reader = reader.schema(table.schema());
      }
      opened.put(table.name(), format.readGenerated(reader, data.child(table.name())));
    }
    return opened;
  }
}
