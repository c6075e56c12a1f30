package io.gpurhh.spark.internal.plan;

import io.gpurhh.spark.internal.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import org.apache.spark.SparkContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.scheduler.LiveListenerBus;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A driver plugin that also listens to what the job runs, where someone will want to know. */
public final class WatchingDriver implements DriverPlugin {
  private static final Logger LOG = LoggerFactory.getLogger(WatchingDriver.class);

  /** A queue of our own, so that planning delays none of Spark's listeners, nor the user's. */
  static final String QUEUE = "gpurhh";

  private static final Duration INTERIM_PERIOD = Duration.ofSeconds(30);
  private static final Duration DRAIN_TIMEOUT = Duration.ofSeconds(30);

  private final DriverPlugin driver;
  private final List<Runnable> atShutdown = new CopyOnWriteArrayList<>();

  private volatile @Nullable LiveListenerBus bus;

  public WatchingDriver(DriverPlugin driver) {
    this.driver = driver;
  }

  @Override
  public Map<String, String> init(SparkContext context, PluginContext pluginContext) {
    Map<String, String> forExecutors = driver.init(context, pluginContext);
    DeltaExtensions.install(context.conf());
    bus = context.listenerBus();
    if (context.isEventLogEnabled()) {
      VerdictLog verdicts = new VerdictLog(context, INTERIM_PERIOD);
      context.listenerBus().addToQueue(verdicts, QUEUE);
      atShutdown.add(verdicts::writeLateVerdicts);
    }
    if (Settings.backend(context.conf()) == Settings.BackendChoice.GPU) {
      IdleGpuWarning warning = new IdleGpuWarning();
      context.listenerBus().addToQueue(warning, QUEUE);
      atShutdown.add(warning::warnIfIdle);
    }
    return forExecutors;
  }

  @Override
  public void registerMetrics(String applicationId, PluginContext pluginContext) {
    driver.registerMetrics(applicationId, pluginContext);
  }

  @Override
  public @Nullable Object receive(Object message) throws Exception {
    return driver.receive(message);
  }

  @Override
  public void shutdown() {
    driver.shutdown();
    if (bus != null && !atShutdown.isEmpty()) {
      drain(bus);
      atShutdown.forEach(Runnable::run);
    }
  }

  /** Spark is about to wait for the same events, but will by then refuse any that they lead to. */
  private static void drain(LiveListenerBus bus) {
    try {
      bus.waitUntilEmpty(DRAIN_TIMEOUT.toMillis());
    } catch (TimeoutException e) {
      LOG.warn("Listeners are far behind, so the event log may lack the last verdicts");
    }
  }
}
