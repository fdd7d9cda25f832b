package dev.warpsweep.benchmark;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/** Time on the process's CPU clock and on the wall, in seconds. */
record Spent(double cpuS, double wallS) {
  static Spent now() {
    long cpuNs =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime();
    return new Spent((double) cpuNs / 1e9, (double) System.nanoTime() / 1e9);
  }

  static Spent since(Spent start) {
    Spent end = now();
    return new Spent(end.cpuS - start.cpuS, end.wallS - start.wallS);
  }
}
