package io.gpurhh.spark.internal.scan;

import io.gpurhh.spark.internal.compat.SparkRelease;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.commons.lang3.function.Failable;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.iceberg.BaseScanTaskGroup;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ScanTaskGroup;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.io.FileIO;
import org.apache.spark.sql.connector.read.InputPartition;

/** One of Iceberg's {@code SparkInputPartition}s, whose class is not public. */
record IcebergPartition(InputPartition input) {
  /** Iceberg's libraries for older releases of Spark also name a branch, and have other words. */
  private static final boolean HAS_BRANCH = !SparkRelease.isAtLeast("4.1");

  private Object call(String method) {
    return Failable.call(() -> MethodUtils.invokeMethod(input, true, method));
  }

  private Object field(String name) {
    return field(input, name);
  }

  /** A private field of one of Iceberg's objects. */
  static Object field(Object owner, String name) {
    return Failable.call(() -> FieldUtils.readField(owner, name, true));
  }

  List<FileScanTask> tasks() {
    return ((ScanTaskGroup<?>) call("taskGroup"))
        .tasks().stream().map(task -> task.asFileScanTask()).toList();
  }

  Table table() {
    return (Table) call("table");
  }

  FileIO io() {
    return (FileIO) call("io");
  }

  Schema projection() {
    return (Schema) call(HAS_BRANCH ? "expectedSchema" : "projection");
  }

  boolean isCaseSensitive() {
    return (Boolean) field("caseSensitive");
  }

  /** A partition like it, with just this task and these columns. */
  InputPartition with(FileScanTask task, Schema columns) {
    Constructor<?> constructor = input.getClass().getDeclaredConstructors()[0];
    constructor.setAccessible(true);
    List<Object> arguments = new ArrayList<>();
    Collections.addAll(
        arguments,
        field("groupingKeyType"),
        new BaseScanTaskGroup<>(List.of(task)),
        field("tableBroadcast"),
        field("fileIOBroadcast"));
    if (HAS_BRANCH) {
      arguments.add(field("branch"));
    }
    Collections.addAll(
        arguments,
        SchemaParser.toJson(columns),
        isCaseSensitive(),
        new String[0],
        field("cacheDeleteFilesOnExecutors"));
    return (InputPartition) Failable.call(() -> constructor.newInstance(arguments.toArray()));
  }
}
