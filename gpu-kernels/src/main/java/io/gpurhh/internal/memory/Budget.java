package io.gpurhh.internal.memory;

import io.gpurhh.internal.device.Allowance;
import io.gpurhh.internal.device.Backend;
import io.gpurhh.internal.device.Device;
import io.gpurhh.internal.device.IdleBlocks;
import io.gpurhh.internal.device.Resource;
import io.gpurhh.internal.device.TooLargeException;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;

/**
 * The device memory of one task: its shares, and what its operators hold that can be spilled. Every
 * allocation of the task passes through here, and every loop allocates, so this is also where a
 * task notices that it was killed. Clean-up allocates nothing, and so still works afterwards.
 */
public final class Budget implements Resource {
  private final Admission admission;
  private final Admission.Claim claim;
  private final Device device;
  private final Set<Spillable> spillables = new LinkedHashSet<>();
  private boolean isSpilling;

  /** {@code stopIfKilled} throws once the task should stop. */
  public Budget(Backend backend, Admission admission, Runnable stopIfKilled) {
    this.admission = admission;
    claim = admission.new Claim(stopIfKilled);
    device = new Device(backend, new Rules(stopIfKilled));
    claim.measureBy(device::usedBytes);
  }

  /** What an operator may plan to use: a fraction of what is free, but never next to nothing. */
  public static long roomBytes(Device device, Fraction ofFree) {
    return roomBytes(device, ofFree, 0);
  }

  /** Likewise, for an operator that will give up {@code ownBytes} of what is in use. */
  public static long roomBytes(Device device, Fraction ofFree, long ownBytes) {
    long budget = device.budgetBytes();
    long othersBytes = Math.max(0, device.usedBytes() - ownBytes);
    return Math.max(Fraction.LEAST_ROOM.of(budget), ofFree.of(budget - othersBytes));
  }

  /** The task's device, which closes with the budget. */
  public Device device() {
    return device;
  }

  public long bytes() {
    return claim.budgetBytes();
  }

  /** The budget of a task that has the device to itself. */
  public long largestBytes() {
    return claim.largestBudgetBytes();
  }

  /** What is free, less the margin. It is negative for a task that has gone past that. */
  public long spareBytes() {
    long budget = bytes();
    return budget - Fraction.MARGIN.of(budget) - device.usedBytes();
  }

  /**
   * Asks for a budget of {@code bytes}, up to {@link #largestBytes}. A task that holds no memory
   * waits for it at its next allocation; one that holds some gets it only if it is spare.
   */
  public void request(long bytes) {
    claim.want(bytes);
    admission.makeRoom(0);
  }

  /** Takes a share that no other task wants, until this one holds no memory. */
  public boolean tryRaise() {
    return device.usedBytes() > 0 && claim.tryWiden();
  }

  /** Lets {@code holder} be spilled until the result is closed. */
  public Resource register(Spillable holder) {
    spillables.add(holder);
    return () -> spillables.remove(holder);
  }

  /**
   * Spills until {@code bytes} more are spare, as far as it can. A free share is taken first, as
   * that costs nothing.
   */
  private void makeRoom(long bytes) {
    while (bytes > spareBytes()) {
      Optional<Spillable> holder = largestHolder();
      if (holder.isEmpty() || !(tryRaise() || spill(holder.get()))) {
        return;
      }
    }
  }

  private Optional<Spillable> largestHolder() {
    return spillables.stream()
        .filter(holder -> !isSpilling && holder.spillableBytes() > 0)
        .max(Comparator.comparingLong(Spillable::spillableBytes));
  }

  private boolean spill(Spillable holder) {
    isSpilling = true;
    try {
      holder.spill();
      return true;
    } catch (TooLargeException noRoomToSpillIn) {
      // The allocation that asked may still succeed, and otherwise reports its own figures.
      return false;
    } finally {
      isSpilling = false;
    }
  }

  @Override
  public void close() {
    device.close();
  }

  private final class Rules implements Allowance {
    private final Runnable stopIfKilled;

    Rules(Runnable stopIfKilled) {
      this.stopIfKilled = stopIfKilled;
    }

    @Override
    public long bytes() {
      return claim.budgetBytes();
    }

    @Override
    public long idleBytes() {
      return Fraction.IDLE_BLOCKS.of(bytes());
    }

    @Override
    public IdleBlocks commonBlocks() {
      return admission.idleBlocks();
    }

    @Override
    public void beforeAllocation(long bytes) {
      stopIfKilled.run();
      if (!spillables.isEmpty()) {
        makeRoom(bytes);
      }
      // Spilling may have freed the task's last memory, and with it the task's shares.
      claim.ensure();
      admission.makeRoom(bytes);
    }

    @Override
    public boolean mayRetry(long bytes, int failures) {
      return admission.evictAll()
          || largestHolder().filter(Budget.this::spill).isPresent()
          || (bytes <= bytes() - device.usedBytes() && claim.pause(failures));
    }

    @Override
    public void release() {
      claim.close();
    }
  }
}
