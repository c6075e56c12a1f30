package io.gpurhh.internal.memory;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gpurhh.internal.device.Backend;
import io.gpurhh.internal.device.Buffer;
import io.gpurhh.internal.device.DeviceMemoryException;
import io.gpurhh.internal.device.HostBackend;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Tag("no-lanes")
@Timeout(60)
class AdmissionTest {
  private static final long LIMIT_BYTES = 1 << 20;

  private final Backend backend = new HostBackend(LIMIT_BYTES);

  /** Another task's first allocation, which must be waiting. */
  private CompletableFuture<Void> waitingTask(Admission admission, long budgetBytes) {
    CompletableFuture<Void> task =
        CompletableFuture.runAsync(
            () -> {
              try (Budget budget = new Budget(backend, admission, () -> {})) {
                budget.request(budgetBytes);
                budget.device().allocate(1).close();
              }
            },
            work -> new Thread(work).start());
    assertThrows(TimeoutException.class, () -> task.get(50, TimeUnit.MILLISECONDS));
    return task;
  }

  @Test
  void aTaskHasItsSharesOnlyWhileItHoldsMemory() throws Exception {
    Admission admission = new Admission(LIMIT_BYTES, 2);
    try (Budget budget = new Budget(backend, admission, () -> {})) {
      Buffer buffer = budget.device().allocate(1);
      assertTrue(budget.tryRaise());
      assertFalse(budget.tryRaise());
      assertEquals(LIMIT_BYTES, budget.bytes());
      CompletableFuture<Void> other = waitingTask(admission, 1);
      buffer.close();
      other.get();
      admission.setAside(() -> LIMIT_BYTES / 2);
      assertEquals(LIMIT_BYTES / 4, budget.bytes());
    }
  }

  /** Holds what it is told to, until it is evicted. */
  private static final class Guest implements Evictable {
    private long bytes = LIMIT_BYTES / 4;

    @Override
    public long evictableBytes() {
      return bytes;
    }

    @Override
    public void evictDownTo(long keptBytes) {
      bytes = Math.max(0, Math.min(bytes, keptBytes));
    }
  }

  @Test
  void theFirstGuestGivesWayLast() {
    Admission admission = new Admission(LIMIT_BYTES, 1);
    Guest first = new Guest();
    Guest other = new Guest();
    admission.lendUnusedTo(other);
    admission.lendUnusedFirstTo(first);
    assertEquals(LIMIT_BYTES * 5 / 8, admission.guestBytes());
    admission.makeRoom(LIMIT_BYTES / 2);
    assertEquals(List.of(LIMIT_BYTES / 4, LIMIT_BYTES / 8), List.of(first.bytes, other.bytes));
    admission.makeRoom(LIMIT_BYTES * 3 / 4);
    assertEquals(List.of(LIMIT_BYTES / 8, 0L), List.of(first.bytes, other.bytes));
  }

  @Test
  void aTaskThatHoldsNothingWaitsForAllTheSharesThatItWants() throws Exception {
    Admission admission = new Admission(LIMIT_BYTES, 4);
    try (Budget budget = new Budget(backend, admission, () -> {})) {
      Buffer buffer = budget.device().allocate(1);
      budget.request(LIMIT_BYTES / 4 + 1);
      assertEquals(LIMIT_BYTES / 2, budget.bytes());
      CompletableFuture<Void> wide = waitingTask(admission, 3 * LIMIT_BYTES / 4);
      // Two shares are free, but no task overtakes another, and none that holds memory waits.
      CompletableFuture<Void> narrow = waitingTask(admission, 1);
      budget.request(Long.MAX_VALUE);
      assertEquals(LIMIT_BYTES / 2, budget.bytes());
      buffer.close();
      CompletableFuture.allOf(wide, narrow).get();
      assertEquals(LIMIT_BYTES, budget.bytes());
    }
  }

  @Test
  void aTaskWithinItsShareOutlastsOneThatOverdraws() throws Exception {
    Admission admission = new Admission(LIMIT_BYTES, 2);
    try (Budget greedy = new Budget(backend, admission, () -> {})) {
      Buffer all = greedy.device().allocate(LIMIT_BYTES);
      assertThrows(DeviceMemoryException.class, () -> greedy.device().allocate(1));
      CompletableFuture<Void> modest = waitingTask(admission, 1);
      all.close();
      modest.get();
    }
  }

  @Test
  void aTaskIsLetInOnlyWhileAllThatHaveSharesStandStill() throws Exception {
    Admission admission = new Admission(LIMIT_BYTES, 1);
    try (Budget budget = new Budget(backend, admission, () -> {});
        Buffer unused = budget.device().allocate(1)) {
      CompletableFuture<Void> other = waitingTask(admission, 1);
      for (int step = 0; step < 10; step++) {
        budget.device().allocate(1).close();
        assertThrows(TimeoutException.class, () -> other.get(250, TimeUnit.MILLISECONDS));
      }
      other.get();
    }
  }

  @Test
  void closingFailsEveryTaskThatWaits() {
    Admission admission = new Admission(LIMIT_BYTES, 1);
    try (Budget budget = new Budget(backend, admission, () -> {});
        Buffer unused = budget.device().allocate(1)) {
      CompletableFuture<Void> first = waitingTask(admission, 1);
      CompletableFuture<Void> second = waitingTask(admission, 1);
      admission.close();
      assertThrows(ExecutionException.class, first::get);
      assertThrows(ExecutionException.class, second::get);
    }
  }
}
