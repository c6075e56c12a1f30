package io.gpurhh.benchmarks.query;

import static org.junit.jupiter.api.Assertions.assertTrue;

import ai.rapids.cudf.DeviceMemoryBuffer;
import org.apache.spark.SparkContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedSpark.class)
class ExecutorsTest {
  @Test
  @EnabledIfSystemProperty(
      named = "gpurhh.test.backend",
      matches = "gpu",
      disabledReason = "only a GPU has peaks")
  void aPeakIncludesWhatWasHeldBeforeTheRun() {
    SparkContext spark = SharedSpark.session().sparkContext();
    try (DeviceMemoryBuffer held = DeviceMemoryBuffer.allocate(64 << 20)) {
      Executors.takePeaks(spark);
      long peak = Executors.takePeaks(spark).get(0).deviceBytes();
      assertTrue(peak >= held.getLength(), "the peak is " + peak);
    }
  }
}
