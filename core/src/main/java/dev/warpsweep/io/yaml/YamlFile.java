package dev.warpsweep.io.yaml;

import dev.warpsweep.BadInputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Parses the YAML files that people write. No value is given a type until it is asked for one. */
public final class YamlFile {
  public static final int MAX_BYTES = 1 << 20;
  private static final int MAX_DEPTH = 32;
  private static final int MAX_ALIASES = 1000;

  private YamlFile() {}

  public static Entry read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return read(file.toString(), in);
    } catch (NoSuchFileException e) {
      throw new BadInputException(file + ": no such file", e);
    } catch (IOException e) {
      throw new BadInputException(file + ": cannot be read (" + e + ")", e);
    }
  }

  /** Reads a stream that messages will call {@code name}. */
  public static Entry read(String name, InputStream in) throws IOException {
    if (name.matches("(?is).*\\.cuh?")) {
      throw new BadInputException(
          name + " is source code; 'warpsweep init' writes a workload file for it");
    }
    byte[] bytes = in.readNBytes(MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      throw new BadInputException(name + ": larger than the limit of 1 MiB for a YAML file");
    }
    if (name.endsWith(".json")) {
      // JSON is YAML, apart from its tabs. Those stand only between values.
      for (int at = 0; at < bytes.length; at++) {
        bytes[at] = bytes[at] == '\t' ? (byte) ' ' : bytes[at];
      }
    }
    LoaderOptions options = new LoaderOptions();
    options.setNestingDepthLimit(MAX_DEPTH);
    options.setMaxAliasesForCollections(MAX_ALIASES);
    try (Reader reader = new UnicodeReader(new ByteArrayInputStream(bytes))) {
      StringWriter text = new StringWriter();
      reader.transferTo(text);
      // Text copied from a web page has no-break spaces, which look like those that YAML wants.
      Node root =
          new Yaml(options).compose(new StringReader(text.toString().replace('\u00a0', ' ')));
      if (root == null) {
        throw new BadInputException(name + ": the file is empty");
      }
      return new Entry(name, "", root);
    } catch (MarkedYAMLException e) {
      Mark mark = e.getProblemMark();
      String context = e.getContext() == null ? "" : e.getContext() + ", ";
      throw new BadInputException(
          name + ":" + (mark.getLine() + 1) + ": not valid YAML: " + context + e.getProblem(), e);
    } catch (YAMLException e) {
      throw new BadInputException(name + ": not valid YAML: " + e.getMessage(), e);
    } catch (CharacterCodingException e) {
      throw new BadInputException(name + ": not UTF-8 text; save it as UTF-8", e);
    }
  }
}
