package io.gpurhh.spark.internal.runtime;

import io.gpurhh.internal.device.Backend;
import io.gpurhh.internal.device.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.util.TaskCompletionListener;
import org.jspecify.annotations.Nullable;

/**
 * Lets the threads of one task take turns with its device. Under {@code TRANSFORM}, {@code pipe}
 * and R, a task has a <i>feeder</i>: a second thread that reads the rows for the script. It has a
 * stream of its own, and Spark does not wait for it when the task ends.
 *
 * <p>A turn starts with waiting for the work of the turn before, so operators see one thread and
 * one stream. A turn ends only where rows go to Spark or come from it, since only there can a
 * thread wait for another. Once the task has ended, nothing is freed until the feeders have left.
 */
public final class TaskGate {
  private static final long POLL_MILLIS = 100;
  private static final ThreadLocal<Boolean> RUNS_TASKS = ThreadLocal.withInitial(() -> false);
  private static final Map<TaskContext, TaskGate> BY_TASK = new ConcurrentHashMap<>();

  /** A turn that has ended, and the fence after its work. */
  private record Turn(Thread thread, Resource fence) {}

  private final TaskContext task;
  private final Backend backend;

  /** The threads within {@link #pass}, once for each nested call. */
  private final List<Thread> inside = new ArrayList<>();

  private @Nullable Thread holder;
  private @Nullable Turn last;

  public TaskGate(TaskContext task, Backend backend) {
    this.task = task;
    this.backend = backend;
  }

  /** The gate of a task of this executor. */
  public static TaskGate of(TaskContext task) {
    TaskGate known = BY_TASK.get(task);
    if (known != null) {
      return known;
    }
    TaskGate fresh = new TaskGate(task, ExecutorRuntime.get().backend());
    known = BY_TASK.putIfAbsent(task, fresh);
    if (known != null) {
      return known;
    }
    fresh.closeAtEnd(() -> BY_TASK.remove(task));
    return fresh;
  }

  static void noteTaskThread() {
    RUNS_TASKS.set(true);
  }

  /** Whether the task may end, and free its memory, at any point of this thread's work. */
  public static boolean isFeeder() {
    return !RUNS_TASKS.get();
  }

  /**
   * Stops a feeder whose task has ended. A quiet end of its rows would not do: one that fills a
   * cache would store a part of the partition as the whole.
   */
  public static void requireRunning(TaskContext task) {
    if (task.isCompleted()) {
      throw new TaskKilledException("its rows were still being read after it had ended");
    }
  }

  /** Throws if this thread is a task's, and that task was killed. */
  public static void stopIfKilled() {
    TaskContext task = TaskContext.get();
    if (task != null) {
      task.killTaskIfInterrupted();
    }
  }

  /** Takes a turn for {@code work}, which gives rows to Spark. Any thread may call it, any time. */
  public <T extends @Nullable Object> T pass(Supplier<T> work) {
    enter();
    try (Resource unused = this::leave) {
      takeTurn();
      return work.get();
    }
  }

  /** Lets others take turns during {@code work}, which waits for Spark and launches nothing. */
  public <T> T standAside(Supplier<T> work) {
    try (Resource unused = this::takeTurn) {
      endTurn();
      return work.get();
    }
  }

  /**
   * Starts this thread's turn, unless it has. Even one that fails has it, to free what it holds.
   */
  public synchronized void takeTurn() {
    Thread me = Thread.currentThread();
    await(() -> holder == null || holder.equals(me), () -> {});
    holder = me;
    if (last != null && !last.thread().equals(me)) {
      awaitLastTurn();
    }
    requireRunning(task);
  }

  /** Has {@code resource} closed when the task has ended and its feeders have left. */
  public void closeAtEnd(Resource resource) {
    task.addTaskCompletionListener(
        (TaskCompletionListener)
            finished -> {
              try (resource) {
                drain();
              }
            });
  }

  /** Spark marks a task as completed before it calls any listener, so before {@link #drain}. */
  private synchronized void enter() {
    requireRunning(task);
    inside.add(Thread.currentThread());
  }

  private synchronized void leave() {
    inside.remove(Thread.currentThread());
    notifyAll();
    endTurn();
  }

  /** The fence that this replaces is a whole turn old, so closing it seldom waits. */
  private synchronized void endTurn() {
    if (Thread.currentThread().equals(holder)) {
      holder = null;
      notifyAll();
      awaitLastTurn();
      last = new Turn(Thread.currentThread(), backend.fence());
    }
  }

  private void awaitLastTurn() {
    Turn turn = last;
    last = null;
    if (turn != null) {
      turn.fence().close();
    }
  }

  private synchronized void drain() {
    try (Resource unused = this::awaitFeeders) {
      if (!othersInside().isEmpty()) {
        endTurn();
      }
    }
    awaitLastTurn();
  }

  private void awaitFeeders() {
    await(() -> othersInside().isEmpty(), () -> othersInside().forEach(Thread::interrupt));
  }

  private List<Thread> othersInside() {
    return inside.stream().filter(thread -> !thread.equals(Thread.currentThread())).toList();
  }

  /** An interrupt is kept for later: giving up would leave two threads on the device. */
  private void await(BooleanSupplier condition, Runnable nudge) {
    boolean interrupted = false;
    while (!condition.getAsBoolean()) {
      nudge.run();
      try {
        wait(POLL_MILLIS);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
