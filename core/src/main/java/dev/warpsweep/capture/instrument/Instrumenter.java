package dev.warpsweep.capture.instrument;

import static dev.warpsweep.capture.instrument.Snippets.TEST;
import static dev.warpsweep.capture.instrument.Snippets.VALUE;
import static dev.warpsweep.capture.instrument.Snippets.WIDE;
import static dev.warpsweep.capture.instrument.Snippets.op;

import dev.warpsweep.isa.ptx.BasicBlock;
import dev.warpsweep.isa.ptx.Call;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.isa.ptx.MemorySite;
import dev.warpsweep.isa.ptx.PtxFunction;
import dev.warpsweep.isa.ptx.PtxInstruction;
import dev.warpsweep.isa.ptx.PtxModule;
import dev.warpsweep.isa.ptx.PtxVariable;
import dev.warpsweep.isa.ptx.StateSpace;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Rewrites a module so that the warps of its kernels log their paths and addresses. */
final class Instrumenter {
  /** Prints only when told, as a launch is run several times. */
  private static final String QUIET_PRINTF =
      """
      .func (.param .b32 result) warpsweep_printf(.param .b64 in_format, .param .b64 in_values)
      {
      .reg .pred %quiet;
      .reg .b32 %r;
      .reg .b64 %format, %values;
      ld.param.b64 %format, [in_format];
      ld.param.b64 %values, [in_values];
      ld.global.u32 %r, PRINTS;
      setp.eq.u32 %quiet, %r, 0;
      @%quiet bra $done;
      {
      .param .b64 format;
      .param .b64 values;
      .param .b32 count;
      st.param.b64 [format], %format;
      st.param.b64 [values], %values;
      call (count), vprintf, (format, values);
      ld.param.b32 %r, [count];
      }
      $done:
      st.param.b32 [result], %r;
      ret;
      }
      """
          .replace("PRINTS", Snippets.control(Control.PRINTS));

  private final PtxModule module;
  private final List<Kernel> kernels;
  private final Snippets snippets = new Snippets();

  // By line number: the line, and what follows it.
  private final String[] lines;
  private final String[] after;

  private final SortedSet<Integer> hoisted = new TreeSet<>();

  /**
   * Instrumented PTX.
   *
   * @param located for each entry, the variables whose addresses it reports when asked, in order
   */
  record Result(String ptx, List<Probe> probes, Map<PtxFunction, List<PtxVariable>> located) {}

  private Instrumenter(List<Kernel> kernels) {
    this.kernels = kernels;
    module = kernels.get(0).module();
    lines = Stream.concat(Stream.of(""), module.lines().stream()).toArray(String[]::new);
    after = new String[lines.length];
    Arrays.fill(after, "");
  }

  /** Instruments kernels of one module, and the functions that they call. */
  static Result rewrite(List<Kernel> kernels) {
    return new Instrumenter(kernels).rewrite();
  }

  private Result rewrite() {
    Set<PtxFunction> done = new HashSet<>();
    Map<PtxFunction, List<PtxVariable>> located = new HashMap<>();
    for (Kernel kernel : kernels) {
      for (PtxFunction function : kernel.functions()) {
        if (done.add(function)) {
          after[function.openLine()] += Snippets.REGISTERS;
          if (function.isEntry()) {
            located.put(function, reportAddresses(kernel));
          }
          kernel.blocksOf(function).forEach(block -> logBlock(kernel, block));
        }
      }
    }
    return new Result(text(), snippets.probes(), located);
  }

