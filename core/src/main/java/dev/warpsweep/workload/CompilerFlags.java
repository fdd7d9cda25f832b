package dev.warpsweep.workload;

import dev.warpsweep.io.yaml.Entry;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The compiler options that a workload may give. nvcc hands its arguments to a shell, and some of
 * its options run programs or write files, so only those that shape the device code pass.
 */
final class CompilerFlags {
  private static final Pattern ALLOWED =
      Pattern.compile(
          String.join(
              "|",
              "-[DU][A-Za-z_]\\w*(=[\\w.+-]*)?",
              "-O[0-3]|-G|-w|-lineinfo",
              "--?(use_fast_math|restrict|expt-relaxed-constexpr|extended-lambda|expt-extended-lambda|extra-device-vectorization|generate-line-info)",
              "--?(std|ftz|fmad|prec-div|prec-sqrt|dopt|maxrregcount|diag-suppress)=[\\w+,]+",
              "(-Xptxas|--ptxas-options)=(,?(-O[0-3]|-v|-w|--?(dlcm|dscm|flcm|fscm|def-load-cache|def-store-cache|force-load-cache|force-store-cache|opt-level|fmad|allow-expensive-optimizations|register-usage-level|maxrregcount)=\\w+))++"));
  private static final Pattern VALUE_AFTER_SPACE =
      Pattern.compile(
          "(?<!\\S)(-Xptxas|--ptxas-options|--?(std|ftz|fmad|prec-div|prec-sqrt|maxrregcount)) +");

  private CompilerFlags() {}

  /** One word an option, with any value after an equals sign. */
  static List<String> read(Entry flags, VariantScope scope) {
    String line =
        flags.list().stream()
            .map(flag -> scope.word(flag, word -> word))
            .collect(Collectors.joining(" "));
    String joined =
        VALUE_AFTER_SPACE.matcher(line).replaceAll("$1=").replaceAll("(?<!\\S)(-[DU]) +", "$1");
    List<String> words = Stream.of(joined.split("\\s+")).filter(word -> !word.isEmpty()).toList();
    for (String word : words) {
      if (!ALLOWED.matcher(word).matches()) {
        throw flags.error(
            "found '"
                + word
                + "', expected an option that shapes the device code, such as -DNAME=1, -O3, --use_fast_math, -std=c++17 or -Xptxas=-dlcm=cg; folders go under 'include'");
      }
    }
    return words;
  }
}
