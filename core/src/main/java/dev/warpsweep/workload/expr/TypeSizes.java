package dev.warpsweep.workload.expr;

import java.util.Optional;

/** The types that {@code sizeof} knows. */
public interface TypeSizes {
  Optional<Long> bytesOf(String type);
}
