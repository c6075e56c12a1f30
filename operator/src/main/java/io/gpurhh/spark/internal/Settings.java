package io.gpurhh.spark.internal;

import java.util.List;
import java.util.Locale;
import org.apache.spark.SparkConf;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.internal.SQLConf;

/** Every setting, declared once. docs/settings.md is generated from the public ones. */
public final class Settings {
  /** Where kernels run. */
  public enum BackendChoice {
    AUTO,
    GPU,
    HOST
  }

  private static final String PREFIX = "spark.gpurhh.";
  private static final long MAX_INITIAL_SLOTS = 1L << 30;
  private static final long MIN_MEMORY_BYTES = 1L << 20;
  private static final long MAX_BATCH_BYTES = 1L << 30;

  public static final Setting<Boolean> ENABLED =
      new Setting<>(
          PREFIX + "enabled",
          "true or false",
          Settings::parseBoolean,
          "true",
          true,
          "Whether queries use the plugin's operators.");

  public static final Setting<BackendChoice> BACKEND =
      new Setting<>(
          PREFIX + "backend",
          "auto, gpu or host",
          text -> BackendChoice.valueOf(text.toUpperCase(Locale.ROOT)),
          "auto",
          false,
          "Where kernels run. `auto` uses the GPU if there is one, and otherwise warns and leaves"
              + " queries to Spark. `gpu` fails at start-up without one. `host` runs the same"
              + " kernels on the CPU, for trying a job out.");

  public static final Setting<Long> INITIAL_SLOTS =
      new Setting<>(
          PREFIX + "table.initialSlots",
          "a whole number from 1 to " + MAX_INITIAL_SLOTS,
          text -> within(Long.parseLong(text), 1, MAX_INITIAL_SLOTS),
          "estimated",
          true,
          "The size that hash tables start at. When it is set, a table grows only by doubling"
              + " after it has filled.");

  public static final Setting<Long> MEMORY_LIMIT =
      new Setting<>(
          PREFIX + "memory.limit",
          "a size of at least 1m, such as 64m or 8g",
          text -> within(JavaUtils.byteStringAsBytes(text), MIN_MEMORY_BYTES, Long.MAX_VALUE),
          "80% of the GPU's free memory; on the host back end, a quarter of the machine's",
          false,
          "The most device memory that one executor allocates.");

  /** For tests, which need many batches from little data. */
  public static final Setting<Long> BATCH_BYTES =
      new Setting<>(
          PREFIX + "internal.batchBytes",
          "a size from 1 to 1g",
          text -> within(JavaUtils.byteStringAsBytes(text), 1, MAX_BATCH_BYTES),
          "a part of the task's memory",
          true,
          "The size that operators aim at for a batch.");

  /** For tests, which need spills to reach the disk. */
  public static final Setting<Long> SPILL_MEMORY =
      new Setting<>(
          PREFIX + "internal.spillMemory",
          "a size",
          JavaUtils::byteStringAsBytes,
          "a quarter of the memory that Spark manages",
          true,
          "The most heap that an executor's spills take.");

  /** For tests, which need shuffles to reach their files. */
  public static final Setting<Long> KEPT_SHUFFLES =
      new Setting<>(
          PREFIX + "internal.keptShuffles",
          "a size",
          JavaUtils::byteStringAsBytes,
          "a third of the device memory",
          false,
          "The most shuffled bytes that an executor keeps on the device.");

  /** For tests, which need our operators over little data from any source. */
  public static final Setting<Boolean> WEIGH_COPIES =
      new Setting<>(
          PREFIX + "internal.weighCopies",
          "true or false",
          Settings::parseBoolean,
          "true",
          true,
          "Whether work stays with Spark where copying its rows would cost more than it saves.");

  /** For tests, which need cuDF and parquet-mr to meet every kind of page. */
  public static final Setting<Boolean> PAGE_DECODER =
      new Setting<>(
          PREFIX + "internal.pageDecoder",
          "true or false",
          Settings::parseBoolean,
          "true",
          true,
          "Whether our own kernels decode the Parquet pages that suit them.");

  public static final List<Setting<?>> PUBLIC =
      List.of(ENABLED, BACKEND, INITIAL_SLOTS, MEMORY_LIMIT);

  private Settings() {}

  /** Fails, naming the setting, if one has a bad value. */
  public static void validate(SparkConf conf) {
    PUBLIC.forEach(setting -> setting.in(conf));
  }

  /** Fails, naming the setting, if one that a query reads has a bad value. */
  public static void validate(SQLConf conf) {
    PUBLIC.stream().filter(Setting::perQuery).forEach(setting -> setting.in(conf));
  }

  public static BackendChoice backend(SparkConf conf) {
    return BACKEND.in(conf).orElse(BackendChoice.AUTO);
  }

  private static boolean parseBoolean(String text) {
    return switch (text.toLowerCase(Locale.ROOT)) {
      case "true" -> true;
      case "false" -> false;
      default -> throw new IllegalArgumentException();
    };
  }

  private static long within(long value, long least, long most) {
    if (value < least || value > most) {
      throw new IllegalArgumentException();
    }
    return value;
  }
}
