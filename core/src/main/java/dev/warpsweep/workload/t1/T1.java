package dev.warpsweep.workload.t1;

import dev.warpsweep.io.yaml.Entry;
import dev.warpsweep.io.yaml.Scalars;
import dev.warpsweep.workload.expr.Expression;
import dev.warpsweep.workload.expr.Term;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads the T1 files of Kernel Tuner and KTT as workloads. Each value keeps its place in the T1
 * file, so that a later complaint about it names the right line. Expressions stay Python.
 */
public final class T1 {
  private static final List<String> AXES = List.of("X", "Y", "Z");
  private static final Pattern TYPE =
      Pattern.compile("(half|float|double)(2|4|8|16)?|u?int(8|16|32|64)?|bool");

  private final Entry root;
  private final Entry kernel;
  private final Map<String, List<Term>> lists = new HashMap<>();
  private final Map<String, Entry> macros = new LinkedHashMap<>();
  private final Map<String, Entry> workload = new LinkedHashMap<>();

  /** {@code beside} resolves a path against the file's folder. */
  public T1(Entry root, Function<String, Path> beside) {
    this.root = root;
    kernel = root.get("KernelSpecification");
    readSpace(root.get("ConfigurationSpace"));
    readKernel(beside);
    readShape();
    readArguments();
  }

  public static boolean describes(Entry root) {
    return root.isMap() && (root.has("KernelSpecification") || root.has("ConfigurationSpace"));
  }

  /** The keys of the workload file that would say the same. */
  public Entry workload() {
    return root.with(workload);
  }

  /** Parses an expression of {@link #workload}. */
  public Expression parse(String python) {
    return new Expression(python, PythonParser.parse(python, lists));
  }

  private void readSpace(Entry space) {
    Map<String, Entry> params = new LinkedHashMap<>();
    for (Entry param : space.list("TuningParameters")) {
      Entry values = param.get("Values");
      List<String> all =
          values.isList()
              ? values.list().stream().map(Entry::text).toList()
              : values.as(PythonParser::values);
      List<Term> terms = all.stream().map(text -> literal(values.with(text))).toList();
      if (lists.put(param.get("Name").text(), terms) != null) {
        throw param.error("the parameter is given twice");
      }
      macros.put(param.get("Name").text(), param.get("Name"));
      params.put(
          param.get("Name").text(),
          all.size() == 1
              ? values.with(all.get(0))
              : values.with(all.stream().map(values::with).toList()));
    }
    workload.put("params", space.with(params));
    workload.put(
        "where",
        space.with(
            space.list("Conditions").stream()
                .map(condition -> call("bool", condition.get("Expression")))
                .toList()));
  }

  private void readKernel(Function<String, Path> beside) {
    Entry language = kernel.get("Language");
    if (!language.text().equalsIgnoreCase("CUDA")) {
      throw language.error("found " + language.text() + ", expected CUDA");
    }
    workload.put("kernel", kernel.get("KernelName"));
    Entry source = kernel.get("KernelFile");
    workload.put("source", source.with(source.<String>as(path -> sourceFile(path, beside))));
    // Kernels written for Kernel Tuner test this macro before they define their own defaults.
    List<Entry> flags = new ArrayList<>(List.of(kernel.with("-Dkernel_tuner=1")));
    List<Entry> folders = new ArrayList<>();
    for (Entry option : kernel.list("CompilerOptions")) {
      if (option.text().startsWith("-I")) {
        folders.add(option.with(option.text().substring(2)));
      } else if (!option.text().matches("(-arch|--gpu-architecture)[= ]\\w+")) {
        flags.add(option);
      }
    }
    workload.put("flags", kernel.find("CompilerOptions").orElse(kernel).with(flags));
    workload.put("include", kernel.with(folders));
    kernel.find("SharedMemory").ifPresent(bytes -> workload.put("shared_bytes", whole(bytes)));
  }

  /** Kernel Tuner looks beside the file, in the folder above, and in the working folder. */
  private static String sourceFile(String path, Function<String, Path> beside) {
    return Stream.of(beside.apply(path), beside.apply("../" + path), Path.of(path).toAbsolutePath())
        .filter(Files::isRegularFile)
        .findFirst()
        .map(Path::toString)
        .orElse(path);
  }

