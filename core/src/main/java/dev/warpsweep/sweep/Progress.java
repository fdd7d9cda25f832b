package dev.warpsweep.sweep;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Timer;
import java.util.TimerTask;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One line that is redrawn on a terminal; in a log, a line now and then. Threads may share it. */
public final class Progress implements AutoCloseable {
  private static final Duration REDRAW = Duration.ofMillis(200);
  private static final Duration LOG = Duration.ofSeconds(15);
  private static final String CLEAR_LINE = "\r\033[K";

  private final PrintWriter err;
  private final boolean terminal;
  private final Timer timer = new Timer("warpsweep-progress", true);
  private final List<Stage> stages = new ArrayList<>();
  private String headline = "";

  /** One kind of work. Stages overlap, and the line shows all that are under way. */
  final class Stage {
    private final String name;
    private long count;
    private long finished;
    private double workDone;
    private boolean begun;
    private long startNs;

    private Stage(String name, long count) {
      this.name = name;
      this.count = count;
    }

    void begin() {
      synchronized (Progress.this) {
        if (!begun) {
          begun = true;
          startNs = System.nanoTime();
          stages.add(this);
        }
      }
    }

    /** {@code work} is in things of average cost, and may come before any of them is finished. */
    void advance(long things, double work) {
      synchronized (Progress.this) {
        finished += things;
        workDone += work;
        if (finished == count && stages.remove(this) && headline.isEmpty()) {
          say(String.format(Locale.ROOT, "%s: %,d in %.1f s", name, count, seconds()));
        }
      }
    }

    /** Takes off things that turn out to need no work. */
    void drop(long things) {
      synchronized (Progress.this) {
        count -= things;
        advance(0, 0);
      }
    }

    private double seconds() {
      return (double) (System.nanoTime() - startNs) / 1e9;
    }

    private String text() {
      String text = String.format(Locale.ROOT, "%s: %,d of %,d", name, finished, count);
      return workDone <= 0
          ? text + ", for " + duration(seconds())
          : text
              + " ("
              + (int) (100 * workDone / count)
              + " %), about "
              + duration(seconds() * (count / workDone - 1))
              + " left";
    }
  }

  public Progress(PrintWriter err, boolean terminal) {
    this.err = err;
    this.terminal = terminal;
    long periodMs = (terminal ? REDRAW : LOG).toMillis();
    timer.schedule(
        new TimerTask() {
          @Override
          public void run() {
            show();
          }
        },
        periodMs,
        periodMs);
  }

  public synchronized void say(String line) {
    err.println((terminal ? CLEAR_LINE : "") + line);
  }

  /** Leads the line from now on. The stages under it are short, so their ends are not reported. */
  public synchronized void headline(String text) {
    headline = text;
  }

  Stage stage(String name, long count) {
    return new Stage(name, count);
  }

  synchronized void show() {
    if (stages.isEmpty()) {
      return;
    }
    String line =
        Stream.concat(Stream.of(headline), stages.stream().map(Stage::text))
            .filter(part -> !part.isEmpty())
            .collect(Collectors.joining("; "));
    if (terminal) {
      // Wrapping is off meanwhile, since only the last row of a wrapped line would be redrawn.
      err.print(CLEAR_LINE + "\033[?7l" + line + "\033[?7h");
      err.flush();
    } else {
      err.println(line);
    }
  }

  @Override
  public synchronized void close() {
    timer.cancel();
    stages.clear();
    if (terminal) {
      err.print(CLEAR_LINE);
      err.flush();
    }
  }

  static String duration(double seconds) {
    if (seconds < 120) {
      return Math.max(1, Math.round(seconds)) + " s";
    }
    return seconds < 7200 ? Math.round(seconds / 60) + " min" : Math.round(seconds / 3600) + " h";
  }
}
