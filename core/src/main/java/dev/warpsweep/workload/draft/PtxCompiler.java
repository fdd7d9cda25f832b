package dev.warpsweep.workload.draft;

import dev.warpsweep.workload.Variant;
import java.io.IOException;

/** What a draft asks of the compiler. */
public interface PtxCompiler {
  /**
   * {@code kernel} is the mangled name for a template's instance, and otherwise as it was asked.
   */
  record Output(String ptx, String kernel) {}

  /** {@code kernel} is instantiated if it is a template's, such as {@code sgemm<64, 8>}. */
  Output compile(Variant.Source source, String kernel) throws IOException;
}
