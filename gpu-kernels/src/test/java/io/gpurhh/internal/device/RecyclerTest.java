package io.gpurhh.internal.device;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gpurhh.internal.memory.Admission;
import io.gpurhh.internal.memory.Budget;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("no-lanes")
class RecyclerTest {
  private static final long LIMIT_BYTES = 1 << 20;

  private long allocations;
  private long liveBytes;

  /** Gives each block a new address, so a repeated one was recycled. */
  private final Backend counting =
      (Backend)
          Proxy.newProxyInstance(
              Backend.class.getClassLoader(),
              new Class<?>[] {Backend.class},
              (proxy, method, arguments) -> {
                if (arguments == null) {
                  return null;
                }
                long bytes = (Long) arguments[0];
                liveBytes += bytes;
                return new Allocation(++allocations, bytes, () -> liveBytes -= bytes);
              });

  @Test
  void blocksAreLargeEnoughNeverSharedAndWithinTheLimit() {
    Random random = new Random(1);
    List<Allocation> held = new ArrayList<>();
    Set<Long> addresses = new HashSet<>();
    int requests = 10_000;
    Recycler recycler = new Recycler(counting, LIMIT_BYTES, new IdleBlocks(() -> 0));
    try (Resource unused = recycler::handOver) {
      for (int i = 0; i < requests; i++) {
        long bytes = 1 + random.nextInt(1 << random.nextInt(22));
        Allocation block = recycler.allocate(bytes);
        assertTrue(block.bytes() >= bytes && block.bytes() <= bytes * 5 / 4 + 256);
        assertTrue(addresses.add(block.address()));
        held.add(block);
        while (!held.isEmpty() && random.nextInt(held.size() + 20) >= 20) {
          Allocation freed = held.remove(random.nextInt(held.size()));
          addresses.remove(freed.address());
          freed.release().close();
        }
        assertTrue(liveBytes - held.stream().mapToLong(Allocation::bytes).sum() <= LIMIT_BYTES);
      }
      held.forEach(block -> block.release().close());
    }
    assertEquals(0, liveBytes);
    assertTrue(allocations < requests / 2, "allocations: " + allocations);
  }

  @Test
  void aTaskReusesBlocksWhileItHasRoom() {
    Backend backend = new HostBackend(LIMIT_BYTES);
    Admission admission = new Admission(LIMIT_BYTES, 1);
    try (Device task = new Budget(backend, admission, () -> {}).device()) {
      try (Buffer unused = task.allocate(16)) {
        task.allocate(1024).close();
        try (Buffer reused = task.allocate(1000)) {
          assertEquals(1000, reused.bytes());
          assertEquals(16 + 1024, task.usedBytes());
        }
        task.allocate(LIMIT_BYTES - 16).close();
        task.allocate(1024).close();
      }
      assertTrue(admission.idleBlocks().clear());
      backend.allocate(LIMIT_BYTES).release().close();
    }
  }

  /** The first task's fill would otherwise run whenever its thread next waits. */
  @Test
  void anotherTaskGetsABlockOnlyAfterTheWorkOnIt() {
    Backend backend = new DeferredBackend(LIMIT_BYTES);
    Admission admission = new Admission(LIMIT_BYTES, 2);
    try (Device first = new Budget(backend, admission, () -> {}).device();
        Device second = new Budget(backend, admission, () -> {}).device()) {
      long address;
      try (Buffer block = first.allocateFilled(1024, 1)) {
        address = block.address();
      }
      try (Buffer reused =
          CompletableFuture.supplyAsync(
                  () -> {
                    Buffer block = second.allocateFilled(1024, 0);
                    second.synchronize();
                    return block;
                  })
              .join()) {
        assertEquals(address, reused.address());
        assertEquals(0, first.readWords(reused)[0]);
      }
      second.allocate(LIMIT_BYTES).close();
    }
  }
}
