package io.gpurhh.spark.internal.spi;

import org.apache.spark.sql.execution.SparkPlan;

/** A scan that can read several of Spark's partitions in one task. */
public interface MergesPartitions {
  /** The same scan with fewer tasks, or with as many if its partitions promise something. */
  SparkPlan mergingPartitions();
}
