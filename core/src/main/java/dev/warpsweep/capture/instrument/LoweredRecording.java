package dev.warpsweep.capture.instrument;

import dev.warpsweep.capture.instrument.lower.LogRecorder;
import dev.warpsweep.capture.instrument.lower.Lowering;
import dev.warpsweep.capture.program.LaunchSink;
import dev.warpsweep.trace.Chunk;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lowers each part of a log on the thread that fills it, and passes the chunks on in block order.
 */
final class LoweredRecording implements Supplier<LogReader.Part> {
  private final Lowering lowering;
  private final LaunchContext launch;
  private final LaunchSink sink;
  private final Deque<LoweredPart> unfinished = new ArrayDeque<>();

  LoweredRecording(Lowering lowering, LaunchContext launch, LaunchSink sink) {
    this.lowering = lowering;
    this.launch = launch;
    this.sink = sink;
  }

  @Override
  public synchronized LogReader.Part get() {
    LoweredPart part = new LoweredPart();
    unfinished.add(part);
    return part;
  }

  private synchronized void update(Runnable change) {
    change.run();
    while (!unfinished.isEmpty()) {
      LoweredPart oldest = unfinished.element();
      while (!oldest.waiting.isEmpty()) {
        oldest.waiting.remove().run();
      }
      if (!oldest.finished) {
        return;
      }
      unfinished.remove();
    }
  }

  private record Tools(LogDecoder decoder, LogRecorder recorder) {}

  private final class LoweredPart implements LogReader.Part {
    private final Deque<Runnable> waiting = new ArrayDeque<>();
    private @Nullable Tools tools;
    private boolean finished;

    @Override
    public void beginBlock(long block) {
      tools().recorder.beginBlock(block);
    }

    @Override
    public void addWarp(int[] words, int start, int end) {
      tools().recorder.addWarp(log -> tools().decoder.decode(words, start, end, log));
    }

    @Override
    public void finish() {
      tools().recorder.finish();
      tools = null;
      update(() -> finished = true);
    }

    /** Made late and dropped early, as many parts may be waiting for their turn. */
    private Tools tools() {
      if (tools == null) {
        tools =
            new Tools(
                new LogDecoder(launch),
                new LogRecorder(lowering, launch.call().warpsPerBlock(), this::take));
      }
      return tools;
    }

    private void take(Chunk chunk) {
      Runnable rest = sink.prepare(chunk);
      update(() -> waiting.add(rest));
    }
  }
}
