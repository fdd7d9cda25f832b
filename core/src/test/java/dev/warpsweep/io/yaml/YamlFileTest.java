package dev.warpsweep.io.yaml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpsweep.BadInputException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class YamlFileTest {
  private static Entry read(String text, Charset charset) throws IOException {
    return YamlFile.read("f.yaml", new ByteArrayInputStream(text.getBytes(charset)));
  }

  private static Entry read(String text) throws IOException {
    return read(text, StandardCharsets.UTF_8);
  }

  @Test
  void byteOrderMarksNoBreakSpacesAndWindowsLineEndsChangeNothing() throws IOException {
    for (Charset charset : List.of(StandardCharsets.UTF_8, StandardCharsets.UTF_16LE)) {
      Entry root = read("\uFEFFname: café\r\nways:\u00a0'8'\r\n", charset);
      assertThat(root.get("name").text()).isEqualTo("café");
      assertThat(root.get("ways").as(Scalars::whole)).isEqualTo(8);
    }
  }

  @Test
  void anotherEncodingIsNamedAsTheCause() {
    assertThatThrownBy(() -> read("name: café\n", StandardCharsets.ISO_8859_1))
        .hasMessage("f.yaml: not UTF-8 text; save it as UTF-8");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      ways: 010                  | f.yaml:1: ways: '010' could be octal or decimal
      ways: 1e6                  | f.yaml:1: ways: found '1e6', expected a whole number
      ways: no                   | f.yaml:1: ways: found 'no', expected a whole number
      ways: 99999999999999999999 | does not fit in 64 bits
      ways:                      | found nothing, expected a single value
      ways: [8]                  | found a list, expected a single value
      ways: !A                   | put the value in quotes
      {ways: 1, ways: 2}         | the key 'ways' is given twice
      Wyas: 1                    | unknown key 'Wyas'; did you mean 'ways'?
      sets: 1                    | the key 'ways' is missing
      ways: [8                   | f.yaml:1: not valid YAML
      """)
  void aDoubtfulValueIsRefusedWithItsPlace(String text, String message) {
    assertThatThrownBy(
            () -> read(text).allowOnly(List.of("ways", "sets")).get("ways").as(Scalars::whole))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void nestedAndDottedKeysAreTheSame() throws IOException {
    assertThat(read("l2: {ways: 8}\nl2.sets: 4").dotted()).containsOnlyKeys("l2.ways", "l2.sets");
    assertThatThrownBy(() -> read("l2: {ways: 8}\nl2.ways: 4").dotted())
        .hasMessageContaining("twice");
  }

  @Test
  void filesPastTheLimitsAreRefused() {
    assertThatThrownBy(() -> read("#".repeat(YamlFile.MAX_BYTES + 1)))
        .hasMessageContaining("1 MiB");
    assertThatThrownBy(() -> read("[".repeat(5000))).isInstanceOf(BadInputException.class);
    assertThatThrownBy(() -> read("&a {k: *a}").dotted()).hasMessageContaining("too deeply");
  }
}
