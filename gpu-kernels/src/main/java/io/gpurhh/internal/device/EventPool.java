package io.gpurhh.internal.device;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import jcuda.driver.CUevent;
import jcuda.driver.CUevent_flags;
import jcuda.driver.JCudaDriver;

/**
 * CUDA events, which are reused and never freed. Making or freeing one waits until no other thread
 * is in the driver, and holds up all that come after it. With 16 tasks on an H200, that was a fifth
 * of their time and most of the reading threads'.
 */
final class EventPool {
  private final Deque<CUevent> idle = new ConcurrentLinkedDeque<>();

  /** Marks this thread's work so far. The context must be current, here and in {@link #await}. */
  CUevent record() {
    CUevent event = idle.poll();
    if (event == null) {
      event = new CUevent();
      Driver.check(
          JCudaDriver.cuEventCreate(event, CUevent_flags.CU_EVENT_DISABLE_TIMING),
          "Making an event");
    }
    Driver.check(JCudaDriver.cuEventRecord(event, Driver.STREAM), "Recording an event");
    return event;
  }

  /** Waits for that work, and takes the event back. */
  void await(CUevent event) {
    Driver.check(JCudaDriver.cuEventSynchronize(event), "Work on the GPU");
    idle.push(event);
  }
}
