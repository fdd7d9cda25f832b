package dev.warpsweep.workload;

import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Knows the files whose bytes are not their numbers, so that none is read as raw elements. */
final class ForeignFormat {
  private static final Map<String, String> MAGIC =
      Map.ofEntries(
          Map.entry("PK\u0003\u0004", "a zip archive, such as an .npz, .pt or .xlsx file"),
          Map.entry("\u001f\u008b\u0008|\u00fd7zXZ|\\(\u00b5/\u00fd|BZh\\d1AY", "compressed"),
          Map.entry("\u0089HDF|MATLAB |CDF[\u0001\u0002]", "an HDF5, MATLAB or NetCDF file"),
          Map.entry(
              "\u0089PNG|\u00ff\u00d8\u00ff.{3}(JFIF|Exif)|GIF8[79]a|BM.{4}\0{4}|II\\*\0|MM\0\\*|P[56]\\s+[#\\d]",
              "an image"),
          Map.entry("RIFF.{4}(WAVE|WEBP)", "a sound or an image"),
          Map.entry("PAR1|ARROW1|\u00d0\u00cf\u0011\u00e0", "a table"),
          Map.entry("\u0080[\u0004\u0005]\u0095|\u0080\u0002\u008a\n", "a Python pickle"),
          Map.entry(".{4}\0{4}\\{\"|GGUF", "a file of named tensors"));
  private static final String TEXT_SIGNS = "\t\n\r\u001a";
  private static final String NUMBER_SIGNS = "0123456789+-.eE,;|\"'[]" + " \t\n\r";

  private ForeignFormat() {}

  /**
   * What the file is, if it is not raw.
   *
   * @param head its first bytes, one to a character
   * @param ofBytes whether the elements are single bytes, as a kernel that reads prose takes them
   */
  static Optional<String> of(String head, boolean ofBytes) {
    return MAGIC.entrySet().stream()
        .filter(magic -> Pattern.compile(magic.getKey(), Pattern.DOTALL).matcher(head).lookingAt())
        .map(Map.Entry::getValue)
        .findFirst()
        .or(() -> isText(head, ofBytes) ? Optional.of("text") : Optional.empty());
  }

  private static boolean isText(String head, boolean mustBeNumbers) {
    boolean utf16 = head.startsWith("\u00ff\u00fe") || head.startsWith("\u00fe\u00ff");
    String text = utf16 ? head.replace("\0", "") : head;
    if (text.chars().anyMatch(c -> c < ' ' && TEXT_SIGNS.indexOf(c) < 0)
        || text.chars().noneMatch(c -> c == '\n' || Character.isDigit(c))) {
      return false;
    }
    long plain =
        text.chars().filter(c -> mustBeNumbers ? NUMBER_SIGNS.indexOf(c) >= 0 : c < 0x80).count();
    return 2 * plain > text.length();
  }
}
