package io.gpurhh.spark.internal.runtime;

import com.sun.management.OperatingSystemMXBean;
import io.gpurhh.internal.device.Backend;
import io.gpurhh.internal.device.Backends;
import io.gpurhh.internal.device.DeviceException;
import io.gpurhh.internal.device.GpuPool;
import io.gpurhh.internal.device.Resource;
import io.gpurhh.internal.memory.Admission;
import io.gpurhh.spark.internal.Settings;
import io.gpurhh.spark.internal.Settings.BackendChoice;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkContext$;
import org.apache.spark.TaskFailedReason;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.resource.ResourceInformation;
import org.apache.spark.util.SparkExitCode;
import org.apache.spark.util.SparkUncaughtExceptionHandler;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts the executor's back end. Under {@code auto} an executor with no GPU starts the host one,
 * so that it can still run a plan that was made for its peers' GPUs. It sends the driver its
 * trouble, or the empty string.
 */
public final class ExecutorSide implements ExecutorPlugin {
  private static final Logger LOG = LoggerFactory.getLogger(ExecutorSide.class);
  private static final double HOST_MEMORY_FRACTION = 0.25;

  /** Shutdown hooks get this long before an executor with a lost GPU is halted. */
  private static final long EXIT_SECONDS = 20;

  /** The same for every process on a machine, which java.io.tmpdir is not. */
  private static final Path MEETING_PLACE = Path.of("/dev/shm");

  private @Nullable ExecutorRuntime runtime;
  private @Nullable CardSharing sharing;
  private boolean isInDriver;

  @Override
  public void init(PluginContext context, Map<String, String> extraConf) {
    isInDriver = context.executorID().equals(SparkContext$.MODULE$.DRIVER_IDENTIFIER());
    BackendChoice choice = Settings.backend(context.conf());
    Optional<Long> limit = Settings.MEMORY_LIMIT.in(context.conf());
    String trouble = "";
    try {
      if (choice == BackendChoice.HOST) {
        startHost(limit);
      } else {
        startGpu(assignedGpu(context), limit);
      }
    } catch (DeviceException e) {
      trouble = describe(context, choice, e);
      LOG.debug(trouble, e);
      if (choice == BackendChoice.AUTO) {
        standBy(limit, trouble);
      } else {
        // Were it to throw, Spark would start another executor, and the cause would stay in this
        // one's log. In the driver it would leave a heartbeat behind, which later ends the JVM.
        ExecutorRuntime.refuse(trouble);
      }
    }
    try {
      context.send(trouble);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String describe(PluginContext context, BackendChoice choice, DeviceException cause) {
    // On an executor of Spark 4.1, PluginContext.hostname throws.
    String where =
        isInDriver
            ? ""
            : " (executor " + context.executorID() + " on " + Utils.localHostName() + ")";
    String lead =
        switch (choice) {
          case AUTO -> "no usable GPU: ";
          case GPU -> Settings.BACKEND.key() + " is gpu, but there is no usable GPU: ";
          case HOST -> Settings.BACKEND.key() + " is host, but ";
        };
    return lead + cause.getMessage() + where;
  }

  private void startGpu(int ordinal, Optional<Long> limit) {
    Backend gpu = Backends.gpu(ordinal);
    // An earlier context in this process may have lost it.
    gpu.synchronize();
    LOG.info("spark-gpurhh runs on {}", gpu.properties().describe());
    Path file = MEETING_PLACE.resolve("spark-gpurhh-" + GpuPool.cardName(ordinal));
    CardSharing card = new CardSharing(file, GpuPool.freeBytes());
    sharing = card;
    long limitBytes = limit.orElse(card.wholeBytes());
    Resource pool = GpuPool.install(limitBytes);
    Admission admission = new Admission(limitBytes);
    runtime = ExecutorRuntime.start(gpu, admission);
    runtime.closeAtShutdown(pool);
    if (limit.isEmpty()) {
      card.follow(
          bytes -> {
            admission.resize(bytes);
            admission.idleBlocks().clear();
            GpuPool.keepAtMost(gpu, bytes);
          });
    }
  }

  /** Where not even the host back end loads, queries that stay with Spark must still run. */
  private void standBy(Optional<Long> limit, String trouble) {
    try {
      startHost(limit);
    } catch (DeviceException e) {
      ExecutorRuntime.refuse(trouble);
    }
  }

  private void startHost(Optional<Long> limit) {
    long machineBytes =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    long limitBytes = limit.orElse((long) (HOST_MEMORY_FRACTION * machineBytes));
    runtime = ExecutorRuntime.start(Backends.host(limitBytes), new Admission(limitBytes));
  }

  /** CUDA's number for the first GPU that Spark gave this executor, or else the first of all. */
  private static int assignedGpu(PluginContext context) {
    ResourceInformation gpus = context.resources().get("gpu");
    if (gpus == null || gpus.addresses().length == 0) {
      return 0;
    }
    if (gpus.addresses().length > 1) {
      LOG.warn("spark-gpurhh uses only the first GPU of {}; give each executor one", gpus);
    }
    try {
      return Integer.parseInt(gpus.addresses()[0]);
    } catch (NumberFormatException e) {
      throw new DeviceException(
          "the GPU address '" + gpus.addresses()[0] + "' is not a CUDA device number");
    }
  }

  @Override
  public void onTaskStart() {
    TaskGate.noteTaskThread();
  }

  /** Exits once the GPU is lost, so that Spark starts another executor; never the user's JVM. */
  @Override
  public void onTaskFailed(TaskFailedReason reason) {
    Throwable loss = runtime == null ? null : runtime.loss();
    if (loss != null && !isInDriver) {
      CompletableFuture.delayedExecutor(EXIT_SECONDS, TimeUnit.SECONDS)
          .execute(() -> Runtime.getRuntime().halt(SparkExitCode.UNCAUGHT_EXCEPTION()));
      new SparkUncaughtExceptionHandler(true).uncaughtException(Thread.currentThread(), loss);
    }
  }

  @Override
  public void shutdown() {
    if (sharing != null) {
      sharing.close();
    }
    if (runtime != null) {
      runtime.stop();
    }
  }
}
