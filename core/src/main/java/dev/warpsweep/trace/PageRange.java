package dev.warpsweep.trace;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.zip.CRC32;

/**
 * Pages of one script that follow one another in a file, each after its length. Only the trace's
 * own packages use this class.
 *
 * @param checksum the CRC-32 of all the bytes
 */
public record PageRange(
    PageFile file, long offset, long bytes, int checksum, long instructions, long requests) {
  private static final int COPY_BYTES = 1 << 20;

  /** Cuts a script or a piece of one into pages, and puts them in a temporary file. */
  static PageRange spill(ScriptPage piece) {
    byte[] pages = PageCodec.encode(piece);
    CRC32 crc = new CRC32();
    crc.update(pages);
    PageFile file = PageFile.temporary();
    return new PageRange(
        file,
        file.append(pages),
        pages.length,
        (int) crc.getValue(),
        piece.route().instructions(),
        piece.requests());
  }

  public void copyTo(OutputStream out) throws IOException {
    for (long at = 0; at < bytes; at += COPY_BYTES) {
      out.write(piece(at));
    }
  }

  /** Reads all the bytes, and names the file unless they have the checksum. */
  public void verify() {
    CRC32 crc = new CRC32();
    for (long at = 0; at < bytes; at += COPY_BYTES) {
      crc.update(piece(at));
    }
    if ((int) crc.getValue() != checksum) {
      throw file.damaged("a script's pages are not those that were written", null);
    }
  }

  private byte[] piece(long at) {
    return file.read(offset + at, (int) Math.min(COPY_BYTES, bytes - at));
  }

  /** The page whose length stands {@code at} bytes into the range. */
  byte[] read(long at) {
    int length =
        ByteBuffer.wrap(file.read(offset + at, Integer.BYTES))
            .order(ByteOrder.LITTLE_ENDIAN)
            .getInt();
    checked(() -> Objects.checkFromIndexSize(at + Integer.BYTES, length, bytes));
    return file.read(offset + at + Integer.BYTES, length);
  }

  ScriptPage decode(byte[] page, Route outline) {
    return checked(
        () -> {
          ScriptPage decoded = PageCodec.decode(outline.code, page);
          for (int site : decoded.route().sites) {
            Objects.checkIndex(outline.slots[site], outline.sites.length);
          }
          return decoded;
        });
  }

  /** Reads the pages' routes alone, and checks that they add up to {@link #instructions}. */
  void forEachRoute(Code code, Consumer<Route> action) {
    long left = instructions;
    for (long at = 0; at < bytes; ) {
      byte[] page = read(at);
      Route route = checked(() -> PageCodec.decodeRoute(code, page));
      at += Integer.BYTES + page.length;
      left -= route.instructions();
      if (left < 0 || (left > 0 && at == bytes)) {
        throw file.damaged("a script has a wrong number of instructions", null);
      }
      action.accept(route);
    }
  }

  private <T> T checked(Supplier<T> decoder) {
    try {
      return decoder.get();
    } catch (RuntimeException e) {
      throw file.damaged("a page cannot be decoded", e);
    }
  }
}
