package dev.warpsweep.io.json;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.EnumNamingStrategies;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.warpsweep.BadInputException;
import dev.warpsweep.Digests;
import dev.warpsweep.io.files.LocalStore;
import dev.warpsweep.io.parquet.DamagedFileException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/**
 * The JSON file that goes with a folder of tables: a record's fields, between the name and version
 * of the format and a digest of it all. The digest ignores layout, so changed line ends do no harm.
 *
 * @param format what the file is, such as {@code warpsweep-trace}
 */
public record SealedJson<T>(String format, int version, Class<T> type) {
  /** Maps records to JSON with keys and enum constants in snake case. */
  public static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .enumNamingStrategy(EnumNamingStrategies.SNAKE_CASE)
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          // A method such as isEmpty() is no field, and would make the file unreadable.
          .visibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE)
          .defaultSetterInfo(JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
          .build();

  /** A file's contents and their digest. */
  public record Sealed<T>(T contents, String digest) {}

  public Sealed<T> write(Path file, T contents) throws IOException {
    ObjectNode root = MAPPER.createObjectNode().put("format", format).put("version", version);
    // Through text, so that the digest is of the tree that a reader will see.
    root.setAll((ObjectNode) MAPPER.readTree(MAPPER.writeValueAsBytes(contents)));
    String digest = Digests.of(MAPPER.writeValueAsBytes(root));
    root.put("digest", digest);
    LocalStore.write(file, MAPPER.writerWithDefaultPrettyPrinter().writeValueAsBytes(root));
    return new Sealed<>(contents, digest);
  }

  public Sealed<T> read(Path file) {
    return read(file, root -> {});
  }

  /** {@code complete} adds the keys that the file may lack, once its digest has been checked. */
  public Sealed<T> read(Path file, Consumer<ObjectNode> complete) {
    try (InputStream in = Files.newInputStream(file)) {
      JsonNode tree = MAPPER.readTree(in);
      if (!(tree instanceof ObjectNode root) || !format.equals(root.path("format").asText())) {
        throw new BadInputException(file + ": expected \"format\": \"" + format + "\"");
      }
      if (root.path("version").asInt() > version) {
        throw new BadInputException(
            file
                + " has format version "
                + root.path("version")
                + ", and this warpsweep reads up to version "
                + version
                + ": use a newer warpsweep");
      }
      String digest = root.path("digest").asText();
      root.remove("digest");
      if (!digest.equals(Digests.of(MAPPER.writeValueAsBytes(root)))) {
        throw new DamagedFileException(file, "it was changed after it was written");
      }
      root.remove(List.of("format", "version"));
      complete.accept(root);
      return new Sealed<>(MAPPER.treeToValue(root, type), digest);
    } catch (NoSuchFileException e) {
      throw new BadInputException(file + " does not exist", e);
    } catch (JsonProcessingException e) {
      String line = e.getLocation() == null ? "" : "line " + e.getLocation().getLineNr() + ": ";
      throw new DamagedFileException(file, line + e.getOriginalMessage(), e);
    } catch (IOException e) {
      throw new BadInputException("cannot read " + file + ": " + e.getMessage(), e);
    }
  }
}
