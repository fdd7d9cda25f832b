package dev.warpsweep.sweep;

import dev.warpsweep.arch.Architecture;
import dev.warpsweep.capture.Backends;
import dev.warpsweep.capture.Compiled;
import dev.warpsweep.capture.Sampling;
import dev.warpsweep.capture.TraceCache;
import dev.warpsweep.io.files.Caches;
import dev.warpsweep.results.Subject;
import dev.warpsweep.workload.Variant;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/** Where a task gets its trace. */
public sealed interface TraceSource extends Serializable {
  /** What its rows are about if the trace cannot be had. */
  Subject subject();

  /** The files and folders that {@link #open} reads. */
  List<String> inputs();

  /** Changes with anything that shapes the trace. */
  String key();

  /** The trace's folder on this machine. */
  Path open(Function<String, Path> local);

  /** The same, for one GPU alone. A trace whose blocks advance in turns suits no other. */
  default TraceSource narrowedTo(Architecture gpu) {
    return this;
  }

  /** A trace that exists. */
  record Stored(Subject subject) implements TraceSource {
    @Override
    public List<String> inputs() {
      return List.of(subject.trace());
    }

    @Override
    public String key() {
      return subject.traceDigest() + subject.trace();
    }

    @Override
    public Path open(Function<String, Path> local) {
      return local.apply(subject.trace());
    }
  }

  /** A compiled variant, to be captured into the cache of the machine that runs the task. */
  record Captured(Compiled.Ready compiled, Backends backend, Sampling sampling)
      implements TraceSource {
    @Override
    public Subject subject() {
      return untraced(compiled.variant());
    }

    @Override
    public List<String> inputs() {
      return compiled.variant().dataFiles();
    }

    @Override
    public String key() {
      return backend + TraceCache.key(compiled, sampling);
    }

    @Override
    public TraceSource narrowedTo(Architecture gpu) {
      return new Captured(compiled, backend, sampling.withSmsOf(gpu));
    }

    @Override
    public Path open(Function<String, Path> local) {
      Variant here = compiled.variant().withDataFiles(path -> local.apply(path).toString());
      return new TraceCache(Caches.home())
          .get(
              new Compiled.Ready(here, compiled.binary()),
              backend.open(compiled.binary().target()),
              sampling);
    }
  }

  static Subject untraced(Variant variant) {
    return Subject.untraced(
        variant.workload(), variant.name(), variant.group(), variant.problem(), variant.params());
  }
}
