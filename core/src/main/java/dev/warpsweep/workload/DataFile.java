package dev.warpsweep.workload;

import dev.warpsweep.BadInputException;
import dev.warpsweep.io.yaml.Scalars;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A file of elements: raw little-endian bytes, or NumPy's {@code .npy}.
 *
 * @param types those that a NumPy header allows; none for a raw file
 * @param bytes of data, without the header
 * @param foreignAsBytes what the file really is, if it must not be read as raw bytes; else empty
 * @param foreign the same for wider elements
 */
record DataFile(
    Fill.File fill, List<ElementType> types, long bytes, String foreignAsBytes, String foreign) {
  private static final Pattern TYPE = Pattern.compile("'descr':\\s*'([^']*)'");
  private static final Pattern COLUMN_MAJOR = Pattern.compile("'fortran_order':\\s*True");
  private static final Pattern SHAPE = Pattern.compile("'shape':\\s*\\(([\\d, ]*)\\)");
  private static final Pattern RAW_NAME = Pattern.compile("(?i)\\.(bin|raw)$");
  private static final int LONGEST_HEADER = 1 << 16;

  static DataFile read(Path path) {
    if (!Files.isRegularFile(path)) {
      throw new BadInputException("no such file: " + path);
    }
    try (DigestInputStream in =
        new DigestInputStream(Files.newInputStream(path), MessageDigest.getInstance("SHA-256"))) {
      byte[] head = in.readNBytes(LONGEST_HEADER);
      in.transferTo(OutputStream.nullOutputStream());
      String sha256 = HexFormat.of().formatHex(in.getMessageDigest().digest());
      String text = new String(head, StandardCharsets.ISO_8859_1);
      if (text.startsWith("\u0093NUMPY")) {
        return numpy(path, text.substring(0, text.indexOf('\n', 10) + 1), sha256);
      } else if (path.toString().toLowerCase(Locale.ROOT).endsWith(".npy")) {
        throw new BadInputException(path + " does not start as a NumPy file does");
      }
      // Raw bytes may happen to look like anything, so the file's name has the last word.
      String suspect = RAW_NAME.matcher(path.toString()).find() ? "" : text;
      return new DataFile(
          new Fill.File(path.toString(), 0, sha256),
          List.of(),
          Files.size(path),
          ForeignFormat.of(suspect, true).orElse(""),
          ForeignFormat.of(suspect, false).orElse(""));
    } catch (IOException | NoSuchAlgorithmException e) {
      throw new BadInputException(path + " cannot be read (" + e + ")", e);
    }
  }

  private static DataFile numpy(Path path, String header, String sha256) throws IOException {
    Matcher type = TYPE.matcher(header);
    Matcher shape = SHAPE.matcher(header);
    if (!type.find() || !shape.find()) {
      throw new BadInputException(path + " has no NumPy header for an array of plain numbers");
    } else if (COLUMN_MAJOR.matcher(header).find()) {
      throw new BadInputException(path + " is in Fortran order; save numpy.ascontiguousarray(a)");
    }
    // NumPy has no narrow floats of its own, and saves those of ml_dtypes as so many opaque bytes.
    String name =
        switch (type.group(1)) {
          case "|b1" -> ElementType.UINT8.numpyName();
          case "<f1" -> "|V1";
          default -> type.group(1).replace("<V", "|V");
        };
    List<ElementType> types =
        Stream.of(ElementType.values()).filter(each -> each.numpyName().equals(name)).toList();
    if (types.isEmpty()) {
      throw new BadInputException(
          path + " holds '" + name + "', expected little-endian integers or floats");
    }
    long bytes = Files.size(path) - header.length();
    double elements = 1;
    for (String size : shape.group(1).split(",")) {
      elements *= size.isBlank() ? 1 : Scalars.real(size.strip());
    }
    if (elements * types.get(0).bytes() != (double) bytes) {
      throw new BadInputException(path + " is damaged: its size does not match its shape");
    }
    return new DataFile(
        new Fill.File(path.toString(), header.length(), sha256), types, bytes, "", "");
  }

  /** Why it cannot be read as elements of that type, if so. */
  Optional<String> objection(ElementType type) {
    String format = type.bytes() == 1 ? foreignAsBytes : foreign;
    if (!format.isEmpty()) {
      return Optional.of(
          fill.path()
              + " is "
              + format
              + ", not raw elements. Load the array in Python and write it with numpy.save;"
              + " if its very bytes are meant, end its name in .bin");
    } else if (!types.isEmpty() && !types.contains(type)) {
      String held = types.stream().map(ElementType::toString).collect(Collectors.joining(" or "));
      return Optional.of("the file holds " + held + ", expected " + type);
    }
    return Optional.empty();
  }
}