  /**
   * Only the GPU knows where the assembler put each variable. When the control block asks for it, a
   * launch writes their generic addresses and those of the shared and local windows, and does
   * nothing else.
   */
  private List<PtxVariable> reportAddresses(Kernel kernel) {
    PtxFunction entry = kernel.entry();
    List<PtxVariable> variables =
        kernel.variables().stream()
            .filter(
                variable ->
                    variable.space() == StateSpace.CONST
                        || variable.equals(PtxVariable.RESERVED_SHARED)
                        || (variable.space() == StateSpace.LOCAL
                            && entry.variables().contains(variable)))
            .toList();
    int place = entry.openLine();
    for (PtxVariable variable : variables) {
      if (variable.equals(PtxVariable.RESERVED_SHARED)) {
        continue;
      }
      boolean own = variable.line() > entry.openLine() && variable.line() < entry.closeLine();
      if (own
          && (variable.space() == StateSpace.LOCAL
              || variable.line() < entry.instructions().get(0).line())) {
        place = Math.max(place, variable.line());
      } else if (variable.line() > entry.openLine() || !module.variables().contains(variable)) {
        hoisted.add(variable.line());
      }
    }
    StringBuilder text = new StringBuilder();
    text.append(op("ld.global.u64", WIDE, Snippets.control(Control.ADDRESSES)));
    text.append(op("setp.eq.u64", TEST, WIDE, 0)).append(op("@" + TEST + " bra", "$warpsweep_run"));
    List<String> addresses = new ArrayList<>();
    variables.forEach(variable -> addresses.add(Snippets.addressOf(variable)));
    Stream.of(StateSpace.SHARED, StateSpace.LOCAL)
        .forEach(window -> addresses.add(op("mov.u64", VALUE, 0) + Snippets.toGeneric(window)));
    for (int i = 0; i < addresses.size(); i++) {
      text.append(addresses.get(i))
          .append(op("st.global.u64", "[" + WIDE + "+" + Long.BYTES * i + "]", VALUE));
    }
    after[place] += text + "exit;\n$warpsweep_run:\n";
    return variables;
  }

  private void logBlock(Kernel kernel, BasicBlock block) {
    // Nothing may stand between a call and the loads of its results.
    int place = block.first().line() - 1;
    for (PtxInstruction at : block.instructions()) {
      if (!at.is("ld") || at.space() != StateSpace.PARAM || !kernel.sitesAt(at.line()).isEmpty()) {
        break;
      }
      place = at.line();
    }
    after[place] += Snippets.on(null) + snippets.mark(new Probe.Enter(block.first()));
    for (PtxInstruction at : block.instructions()) {
      List<MemorySite> sites = kernel.sitesAt(at.line());
      for (int site = 0; site < sites.size(); site++) {
        after[at.line() - 1] += SiteSnippets.of(sites.get(site), site, block.function(), snippets);
      }
      lines[at.line()] = tamed(at, block.function());
    }
  }

  /** An instruction's text, changed if it could end the context or repeat output. */
  private String tamed(PtxInstruction at, PtxFunction function) {
    String line = lines[at.line()];
    if (at.is("trap") || (at.is("call") && Call.of(at).calls(Call.ASSERT))) {
      return snippets.stop(at) + line;
    } else if (at.is("call") && Call.of(at).calls(Call.PRINTF)) {
      return line.replaceFirst("\\b" + Call.PRINTF + "\\b", "warpsweep_printf");
    } else if (at.is("cvta")
        && at.space() == StateSpace.PARAM
        && !at.has("to")
        && function.isEntry()) {
      String guard = at.guard() == null ? "" : "@" + at.guard() + " ";
      return op("mov.u64", VALUE, at.operand(1))
          + SiteSnippets.inParameterCopy(function)
          + op(guard + "mov.u64", at.operand(0), VALUE);
    }
    return at.opcode().startsWith("su") && at.has("trap") ? line.replace(".trap", ".zero") : line;
  }

  private String text() {
    StringBuilder text = new StringBuilder();
    for (int number = 1; number < lines.length; number++) {
      String line = lines[number];
      text.append(hoisted.contains(number) ? "" : line).append('\n').append(after[number]);
      if (line.startsWith(".address_size")) {
        text.append(logging());
        hoisted.forEach(declaration -> text.append(lines[declaration]).append('\n'));
      } else if (line.startsWith(".extern") && line.matches(".*\\b" + Call.PRINTF + "\\b.*")) {
        text.append(QUIET_PRINTF);
      }
    }
    return text.toString();
  }

  private static String logging() {
    try (InputStream in = Instrumenter.class.getResourceAsStream("logging.ptx")) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
