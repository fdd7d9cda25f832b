package dev.warpsweep.io.yaml;

import dev.warpsweep.BadInputException;
import dev.warpsweep.Spelling;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.yaml.snakeyaml.DumperOptions.FlowStyle;
import org.yaml.snakeyaml.DumperOptions.ScalarStyle;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;

/** A value in a YAML file. Whatever is wrong with it is reported with its file, line and key. */
public final class Entry {
  private final String file;
  private final String path;
  private final Node node;

  Entry(String file, String path, Node node) {
    this.file = file;
    this.path = path;
    this.node = node;
    if (!node.getTag().startsWith(Tag.PREFIX)) {
      throw error("YAML reads '" + node.getTag() + "' as a tag; put the value in quotes");
    }
  }

  /** Such as {@code matmul.yaml:7: args[1].count}. */
  public String location() {
    return file + ":" + (node.getStartMark().getLine() + 1) + (path.isEmpty() ? "" : ": " + path);
  }

  public BadInputException error(String message) {
    return new BadInputException(location() + ": " + message);
  }

  /** Runs {@code reader} on the text, and puts this location in front of its complaint. */
  public <T> T as(Function<String, T> reader) {
    String text = text();
    try {
      return reader.apply(text);
    } catch (BadInputException e) {
      throw error(String.valueOf(e.getMessage()));
    }
  }

  public boolean isMap() {
    return node instanceof MappingNode;
  }

  public boolean isList() {
    return node instanceof SequenceNode;
  }

  /** The scalar as written, without its quotes. */
  public String text() {
    if (node instanceof ScalarNode scalar && !scalar.getValue().isBlank()) {
      return scalar.getValue().strip();
    }
    throw error("found " + kind() + ", expected a single value");
  }

  /** The items of a list. Any other value counts as a list of one. */
  public List<Entry> list() {
    if (!(node instanceof SequenceNode sequence)) {
      return List.of(this);
    }
    List<Entry> items = new ArrayList<>();
    for (Node item : sequence.getValue()) {
      items.add(new Entry(file, path + "[" + items.size() + "]", item));
    }
    return items;
  }

  /** The keys and values of a map, in file order. */
  public Map<String, Entry> map() {
    if (!(node instanceof MappingNode mapping)) {
      throw error("found " + kind() + ", expected lines of the form 'key: value'");
    }
    Map<String, Entry> entries = new LinkedHashMap<>();
    for (NodeTuple tuple : mapping.getValue()) {
      Entry key = new Entry(file, path, tuple.getKeyNode());
      String name = key.text();
      Entry value =
          new Entry(file, path.isEmpty() ? name : path + "." + name, tuple.getValueNode());
      if (entries.put(name, value) != null) {
        throw key.error("the key '" + name + "' is given twice");
      }
    }
    return entries;
  }

  /** A map whose nested maps are flattened to dotted keys: {@code l2: {ways: 8}} is l2.ways. */
  public Map<String, Entry> dotted() {
    Map<String, Entry> flat = new LinkedHashMap<>();
    flatten("", flat, Collections.newSetFromMap(new IdentityHashMap<>()));
    return flat;
  }

  private void flatten(String prefix, Map<String, Entry> flat, Set<Node> seen) {
    if (!seen.add(node) && flat.size() + prefix.length() > 1000) {
      throw error("aliases nest too deeply");
    }
    map()
        .forEach(
            (key, value) -> {
              if (value.isMap()) {
                value.flatten(prefix + key + ".", flat, seen);
              } else if (flat.put(prefix + key, value) != null) {
                throw value.error("the key is given twice");
              }
            });
  }

  /** Refuses any other key of this map, naming the nearest right one. */
  public Entry allowOnly(Collection<String> keys) {
    map();
    for (NodeTuple tuple : ((MappingNode) node).getValue()) {
      Entry key = new Entry(file, path, tuple.getKeyNode());
      if (!keys.contains(key.text())) {
        throw key.error(Spelling.unknown("key", key.text(), keys) + key.hint());
      }
    }
    return this;
  }

  public Optional<Entry> find(String key) {
    return Optional.ofNullable(map().get(key));
  }

  public boolean has(String key) {
    return find(key).isPresent();
  }

  public Entry get(String key) {
    return find(key).orElseThrow(() -> error("the key '" + key + "' is missing"));
  }

  /** The items under {@code key}; none if it is absent. */
  public List<Entry> list(String key) {
    return find(key).map(Entry::list).orElse(List.of());
  }

  /** Another value in this one's place, for files that are translated before they are read. */
  public Entry with(String text) {
    Mark mark = node.getStartMark();
    return new Entry(file, path, new ScalarNode(Tag.STR, text, mark, mark, ScalarStyle.PLAIN));
  }

  public Entry with(List<Entry> items) {
    List<Node> nodes = items.stream().map(item -> item.node).toList();
    Mark mark = node.getStartMark();
    return new Entry(
        file, path, new SequenceNode(Tag.SEQ, true, nodes, mark, mark, FlowStyle.AUTO));
  }

  public Entry with(Map<String, Entry> entries) {
    List<NodeTuple> tuples = new ArrayList<>();
    entries.forEach((key, value) -> tuples.add(new NodeTuple(value.with(key).node, value.node)));
    Mark mark = node.getStartMark();
    return new Entry(
        file, path, new MappingNode(Tag.MAP, true, tuples, mark, mark, FlowStyle.AUTO));
  }

  private String hint() {
    if (text().contains(":")) {
      return " (a colon needs a space after it)";
    }
    return text().contains(")") ? " (inside { }, quote a value that has a comma)" : "";
  }

  private String kind() {
    if (node instanceof ScalarNode scalar) {
      return scalar.getValue().isBlank() ? "nothing" : "'" + scalar.getValue() + "'";
    }
    return isList() ? "a list" : "a map";
  }
}
