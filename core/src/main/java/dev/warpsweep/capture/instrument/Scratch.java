package dev.warpsweep.capture.instrument;

import java.util.ArrayList;
import java.util.List;

/** Device memory that is freed all at once. */
public final class Scratch implements AutoCloseable {
  private final Gpu gpu;
  private final List<Long> addresses = new ArrayList<>();

  public Scratch(Gpu gpu) {
    this.gpu = gpu;
  }

  public long allocate(long bytes) {
    long address = gpu.allocate(bytes);
    addresses.add(address);
    return address;
  }

  public long holding(byte[] bytes) {
    long address = allocate(bytes.length);
    gpu.upload(address, bytes);
    return address;
  }

  @Override
  public void close() {
    addresses.forEach(gpu::free);
    addresses.clear();
  }
}
