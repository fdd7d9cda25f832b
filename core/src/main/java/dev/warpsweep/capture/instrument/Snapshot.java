package dev.warpsweep.capture.instrument;

import java.util.LinkedHashMap;
import java.util.Map;

/** A copy on the GPU of all that a launch can write, so that it can be run again from its start. */
final class Snapshot implements AutoCloseable {
  private final Gpu gpu;
  private final Scratch scratch;
  private final Map<DeviceBuffer, Long> copies = new LinkedHashMap<>();

  Snapshot(Gpu gpu) {
    this.gpu = gpu;
    scratch = new Scratch(gpu);
  }

  void take(DeviceBuffer buffer) {
    DeviceImage image = buffer.image();
    if (image == null || image.image().surface()) {
      long copy = scratch.allocate(buffer.buffer().bytes());
      copies.put(buffer, copy);
      if (image == null) {
        gpu.copy(copy, buffer.address(), buffer.buffer().bytes());
      } else {
        image.copyTo(copy);
      }
    }
  }

  void restore() {
    copies.forEach(
        (buffer, copy) -> {
          DeviceImage image = buffer.image();
          if (image == null) {
            gpu.copy(buffer.address(), copy, buffer.buffer().bytes());
          } else {
            image.copyFrom(copy);
          }
        });
  }

  @Override
  public void close() {
    scratch.close();
  }
}
