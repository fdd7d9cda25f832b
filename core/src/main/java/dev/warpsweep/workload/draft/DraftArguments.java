package dev.warpsweep.workload.draft;

import dev.warpsweep.workload.Workload;
import dev.warpsweep.workload.draft.KernelParameter.Member;
import dev.warpsweep.workload.draft.KernelUse.Use;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;

/**
 * Writes the arguments of a {@link Draft}.
 *
 * @param count the items of each buffer, as an expression
 * @param extent that of each texture or surface
 * @param typeNames spells a member's type, which may be a parameter of the template
 */
record DraftArguments(
    CompiledKernel kernel,
    String count,
    String extent,
    BiFunction<KernelParameter, Member, String> typeNames) {
  /** The YAML of one argument, as an item of a list. */
  List<String> lines(int index) {
    KernelParameter parameter = kernel.parameters().get(index);
    if (parameter.isPlain()) {
      return List.of(
          "- {name: " + parameter.name() + ", " + describe(index, parameter.members().get(0)));
    }
    List<String> lines = new ArrayList<>(List.of("- name: " + parameter.name(), "  fields:"));
    long end = 0;
    for (Member member : parameter.members()) {
      pad(lines, member.offset() - end);
      lines.add("    - {name: " + member.name() + ", " + describe(index, member));
      end = member.end();
    }
    pad(lines, parameter.bytes() - end);
    return lines;
  }

  /** Gaps are spelt out, so each field lies where the compiler put it, whatever the reason. */
  private static void pad(List<String> lines, long bytes) {
    if (bytes > 0) {
      lines.add("    - {name: padding, type: uint8, value: " + repeated("0", bytes) + "}");
    }
  }

  /** The rest of an argument's line. */
  private String describe(int index, Member member) {
    String type = "type: " + typeNames.apply(kernel.parameters().get(index), member);
    boolean isSize = !member.element().isFloat() && member.element().bytes() >= Integer.BYTES;
    return switch (member.kind()) {
      case NUMBERS -> type + ", value: " + repeated(isSize ? "N" : "1", member.count()) + "}";
      case ENUM -> type + ", value: 0}";
      case TEXTURE -> type + ", texture: " + extent + "}";
      case SURFACE -> type + ", surface: " + extent + "}";
      case POINTERS ->
          "points_to: "
              + Workload.TO_DO
              + "}  # the buffers that it leads to, described under 'buffers'";
      case BUFFER ->
          type
              + ", count: "
              + (member.count() > 1 ? member.count() + " * " : "")
              + count
              + contents(index, member);
    };
  }

  /** Made-up indices would give a made-up time, so such a draft does not run until it is edited. */
  private String contents(int index, Member member) {
    boolean addresses = kernel.use().has(Use.DATA_IN_ADDRESS, index, member.offset());
    boolean branches = kernel.use().has(Use.DATA_IN_BRANCH, index, member.offset());
    if (addresses && (member.element().isFloat() || member.count() > 4)) {
      return ", file: "
          + Workload.TO_DO
          + "}  # its values decide addresses: give real ones, or 'fill: random'";
    } else if (!member.element().isFloat() && member.count() <= 4 && (addresses || branches)) {
      return ", fill: random, max: "
          + Workload.TO_DO
          + "}  # its values decide "
          + (addresses ? "addresses" : "branches")
          + ": give their range, or real ones with 'file'";
    }
    return kernel.use().has(Use.DATA_READ, index, member.offset()) ? ", fill: random}" : "}";
  }

  private static String repeated(String value, long times) {
    return times == 1 ? value : Collections.nCopies((int) times, value).toString();
  }
}
