package dev.warpsweep.workload;

import dev.warpsweep.io.yaml.Entry;
import dev.warpsweep.trace.Dim3;
import dev.warpsweep.trace.Launch;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the launches of one variant, and unrolls their loops. */
final class LaunchReader {
  /** What a launch may leave to the loop around it, or to the top of the file. */
  static final List<String> KEYS =
      List.of(
          "kernel", "grid", "block", "cluster", "cooperative", "shared_bytes", "carveout", "args");

  private static final List<String> ITEM_KEYS =
      Stream.concat(KEYS.stream(), Stream.of("repeat", "index", "launches")).toList();
  private static final int MAX_NESTING = 8;

  /** Loops that launch nothing must end too. */
  private static final int MAX_TRIPS = 10 * Workload.MAX_LAUNCHES;

  private static final Pattern KERNEL_NAME =
      Pattern.compile("[\\w$:]+\\s*(<[\\w\\s.,:<>()+*/%!=&|?-]*>)?");

  /**
   * A launch whose values are not worked out yet.
   *
   * @param places where its keys are sought: its own item, the loops around it, and the file
   */
  private record Pending(List<Entry> places, VariantScope scope) {
    Optional<Entry> find(String key) {
      return places.stream().flatMap(place -> place.find(key).stream()).findFirst();
    }

    Entry get(String key) {
      return find(key).orElseGet(() -> places.get(0).get(key));
    }

    /** Whether an item of {@code launches} gives the key, and not the top of the file. */
    boolean overrides(String key) {
      return places.stream().limit(places.size() - 1L).anyMatch(place -> place.has(key));
    }
  }

  private final List<Pending> pending = new ArrayList<>();
  private int trips;

  LaunchReader(Entry root, VariantScope scope) {
    unroll(List.of(root), scope);
    if (pending.isEmpty()) {
      throw root.get("launches").error("expected at least one launch");
    }
  }

  int count() {
    return pending.size();
  }

  /** {@code common} are the arguments at the top of the file. */
  List<KernelCall> read(ArgumentReader arguments, List<Argument> common) {
    Map<Pending, KernelCall> done = new HashMap<>();
    // Equal launches share one object, which keeps a long loop small in memory and on the wire.
    Map<KernelCall, KernelCall> distinct = new HashMap<>();
    Function<Pending, KernelCall> reader =
        launch -> {
          List<Argument> passed =
              launch.overrides("args")
                  ? arguments.read(launch.get("args").list(), launch.scope)
                  : common;
          return distinct.computeIfAbsent(call(launch, passed), call -> call);
        };
    return pending.stream().map(launch -> done.computeIfAbsent(launch, reader)).toList();
  }

  private void unroll(List<Entry> places, VariantScope scope) {
    Entry place = places.get(0);
    if (!place.has("launches")) {
      pending.add(new Pending(places, scope));
      return;
    } else if (places.size() > MAX_NESTING) {
      throw place.error("launches nest deeper than " + MAX_NESTING + " levels");
    }
    for (Entry item : place.list("launches")) {
      repeat(Stream.concat(Stream.of(item.allowOnly(ITEM_KEYS)), places.stream()).toList(), scope);
    }
  }

  private void repeat(List<Entry> places, VariantScope scope) {
    Entry item = places.get(0);
    long repeats =
        item.find("repeat").map(count -> scope.whole(count, 0, Long.MAX_VALUE)).orElse(1L);
    Optional<String> index = item.find("index").map(name -> name.as(scope::newName));
    if (index.isPresent() && !item.has("repeat")) {
      throw item.get("index").error("has a meaning only with repeat");
    }
    countTrip(item);
    for (long trip = 0; trip < repeats; trip++) {
      unroll(places, index.isPresent() ? scope.with(index.get(), trip) : scope);
      countTrip(item);
    }
  }

  private void countTrip(Entry item) {
    if (pending.size() > Workload.MAX_LAUNCHES || ++trips > MAX_TRIPS) {
      throw item.error("more than the limit of " + Workload.MAX_LAUNCHES + " launches");
    }
  }

  private static KernelCall call(Pending launch, List<Argument> arguments) {
    VariantScope scope = launch.scope;
    Entry kernel = launch.get("kernel");
    if (kernel.isList() && launch.overrides("kernel")) {
      throw kernel.error("found a list, expected one kernel; name a parameter to sweep it");
    }
    String name = scope.substitute(kernel.isList() ? scope.substitute("kernel") : kernel.text());
    if (!KERNEL_NAME.matcher(name).matches()) {
      throw kernel.error(
          "found '" + name + "', expected a name such as saxpy or \"sgemm<BM, BN>\"");
    }
    boolean triton =
        launch
            .find("source")
            .filter(path -> scope.word(path, Variant.Source::isTriton))
            .isPresent();
    for (String key : triton ? List.of("block", "shared_bytes", "cluster") : List.<String>of()) {
      if (launch.find(key).isPresent()) {
        throw launch
            .get(key)
            .error(
                "Triton's compiler gives it, from the params num_warps, num_stages and num_ctas");
      }
    }
    return new KernelCall(
        name,
        scope.extent(launch.get("grid"), 0, Integer.MAX_VALUE),
        triton ? Dim3.ONE : scope.extent(launch.get("block"), 0, Integer.MAX_VALUE),
        launch
            .find("shared_bytes")
            .map(bytes -> (int) scope.whole(bytes, 0, Integer.MAX_VALUE))
            .orElse(0),
        launch
            .find("carveout")
            .map(pct -> (int) scope.whole(pct, Launch.DRIVER_CHOOSES, 100))
            .orElse(Launch.DRIVER_CHOOSES),
        arguments,
        launch
            .find("cluster")
            .map(blocks -> scope.extent(blocks, 1, Short.MAX_VALUE))
            .orElse(new Dim3(1, 1, 1)),
        launch.find("cooperative").filter(scope::holds).isPresent());
  }
}
