package dev.warpsweep.capture.record;

import dev.warpsweep.BadInputException;
import dev.warpsweep.isa.MangledName;
import java.util.regex.Pattern;

/**
 * Which launches of a program to record.
 *
 * @param kernel is looked for in a kernel's readable and mangled names
 * @param skip how many of the launches that match to pass over
 * @param count the most to record after those
 * @param waitsForProfiler whether it is known that the program calls {@code cudaProfilerStart}
 */
public record LaunchChoice(Pattern kernel, long skip, long count, boolean waitsForProfiler) {
  public static final LaunchChoice ALL =
      new LaunchChoice(Pattern.compile(""), 0, Long.MAX_VALUE, false);

  public LaunchChoice {
    if (skip < 0 || count < 1) {
      throw new BadInputException(
          "expected --launch-skip of at least 0, and --launch-count of at least 1");
    }
  }

  boolean matches(String mangled) {
    return kernel.matcher(mangled).find()
        || kernel.matcher(MangledName.of(mangled).toString()).find();
  }
}
