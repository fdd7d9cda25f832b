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
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A file of elements: raw little-endian bytes, or NumPy's {@code .npy}.
 *
 * @param numpyType such as {@code <f4}; empty for a raw file
 * @param bytes of data, without the header
 */
record DataFile(Fill.File fill, String numpyType, long bytes) {
  private static final Pattern TYPE = Pattern.compile("'descr':\\s*'([^']*)'");
  private static final Pattern COLUMN_MAJOR = Pattern.compile("'fortran_order':\\s*True");
  private static final Pattern SHAPE = Pattern.compile("'shape':\\s*\\(([\\d, ]*)\\)");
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
      return new DataFile(new Fill.File(path.toString(), 0, sha256), "", Files.size(path));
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
    String name = type.group(1).equals("|b1") ? ElementType.UINT8.numpyName() : type.group(1);
    long bytes = Files.size(path) - header.length();
    DataFile file =
        new DataFile(new Fill.File(path.toString(), header.length(), sha256), name, bytes);
    double elements = 1;
    for (String size : shape.group(1).split(",")) {
      elements *= size.isBlank() ? 1 : Scalars.real(size.strip());
    }
    if (elements * file.type().orElseThrow().bytes() != (double) bytes) {
      throw new BadInputException(path + " is damaged: its size does not match its shape");
    }
    return file;
  }

  /** The type that the file states, if it does. */
  Optional<ElementType> type() {
    if (numpyType.isEmpty()) {
      return Optional.empty();
    }
    for (ElementType type : ElementType.values()) {
      if (type.numpyName().equals(numpyType)) {
        return Optional.of(type);
      }
    }
    throw new BadInputException(
        fill.path() + " holds '" + numpyType + "', expected little-endian integers or floats");
  }
}
