package io.gpurhh.spark.internal.runtime;

import io.gpurhh.internal.device.Backend;
import io.gpurhh.internal.device.DeviceException;
import io.gpurhh.internal.device.DeviceLostException;
import io.gpurhh.internal.device.Resource;
import io.gpurhh.internal.device.Scope;
import io.gpurhh.internal.memory.Admission;
import io.gpurhh.internal.memory.Budget;
import io.gpurhh.spark.internal.Settings;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.apache.spark.TaskContext;
import org.apache.spark.util.TaskFailureListener;
import org.apache.spark.util.ThreadUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This executor's back end, and the budget of each running task. */
public final class ExecutorRuntime {
  /** Tasks usually end within this, and the next context then starts with all the memory. */
  private static final Duration STOP_WAIT = Duration.ofSeconds(2);

  private static final long REPEAT_MILLIS = 250;
  private static final Logger LOG = LoggerFactory.getLogger(ExecutorRuntime.class);

  private static volatile @Nullable ExecutorRuntime running;
  private static volatile String whyNotRunning = "spark-gpurhh is not running in this executor";

  private final Backend backend;
  private final Admission admission;
  private final Map<Long, Budget> budgetsByTask = new ConcurrentHashMap<>();
  private final Map<Class<?>, Object> sharedByType = new ConcurrentHashMap<>();
  private final Scope atShutdown = new Scope();
  private volatile @Nullable Throwable loss;
  private boolean stopped;

  private ExecutorRuntime(Backend backend, Admission admission) {
    this.backend = backend;
    this.admission = admission;
  }

  static ExecutorRuntime start(Backend backend, Admission admission) {
    ExecutorRuntime runtime = new ExecutorRuntime(backend, admission);
    running = runtime;
    return runtime;
  }

  /** Has every task that needs the runtime fail with this message. */
  static void refuse(String message) {
    whyNotRunning = message;
  }

  /** Fails the running tasks at their next allocation. The last to end frees what they shared. */
  synchronized void stop() {
    if (equals(running)) {
      running = null;
    }
    stopped = true;
    admission.close();
    long deadline = System.nanoTime() + STOP_WAIT.toNanos();
    try {
      while (!budgetsByTask.isEmpty() && System.nanoTime() < deadline) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    freeIfUnused();
  }

  /** A lost GPU is left alone: calls to it can only fail or stall. */
  private synchronized void freeIfUnused() {
    if (stopped && budgetsByTask.isEmpty()) {
      notifyAll();
      if (loss == null) {
        try (atShutdown) {
          admission.idleBlocks().clear();
        }
      }
    }
  }

  /** The error that made the GPU unusable, if a task has met one. */
  @Nullable Throwable loss() {
    return loss;
  }

  /** The runtime that the plugin started in this JVM. */
  public static ExecutorRuntime get() {
    ExecutorRuntime runtime = running;
    if (runtime == null) {
      throw new IllegalStateException(whyNotRunning);
    }
    return runtime;
  }

  public Backend backend() {
    return backend;
  }

  /** What divides the device's memory. */
  public Admission admission() {
    return admission;
  }

  /** The most device memory that this executor allocates. */
  public long limitBytes() {
    return admission.limitBytes();
  }

  /** Takes memory that belongs to no one task out of every task's budget. */
  public void setAside(LongSupplier bytes) {
    admission.setAside(bytes);
  }

  /** Has {@code resource} closed when the executor stops, before anything registered earlier. */
  public synchronized void closeAtShutdown(Resource resource) {
    atShutdown.own(resource);
  }

  /** The one object of a type that this executor's tasks share, which the first of them starts. */
  public <T> T shared(Class<T> type, Function<ExecutorRuntime, T> start) {
    return type.cast(sharedByType.computeIfAbsent(type, unused -> start.apply(this)));
  }

  /** Runs {@code work} four times a second, on a thread of that name, until the executor stops. */
  @SuppressWarnings("FutureReturnValueIgnored")
  public void repeat(String name, Runnable work) {
    ScheduledExecutorService timer = ThreadUtils.newDaemonSingleThreadScheduledExecutor(name);
    closeAtShutdown(timer::shutdown);
    timer.scheduleWithFixedDelay(
        () -> {
          try {
            work.run();
          } catch (RuntimeException e) {
            // The timer would never run again. A lost GPU is for tasks to report.
            LOG.debug("{} failed", name, e);
          }
        },
        REPEAT_MILLIS,
        REPEAT_MILLIS,
        TimeUnit.MILLISECONDS);
  }

  /** The task's budget. It closes after whatever the task registers for completion from now on. */
  public Budget budgetOf(TaskContext task) {
    Budget known = budgetsByTask.get(task.taskAttemptId());
    if (known != null) {
      return known;
    }
    Budget budget = open(task);
    task.addTaskFailureListener((TaskFailureListener) (failed, error) -> notice(error));
    TaskGate.of(task).closeAtEnd(() -> close(task, budget));
    return budget;
  }

  private synchronized Budget open(TaskContext task) {
    Throwable cause = loss;
    if (cause != null) {
      throw new DeviceLostException(
          "The GPU is unusable until this process restarts, after: "
              + cause.getMessage()
              + ". Restart it, or set "
              + Settings.ENABLED.key()
              + "=false.",
          cause);
    } else if (stopped) {
      throw new DeviceException("The executor is stopping");
    }
    Budget budget = new Budget(backend, admission, task::killTaskIfInterrupted);
    budgetsByTask.put(task.taskAttemptId(), budget);
    return budget;
  }

  /** Closing waits for the GPU, so it meets a fatal error even if the task has swallowed it. */
  private void close(TaskContext task, Budget budget) {
    try {
      budget.close();
    } catch (RuntimeException e) {
      notice(e);
      throw e;
    } finally {
      budgetsByTask.remove(task.taskAttemptId());
      freeIfUnused();
    }
  }

  private synchronized void notice(Throwable error) {
    if (loss == null) {
      loss = DeviceLostException.within(error);
    }
  }
}
