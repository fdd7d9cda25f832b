package dev.warpsweep.compile;

import dev.warpsweep.isa.ptx.PtxFunction;
import dev.warpsweep.isa.ptx.PtxModule;
import dev.warpsweep.isa.ptx.StateSpace;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** PTX modules joined into one, with their names kept apart, and its listing taken apart again. */
final class MergedModule {
  /** Past this, assembling a module a second time costs more than it saves. */
  private static final int MAX_LINES = 4000;

  private static final int HEADER_LINES = 3;
  private static final int FILES_PER_MODULE = 1000;
  private static final String MARK = "_warpsweep_part";
  private static final Pattern NAME = Pattern.compile("[\\w$]+");
  private static final Pattern FILE_NUMBER =
      Pattern.compile("(^\\.loc |^\\.file |inlined_at )(\\d+)");
  private static final Pattern PART = Pattern.compile(MARK + "(\\d+)_");
  private static final Pattern PTX_LINE = Pattern.compile("(\"\\.nv_debug_ptx_txt\", line )(\\d+)");
  private static final String HEADING = "//--------------------- ";
  private static final String SECTION = HEADING + ".text.";

  private final StringBuilder text = new StringBuilder();

  /** What has been added to the numbers of each module's lines. */
  private final int[] lineShifts;

  /** The modules must have the same {@link #header}. */
  MergedModule(List<PtxModule> modules) {
    lineShifts = new int[modules.size()];
    header(modules.get(0)).forEach(line -> text.append(line).append('\n'));
    for (int part = 0, shift = 0; part < modules.size(); part++) {
      lineShifts[part] = shift;
      append(modules.get(part), part);
      shift += modules.get(part).lines().size() - HEADER_LINES;
    }
  }

  /** Constants, globals and functions would move when merged, and the code with them. */
  static boolean canTake(PtxModule module) {
    return module.lines().size() > HEADER_LINES
        && module.lines().size() <= MAX_LINES
        && module.lines().get(HEADER_LINES - 1).startsWith(".address_size")
        && module.functions().stream().allMatch(PtxFunction::isEntry)
        && module.variables().stream().allMatch(variable -> variable.space() == StateSpace.SHARED);
  }

  static List<String> header(PtxModule module) {
    return module.lines().subList(0, HEADER_LINES);
  }

  /** The listing of each kernel. */
  static List<String> sections(String listing) {
    return Arrays.stream(listing.split("(?=" + HEADING + ")"))
        .filter(part -> part.startsWith(SECTION))
        .toList();
  }

  String text() {
    return text.toString();
  }

  /** The listing that each module would have alone, but for the numbers of its labels. */
  List<String> split(String listing) {
    String preamble = listing.substring(0, Math.max(0, listing.indexOf(SECTION)));
    List<StringBuilder> parts =
        Stream.generate(() -> new StringBuilder(preamble)).limit(lineShifts.length).toList();
    for (String section : sections(listing)) {
      Matcher owner = PART.matcher(section);
      if (owner.find()) {
        int part = Integer.parseInt(owner.group(1));
        parts
            .get(part)
            .append(
                PTX_LINE
                    .matcher(owner.replaceAll(""))
                    .replaceAll(
                        line -> "$1" + (Integer.parseInt(line.group(2)) - lineShifts[part])));
      }
    }
    return parts.stream().map(StringBuilder::toString).toList();
  }

  private void append(PtxModule module, int part) {
    Set<String> own = new HashSet<>();
    module.functions().forEach(function -> own.add(function.name()));
    module.variables().forEach(variable -> own.add(variable.name()));
    for (String line : module.lines().subList(HEADER_LINES, module.lines().size())) {
      String renamed =
          NAME.matcher(line)
              .replaceAll(
                  name ->
                      own.contains(name.group()) || name.group().startsWith("$L__info_string")
                          ? "$0" + MARK + part + "_"
                          : "$0");
      text.append(
          FILE_NUMBER
              .matcher(renamed)
              .replaceAll(
                  file -> "$1" + (Integer.parseInt(file.group(2)) + FILES_PER_MODULE * part)));
      text.append('\n');
    }
  }
}
