package io.gpurhh.benchmarks.query;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.util.QuotingUtils;
import org.apache.spark.sql.classic.DataFrameReader;
import org.apache.spark.sql.classic.Dataset;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.types.StructType;

/** How a table is stored. The libraries of Delta Lake and Iceberg are the user's to supply. */
enum TableFormat {
  PARQUET(""),
  DELTA("io.delta.sql.DeltaSparkSessionExtension"),
  ICEBERG("org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions");

  /** Iceberg reads paths through this catalog, and unless told otherwise wants Hive for it. */
  private static final String ICEBERG_CATALOG = "default_iceberg";

  private static final int MILLION = 1_000_000;

  /** Its entry in {@code spark.sql.extensions}. */
  final String extension;

  TableFormat(String extension) {
    this.extension = extension;
  }

  static TableFormat named(String label) {
    return Arrays.stream(values())
        .filter(format -> format.label().equals(label))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "--format must be parquet, delta or iceberg, not " + label));
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether its library is among {@code jars}, or was given to Java or to spark-submit. */
  boolean isAvailable(List<Path> jars) throws IOException {
    String file = extension.replace('.', '/') + ".class";
    for (Path jar : jars) {
      try (ZipFile zip = new ZipFile(jar.toFile())) {
        if (zip.getEntry(file) != null) {
          return true;
        }
      } catch (ZipException e) {
        throw new IllegalArgumentException("--format-jar names no jar: " + jar, e);
      }
    }
    return this == PARQUET
        || Thread.currentThread().getContextClassLoader().getResource(file) != null;
  }

  /** The end of a sentence that tells the user what to add. */
  String needs() {
    return "needs --format-jar for "
        + (this == DELTA ? "each of delta-spark and delta-storage" : "iceberg-spark-runtime");
  }

  /** What a session needs beyond the extension. Tables are created under {@code data}. */
  Map<String, String> settings(Location data) {
    String iceberg = "spark.sql.catalog." + ICEBERG_CATALOG;
    return switch (this) {
      case PARQUET -> Map.of();
      case DELTA ->
          Map.of(
              "spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog");
      case ICEBERG ->
          Map.of(
              iceberg,
              "org.apache.iceberg.spark.SparkCatalog",
              iceberg + ".type",
              "hadoop",
              iceberg + ".warehouse",
              data.toString());
    };
  }

  Dataset<Row> read(DataFrameReader reader, Location table) {
    return reader.format(label()).load(this == PARQUET ? table.asPattern() : table.toString());
  }

  /** Iceberg's tables are mostly found through a catalog, which keeps their metadata a while. */
  Dataset<Row> readGenerated(DataFrameReader reader, Location table) {
    return this == ICEBERG ? reader.table(identifier(table)) : read(reader, table);
  }

  /**
   * Writes one file for each partition. {@code table} must be absent, and in the settings' folder.
   */
  void write(Dataset<Row> rows, Location table) throws AnalysisException {
    if (this == ICEBERG) {
      rows.writeTo(identifier(table))
          .using(label())
          .tableProperty("format-version", "3")
          .tableProperty("write.delete.mode", "merge-on-read")
          // Its own default is zstd, and a comparison with plain Parquet would be one of codecs.
          .tableProperty(
              "write.parquet.compression-codec",
              rows.sparkSession()
                  .conf()
                  .get("spark.sql.parquet.compression.codec")
                  .replace("none", "uncompressed"))
          .create();
    } else if (this == DELTA) {
      rows.write()
          .format(label())
          .option("delta.enableDeletionVectors", true)
          .save(table.toString());
    } else {
      rows.write().parquet(table.toString());
    }
  }

  /** Deletes by deletion vectors. A row's values decide, so both formats lose the same rows. */
  void delete(SparkSession spark, Location table, StructType schema, double percent) {
    spark.sql("DELETE FROM " + identifier(table) + " WHERE " + deleted(schema, percent));
  }

  /** The condition that holds for about {@code percent} of the rows. */
  static String deleted(StructType schema, double percent) {
    String columns =
        Arrays.stream(schema.fieldNames())
            .map(TableFormat::quoted)
            .collect(Collectors.joining(", "));
    return "pmod(xxhash64("
        + columns
        + "), "
        + MILLION
        + ") < "
        + Math.round(percent / 100 * MILLION);
  }

  private String identifier(Location table) {
    return this == ICEBERG
        ? ICEBERG_CATALOG + "." + quoted(table.name())
        : label() + "." + quoted(table.toString());
  }

  private static String quoted(String name) {
    return QuotingUtils.quoteIdentifier(name);
  }
}
