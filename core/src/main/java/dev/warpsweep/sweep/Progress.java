package dev.warpsweep.sweep;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;

/** One line that is redrawn on a terminal; in a log, a line now and then. */
public final class Progress {
  private static final long REDRAW_NS = Duration.ofMillis(100).toNanos();
  private static final long LOG_NS = Duration.ofSeconds(15).toNanos();

  private final PrintWriter err;
  private final boolean terminal;
  private String stage = "";
  private long count;
  private long finished;
  private double cost;
  private double finishedCost;
  private long startNs;
  private long shownNs;

  public Progress(PrintWriter err, boolean terminal) {
    this.err = err;
    this.terminal = terminal;
  }

  void say(String line) {
    err.println((terminal ? "\r\033[K" : "") + line);
  }

  void begin(String name, long things, double totalCost) {
    stage = name;
    count = things;
    cost = totalCost;
    finished = 0;
    finishedCost = 0;
    startNs = System.nanoTime();
    if (things > 0) {
      show(startNs);
    }
  }

  void advance(long things, double theirCost) {
    finished += things;
    finishedCost += theirCost;
    long nowNs = System.nanoTime();
    if (finished == count) {
      say(
          String.format(
              Locale.ROOT, "%s: %,d in %.1f s", stage, count, (double) (nowNs - startNs) / 1e9));
    } else if (nowNs - shownNs > (terminal ? REDRAW_NS : LOG_NS)) {
      show(nowNs);
    }
  }

  private void show(long nowNs) {
    shownNs = nowNs;
    String line = String.format(Locale.ROOT, "%s: %,d of %,d", stage, finished, count);
    if (finished > 0) {
      line +=
          ", about "
              + duration((double) (nowNs - startNs) / 1e9 * (cost / finishedCost - 1))
              + " left";
    }
    if (terminal) {
      err.print("\r\033[K" + line);
      err.flush();
    } else if (finished > 0) {
      err.println(line);
    }
  }

  static String duration(double seconds) {
    if (seconds < 120) {
      return Math.max(1, Math.round(seconds)) + " s";
    }
    return seconds < 7200 ? Math.round(seconds / 60) + " min" : Math.round(seconds / 3600) + " h";
  }
}
