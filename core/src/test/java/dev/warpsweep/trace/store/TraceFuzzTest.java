package dev.warpsweep.trace.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.warpsweep.Digests;
import dev.warpsweep.cli.Invocation;
import dev.warpsweep.io.files.LocalStore;
import dev.warpsweep.io.json.SealedJson;
import dev.warpsweep.io.parquet.Column;
import dev.warpsweep.io.parquet.EncodedColumn;
import dev.warpsweep.io.parquet.TableReader;
import dev.warpsweep.io.parquet.TableWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Traces as a faulty writer would make them: one value is wrong, and every checksum holds. For a
 * long run, set {@code fuzz.rounds}, and {@code fuzz.trace} to another trace.
 */
class TraceFuzzTest {
  private static final String EXAMPLES = "src/test/resources/dev/warpsweep/";
  private static final long[] NUMBERS = {
    -1, 0, 1, 2, 3, 33, 255, 1 << 16, Integer.MAX_VALUE, Integer.MIN_VALUE, 1L << 40, Long.MAX_VALUE
  };
  private static final String[] WORDS = {
    "",
    "x",
    "shared",
    "local",
    "constant",
    "texture",
    "atomic",
    "async_store",
    "managed",
    "operand",
    "wait",
    "value",
    "BAR.SYNC"
  };

  @TempDir Path folder;
  private final SplittableRandom random = new SplittableRandom(0);

  @ParameterizedTest
  @ValueSource(strings = {"format-1/trace", "format-3/trace"})
  @Timeout(value = 10, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void anyValueGivesAResultOrNamesTheTrace(String example) throws IOException {
    LocalStore disk = new LocalStore();
    Path trace = folder.resolve("trace");
    List<String> faults = new ArrayList<>();
    int rounds = Integer.getInteger("fuzz.rounds", 120);
    int refused = 0;
    for (int round = 0; round < rounds; round++) {
      disk.copy(System.getProperty("fuzz.trace", EXAMPLES + example), disk, trace.toString());
      String change =
          change(trace, round % 2 == 0 ? this::changeKey : manifest -> changeCell(trace, manifest));
      Invocation sweep =
          Invocation.of("sweep", trace, "--arch", "t4", "--out", folder.resolve("out"));
      for (Invocation run : List.of(sweep, Invocation.of("inspect", trace))) {
        if (run.status() != 0 && !(run.status() == 2 && run.err().contains(trace.toString()))) {
          faults.add(change + ": " + run.err());
        }
      }
      refused += sweep.status() == 0 ? 0 : 1;
    }
    assertThat(faults).isEmpty();
    assertThat(refused).isBetween(1, rounds - 1);
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aHugeCountOfTripsOrBlocksIsNamedBeforeAnythingFollowsIt() throws IOException {
    LocalStore disk = new LocalStore();
    Path trace = folder.resolve("trace");
    for (String[] cell : new String[][] {{"loops", "trips"}, {"blocks", "count"}}) {
      for (long count : new long[] {1L << 40, Long.MAX_VALUE, 0, -1}) {
        disk.copy(EXAMPLES + "format-3/trace", disk, trace.toString());
        change(
            trace,
            manifest ->
                changeCell(
                    trace, manifest, cell[0], field -> field.name().equals(cell[1]), was -> count));
        assertThatThrownBy(() -> StoredTrace.open(trace).chunk(0))
            .hasMessageStartingWith(trace + " is damaged: chunk 0");
      }
    }
  }

  /** Changes a trace, and says how. */
  private interface Change {
    String apply(ObjectNode manifest) throws IOException;
  }

  /** Seals the manifest again after the change. */
  private static String change(Path trace, Change change) throws IOException {
    Path file = trace.resolve(Contents.FILE);
    ObjectNode manifest = (ObjectNode) SealedJson.MAPPER.readTree(file.toFile());
    manifest.remove("digest");
    String changed = change.apply(manifest);
    manifest.put("digest", Digests.of(SealedJson.MAPPER.writeValueAsBytes(manifest)));
    SealedJson.MAPPER.writeValue(file.toFile(), manifest);
    return changed;
  }

  private String changeKey(ObjectNode manifest) {
    List<Map.Entry<ObjectNode, String>> keys = new ArrayList<>();
    collect(manifest, keys);
    Map.Entry<ObjectNode, String> key = keys.get(random.nextInt(keys.size()));
    JsonNode old = key.getKey().get(key.getValue());
    Object value = null;
    if (random.nextInt(8) > 0) {
      value = old.isArray() ? List.of() : old.isNumber() ? number(old.asLong()) : word();
    }
    key.getKey().set(key.getValue(), SealedJson.MAPPER.valueToTree(value));
    return key.getValue() + " = " + value;
  }

  private static void collect(JsonNode node, List<Map.Entry<ObjectNode, String>> keys) {
    if (node instanceof ObjectNode object) {
      object.fieldNames().forEachRemaining(name -> keys.add(Map.entry(object, name)));
    }
    node.forEach(child -> collect(child, keys));
  }

  private String changeCell(Path trace, ObjectNode manifest) throws IOException {
    ObjectNode digests = (ObjectNode) manifest.get("tables");
    String name = List.copyOf(digests.properties()).get(random.nextInt(digests.size())).getKey();

    return changeCell(
        trace,
        manifest,
        name,
        field -> true,
        was ->
            was instanceof Number n
                ? number(n.longValue())
                : was instanceof Boolean b ? !b : word());
  }

  private String changeCell(
      Path trace,
      ObjectNode manifest,
      String name,
      Predicate<Column.Field> among,
      UnaryOperator<Object> newValue)
      throws IOException {
    ObjectNode digests = (ObjectNode) manifest.get("tables");
    Path file = Contents.tableFile(trace, name);
    TableReader table = new TableReader(file, digests.get(name).asText());
    // The column of chunk numbers is there for other readers.
    List<Column.Field> fields =
        table.schema().stream().filter(field -> !field.name().equals("chunk")).toList();
    List<Column.Field> candidates = fields.stream().filter(among).toList();
    Column.Field chosen = candidates.get(random.nextInt(candidates.size()));
    List<List<EncodedColumn>> groups = new ArrayList<>();
    Object[] value = {null};
    for (int group = 0; group < table.groups(); group++) {
      List<EncodedColumn> columns = new ArrayList<>();
      for (Column.Field field : fields) {
        Column old = table.column(group, field.name());
        int changed = group == 0 && field.equals(chosen) ? random.nextInt(old.size()) : -1;
        if (changed >= 0) {
          value[0] = newValue.apply(old.get(changed));
        }
        columns.add(
            EncodedColumn.of(
                Column.of(field, old.size(), row -> row == changed ? value[0] : old.get(row))));
      }
      groups.add(columns);
    }
    try (TableWriter writer = new TableWriter(Files.newOutputStream(file))) {
      for (List<EncodedColumn> columns : groups) {
        writer.add(columns);
      }
      digests.put(name, writer.finish());
    }
    return name + "." + chosen.name() + " = " + value[0];
  }

  private Object number(long old) {
    return random.nextBoolean()
        ? old + random.nextInt(-2, 3)
        : NUMBERS[random.nextInt(NUMBERS.length)];
  }

  private String word() {
    return WORDS[random.nextInt(WORDS.length)];
  }
}
