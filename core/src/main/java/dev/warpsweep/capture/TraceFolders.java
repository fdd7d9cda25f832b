package dev.warpsweep.capture;

import dev.warpsweep.BadInputException;
import dev.warpsweep.Digests;
import dev.warpsweep.io.files.LocalStore;
import dev.warpsweep.workload.Variant;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Where the {@code capture} command puts each variant's trace: {@code WORKLOAD/TILE-16_PAD-1}. */
public final class TraceFolders {
  private static final int MAX_NAME = 120;

  private TraceFolders() {}

  /** A folder under {@code out} for each variant, in order. */
  public static List<Path> of(Path out, List<Variant> variants) {
    Map<String, Long> uses =
        variants.stream()
            .collect(Collectors.groupingBy(TraceFolders::anyCase, Collectors.counting()));
    Set<List<String>> seen = new HashSet<>();
    List<Path> folders = new ArrayList<>();
    for (Variant variant : variants) {
      if (!seen.add(List.of(variant.workload(), variant.name()))) {
        throw new BadInputException(
            "two workloads are named '" + variant.workload() + "'; rename one of the files");
      }
      boolean clashes = uses.getOrDefault(anyCase(variant), 0L) > 1;
      String suffix = clashes ? "_" + Digests.of(variant.name()).substring(0, 8) : "";
      String workload = variant.workload().matches("\\.*") ? "workload" : variant.workload();
      folders.add(out.resolve(workload).resolve(plainName(variant) + suffix));
    }
    return folders;
  }

  /** Moves a trace to a hidden folder beside it, where no sweep looks, and returns that. */
  public static Path setAside(Path trace) throws IOException {
    Path aside = trace.resolveSibling(".earlier-" + trace.getFileName());
    new LocalStore().delete(aside.toString());
    return Files.move(trace, aside);
  }

  private static String anyCase(Variant variant) {
    return (variant.workload() + "/" + plainName(variant)).toLowerCase(Locale.ROOT);
  }

  /** Needs no quotes in a shell, and has no "=", which Spark would read as a partition. */
  private static String plainName(Variant variant) {
    String name = variant.name().replace('=', '-').replaceAll("[^\\w.-]", "_");
    return name.substring(0, Math.min(name.length(), MAX_NAME));
  }
}
