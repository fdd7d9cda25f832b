package dev.warpsweep.results;

import java.util.List;
import java.util.Map;

/**
 * What holds for all the rows of a sweep.
 *
 * @param hardware each configuration that a row names, in the order to show them
 * @param baseline the {@link Hardware#label} that a hardware sweep is measured against. If it is
 *     empty, each architecture has its own: its stock configuration, or else its first
 * @param sources for each workload, the text of its source files by name
 */
public record SweepInfo(
    String warpsweepVersion,
    String modelVersion,
    boolean warmCaches,
    List<Hardware> hardware,
    String baseline,
    Map<String, Map<String, String>> sources) {}
