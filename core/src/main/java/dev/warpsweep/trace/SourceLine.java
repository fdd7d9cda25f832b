package dev.warpsweep.trace;

import java.io.Serializable;

/** A line of CUDA source, counted from 1. The file is a key of {@link Manifest#sources}. */
public record SourceLine(String file, int line) implements Serializable {
  public static final SourceLine UNKNOWN = new SourceLine("", 0);

  @Override
  public String toString() {
    return line == 0 ? "an unknown line" : file + ":" + line;
  }
}