  /** Kernel Tuner takes the grid from ProblemSize and ignores GlobalSize, which is often stale. */
  private void readShape() {
    List<Entry> problem = kernel.list("ProblemSize").stream().map(this::whole).toList();
    lists.put("ProblemSize", problem.stream().map(this::term).toList());
    boolean inThreads =
        kernel
            .find("GlobalSizeType")
            .filter(type -> type.text().equalsIgnoreCase("OpenCL"))
            .isPresent();
    List<Entry> block = new ArrayList<>();
    List<Entry> grid = new ArrayList<>();
    for (String axis : AXES) {
      Entry threads = side("LocalSize", axis);
      block.add(threads);
      if (problem.isEmpty()) {
        Entry global = side("GlobalSize", axis);
        grid.add(inThreads ? ceilDiv(global, threads.text()) : global);
      } else if (grid.size() < problem.size()) {
        String divisor =
            kernel
                .find("GridDiv" + axis)
                .filter(factors -> !factors.list().isEmpty())
                .map(
                    factors ->
                        factors.list().stream()
                            .map(factor -> "*" + whole(factor).text())
                            .collect(Collectors.joining("", "1", "")))
                .orElse(threads.text());
        grid.add(ceilDiv(problem.get(grid.size()), divisor));
      }
    }
    workload.put("block", kernel.with(block));
    workload.put("grid", kernel.with(grid));
    // Only a file for Kernel Tuner has a ProblemSize, and its kernel may read the launch as macros.
    for (int axis = 0; !problem.isEmpty() && axis < AXES.size(); axis++) {
      String name = AXES.get(axis).toLowerCase(Locale.ROOT);
      macros.putIfAbsent("block_size_" + name, block.get(axis));
      macros.putIfAbsent(
          "grid_size_" + name, axis < grid.size() ? grid.get(axis) : kernel.with("1"));
    }
    workload.put("defines", kernel.with(macros));
  }

  private void readArguments() {
    List<Entry> arguments = new ArrayList<>();
    List<Entry> constants = new ArrayList<>();
    for (Entry argument : kernel.list("Arguments")) {
      Entry memory = argument.get("MemoryType");
      switch (memory.text()) {
        case "Scalar" -> arguments.add(describe(argument, arguments.size(), false));
        case "Symbol" -> constants.add(describe(argument, arguments.size(), true));
        case "Vector" -> {
          arguments.add(describe(argument, arguments.size(), true));
          // Kernel Tuner passes such an argument, and also copies it to the symbol of its name.
          if (argument.find("MemType").filter(type -> type.text().equals("Constant")).isPresent()) {
            constants.add(arguments.get(arguments.size() - 1));
          }
        }
        default ->
            throw memory.error("found " + memory.text() + ", expected Scalar, Vector or Symbol");
      }
    }
    workload.put("args", kernel.with(arguments));
    workload.put("constants", kernel.with(constants));
  }

  private Entry describe(Entry argument, int index, boolean array) {
    Entry type = argument.get("Type");
    Matcher vector = TYPE.matcher(type.text());
    if (!vector.matches()) {
      throw type.error(
          "found " + type.text() + ", expected a type of number such as int32 or float4");
    }
    String lanes = Objects.requireNonNullElse(vector.group(2), "1");
    String element =
        type.text().equals("bool")
            ? "uint8"
            : Objects.requireNonNullElse(
                vector.group(1), type.text().replaceFirst("int$", "int32"));
    Map<String, Entry> keys = new LinkedHashMap<>();
    keys.put("name", argument.find("Name").orElse(argument.with("arg" + index)));
    keys.put("type", type.with(element));
    if (!array) {
      keys.put(
          "value",
          argument.with(Collections.nCopies(Integer.parseInt(lanes), fillValue(argument))));
      return argument.with(keys);
    }
    Entry size = whole(argument.get("Size"));
    keys.put("count", size.with(size.text() + "*" + lanes));
    Entry fill = argument.find("FillType").orElse(argument.with("Constant"));
    switch (fill.text()) {
      case "Constant" ->
          Optional.of(argument)
              .filter(a -> a.has("FillValue"))
              .filter(a -> !a.get("FillValue").text().matches("0(\\.0+)?"))
              .map(this::fillValue)
              .ifPresent(value -> keys.put("value", value));
      case "Random" -> {
        keys.put("fill", fill.with(vector.group(1) == null ? "random" : "normal"));
        keys.put(
            "seed", argument.find("RandomSeed").orElse(argument.with(Integer.toString(index))));
        if (vector.group(1) == null && argument.has("FillValue")) {
          keys.put("max", fillValue(argument));
        }
      }
      case "BinaryRaw" -> keys.put("file", argument.get("DataSource"));
      default ->
          throw fill.error(
              "found "
                  + fill.text()
                  + ", expected Constant, Random or BinaryRaw: warpsweep runs no scripts");
    }
    return argument.with(keys);
  }

  /** JSON has one type of number, so 4.0 may fill an integer. */
  private Entry fillValue(Entry argument) {
    Entry value = argument.get("FillValue");
    return argument.get("Type").text().matches(".*int.*|bool") ? whole(value) : value;
  }

  private Entry side(String key, String axis) {
    return kernel.get(key).find(axis).map(this::whole).orElse(kernel.with("1"));
  }

  private static Entry ceilDiv(Entry size, String divisor) {
    return size.with("ceil(" + size.text() + " / (" + divisor + "))");
  }

  private Entry whole(Entry python) {
    return call("int", python);
  }

  /** The argument is parsed alone first, so that a complaint quotes the file's own text. */
  private Entry call(String function, Entry argument) {
    term(argument);
    return argument.with(function + "(" + argument.text() + ")");
  }

  private Term term(Entry python) {
    return python.as(text -> PythonParser.parse(text, lists));
  }

  private static Term literal(Entry value) {
    return new Term.Literal(value.as(Scalars::typed));
  }
}
