package dev.warpsweep.capture.instrument;

import dev.warpsweep.capture.instrument.lower.Lowering;
import dev.warpsweep.capture.instrument.lower.Recorder;
import dev.warpsweep.capture.instrument.lower.WarpLog;
import dev.warpsweep.capture.program.BlockRange;
import dev.warpsweep.trace.Chunk;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lowers each part on the thread that fills it, and passes the chunks on in block order. */
public final class LoweredRecording implements Recording {
  private final Lowering lowering;
  private final int warpsPerBlock;
  private final List<BlockRange> ranges;
  private final Sink sink;
  private final Deque<LoweredPart> unfinished = new ArrayDeque<>();

  /** Takes a chunk in two steps. */
  public interface Sink {
    /** Does what can be done on any thread, and returns what must be done in order. */
    Runnable prepare(Chunk chunk);
  }

  public LoweredRecording(
      Lowering lowering, int warpsPerBlock, List<BlockRange> ranges, Sink sink) {
    this.lowering = lowering;
    this.warpsPerBlock = warpsPerBlock;
    this.ranges = ranges;
    this.sink = sink;
  }

  @Override
  public List<BlockRange> ranges() {
    return ranges;
  }

  @Override
  public synchronized Part nextPart() {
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

  private final class LoweredPart implements Part {
    private final Deque<Runnable> waiting = new ArrayDeque<>();
    private @Nullable Recorder recorder;
    private boolean finished;

    @Override
    public WarpLog warp(int warpInBlock) {
      return recorder().warp(warpInBlock);
    }

    @Override
    public void endBlock(long linearBlock) {
      recorder().endBlock(linearBlock);
    }

    @Override
    public void finish() {
      recorder().close();
      recorder = null;
      update(() -> finished = true);
    }

    /** Made late and dropped early, as many parts may be waiting for their turn. */
    private Recorder recorder() {
      if (recorder == null) {
        recorder = lowering.newRecorder(warpsPerBlock, this::take);
      }
      return recorder;
    }

    private void take(Chunk chunk) {
      Runnable rest = sink.prepare(chunk);
      update(() -> waiting.add(rest));
    }
  }
}
