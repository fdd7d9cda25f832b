package dev.warpsweep.advice;

import java.util.List;

/**
 * All the advice on a sweep.
 *
 * @param notes what could not be looked into, and why
 */
public record Review(List<Advice> advice, List<String> notes) {
  public static final Review NONE = new Review(List.of(), List.of());
}
