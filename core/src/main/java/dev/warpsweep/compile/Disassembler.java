package dev.warpsweep.compile;

import dev.warpsweep.Parallel;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Disassembles many modules. nvdisasm takes one file, and 0.4 s to start whatever its size, so
 * simple modules are assembled once more as one. A module takes its part of that listing only if
 * the instructions there are, bit for bit, those of its own cubin.
 */
final class Disassembler {
  private static final int MAX_BATCH = 40;
  private static final Pattern ENCODING = Pattern.compile("/\\* 0x(\\p{XDigit}{16}) \\*/");

  private Disassembler() {}

  /** Gives each assembly with its listing, on any thread. */
  static void each(List<Assembly> assemblies, BiConsumer<Assembly, String> sink) {
    Map<Object, List<Assembly>> alike = new LinkedHashMap<>();
    for (Assembly assembly : assemblies) {
      Object kind =
          MergedModule.canTake(assembly.module())
              ? List.of(
                  assembly.unit().options(assembly.arch()), MergedModule.header(assembly.module()))
              : assembly.unit();
      alike.computeIfAbsent(kind, unused -> new ArrayList<>()).add(assembly);
    }
    List<List<Assembly>> batches = new ArrayList<>();
    for (List<Assembly> group : alike.values()) {
      for (int first = 0; first < group.size(); first += MAX_BATCH) {
        batches.add(group.subList(first, Math.min(group.size(), first + MAX_BATCH)));
      }
    }
    List<Assembly> left =
        Parallel.map(batches, batch -> batch.size() > 1 ? together(batch, sink) : batch).stream()
            .flatMap(List::stream)
            .toList();
    Parallel.map(
        left,
        assembly -> {
          sink.accept(assembly, assembly.cubin().listing());
          return assembly;
        });
  }

  /** Returns those that the common listing does not serve. */
  static List<Assembly> together(List<Assembly> batch, BiConsumer<Assembly, String> sink) {
    MergedModule merged = new MergedModule(batch.stream().map(Assembly::module).toList());
    List<String> listings;
    try {
      listings =
          merged.split(
              Cubin.assemble(merged.text(), batch.get(0).unit(), batch.get(0).arch()).listing());
    } catch (CompileException clash) {
      return batch;
    }
    List<Assembly> left = new ArrayList<>();
    for (int i = 0; i < batch.size(); i++) {
      if (describes(listings.get(i), batch.get(i))) {
        sink.accept(batch.get(i), listings.get(i));
      } else {
        left.add(batch.get(i));
      }
    }
    return left;
  }

  static boolean describes(String listing, Assembly assembly) {
    String image = HexFormat.of().formatHex(assembly.cubin().image());
    List<String> kernels = MergedModule.sections(listing);
    return kernels.size() == assembly.module().entries().size()
        && kernels.stream().map(Disassembler::codeOf).allMatch(image::contains);
  }

  /** The instructions' bytes as they lie in a file, in hexadecimal. */
  private static String codeOf(String listing) {
    return ENCODING
        .matcher(listing)
        .results()
        .map(
            word ->
                HexFormat.of()
                    .toHexDigits(Long.reverseBytes(HexFormat.fromHexDigitsToLong(word.group(1)))))
        .collect(Collectors.joining());
  }
}
