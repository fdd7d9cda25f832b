package dev.warpsweep.capture;

import dev.warpsweep.trace.Chunk;
import dev.warpsweep.trace.LanePattern;
import dev.warpsweep.trace.Trace;
import java.util.HexFormat;

/**
 * A digest of what each warp of a trace does: its stretches, masks and requests. It is the same
 * whichever back end made the trace and however the trace is cut into chunks.
 */
public final class RequestDigest implements Chunk.Visitor {
  private long hash;
  private int warpsPerBlock;

  private RequestDigest() {}

  public static String of(Trace trace) {
    RequestDigest digest = new RequestDigest();
    for (int launch = 0; launch < trace.manifest().launches().size(); launch++) {
      digest.warpsPerBlock = trace.manifest().launches().get(launch).warpsPerBlock();
      trace.chunks(launch).forEachRemaining(chunk -> chunk.visit(digest));
    }
    return HexFormat.of().toHexDigits(digest.hash);
  }

  @Override
  public void stretch(int stretch, int mask) {
    mix((long) stretch << Integer.SIZE ^ mask);
  }

  @Override
  public void request(int site, LanePattern pattern, long base) {
    mix((long) site << Integer.SIZE ^ pattern.hashCode());
    mix(base);
  }

  @Override
  public void warp(long block, int warp) {
    mix(block * warpsPerBlock + warp);
  }

  private void mix(long value) {
    hash = Long.rotateLeft((hash ^ value) * 0x9e3779b97f4a7c15L, 29) + 1;
  }
}
