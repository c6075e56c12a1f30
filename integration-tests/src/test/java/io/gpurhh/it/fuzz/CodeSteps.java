package io.gpurhh.it.fuzz;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.expr;

import io.gpurhh.spark.internal.compat.SparkRelease;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.UUID;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import org.apache.spark.api.java.function.CoGroupFunction;
import org.apache.spark.api.java.function.FlatMapGroupsFunction;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.KeyValueGroupedDataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;

/**
 * Steps of a {@link Pipeline} that SQL cannot say. Most are Spark's to run, and write into {@code
 * v} what they see of the partitions and the order that our operators give them.
 */
final class CodeSteps {
  /** Makes rows of {@code x} and {@code y}. */
  record Step(String text, BinaryOperator<Dataset<Row>> code) {}

  private static final StructType SCHEMA =
      StructType.fromDDL("id BIGINT, k INT, g STRING, v BIGINT, a ARRAY<INT>");

  private static final Encoder<Row> ROWS = Encoders.row(SCHEMA);

  private CodeSteps() {}

  /** A step on the column {@code key}, which may write below {@code directory}. */
  static Step next(Dice dice, String key, Path directory) {
    Column[] order = {col(key), col("id"), col("k"), col("g"), col("v"), col("a")};
    UnaryOperator<Dataset<Row>> placed =
        x -> x.repartition(3, col(key)).sortWithinPartitions(order);
    return dice.of(
        new Step(
            "number the sorted rows of each partition by " + key,
            (x, y) ->
                placed
                    .apply(x)
                    .mapPartitions((MapPartitionsFunction<Row, Row>) CodeSteps::numbered, ROWS)),
        new Step(
            "give ids to the sorted rows of each partition by " + key,
            (x, y) -> placed.apply(x).withColumn("v", expr("monotonically_increasing_id() % 997"))),
        new Step(
            "sample the sorted rows of each partition by " + key,
            (x, y) -> placed.apply(x).sample(0.7, 5)),
        new Step(
            "number all rows in an RDD, sorted by " + key,
            (x, y) ->
                x.sparkSession()
                    .createDataFrame(
                        x.sort(order)
                            .javaRDD()
                            .zipWithIndex()
                            .map(pair -> with(pair._1(), pair._2())),
                        SCHEMA)),
        new Step(
            "count the rows of each k",
            (x, y) ->
                byK(x)
                    .flatMapGroups(
                        (FlatMapGroupsFunction<Integer, Row, Row>) (k, rows) -> counted(rows, rows),
                        ROWS)),
        new Step(
            "count the rows of y that have each k",
            (x, y) ->
                byK(x)
                    .cogroup(
                        byK(apart(y)),
                        (CoGroupFunction<Integer, Row, Row, Row>)
                            (k, rows, others) -> counted(rows, others),
                        ROWS)),
        new Step("cache", (x, y) -> x.cache()),
        new Step("checkpoint", (x, y) -> x.localCheckpoint()),
        new Step("observe", (x, y) -> x.observe(UUID.randomUUID().toString(), count("v"))),
        new Step("write and read", (x, y) -> throughFiles(x, directory)));
  }

  private static KeyValueGroupedDataset<Integer, Row> byK(Dataset<Row> rows) {
    // Both sides of a cogroup must agree on whether the key may be null.
    return rows.withColumn("k", expr("nullif(k, -1)")).groupBy("k").as(Encoders.INT(), ROWS);
  }

  /** Spark 3.5 cannot analyze a cogroup whose sides read the same table. */
  private static Dataset<Row> apart(Dataset<Row> rows) {
    return SparkRelease.isAtLeast("4.0")
        ? rows
        : rows.sparkSession().createDataFrame(rows.javaRDD(), SCHEMA);
  }

  private static Row with(Row row, long v) {
    return RowFactory.create(row.get(0), row.get(1), row.get(2), v, row.get(4));
  }

  private static Iterator<Row> numbered(Iterator<Row> rows) {
    List<Row> result = new ArrayList<>();
    rows.forEachRemaining(row -> result.add(with(row, result.size())));
    return result.iterator();
  }

  /** The rows, each with the number of both them and the others. */
  private static Iterator<Row> counted(Iterator<Row> rows, Iterator<Row> others) {
    List<Row> all = new ArrayList<>();
    rows.forEachRemaining(all::add);
    int own = all.size();
    others.forEachRemaining(all::add);
    return all.stream().limit(own).map(row -> with(row, all.size())).iterator();
  }

  private static Dataset<Row> throughFiles(Dataset<Row> rows, Path directory) {
    String path = directory.resolve(UUID.randomUUID().toString()).toString();
    rows.withColumn("p", expr("k % 2")).write().partitionBy("p").parquet(path);
    return rows.sparkSession().read().schema(SCHEMA.add("p", "INT")).parquet(path).drop("p");
  }
}
