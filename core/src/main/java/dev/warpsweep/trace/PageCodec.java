package dev.warpsweep.trace;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Script pages as bytes; docs/formats.md has the layout. A page ends only between loops, and is
 * complete in itself. Its route comes first and is not compressed, so that totals need no more.
 */
final class PageCodec {
  /** About what a page takes in memory. Every resident warp of a replay may hold one. */
  private static final int PAGE_BYTES = 20 << 10;

  private static final int ZSTD_LEVEL = 1;
  private static final int LONGEST_NUMBER_BYTES = 10;
  private static final int LONGEST_REQUEST_BYTES = LONGEST_NUMBER_BYTES * (LanePattern.LANES + 3);

  private byte[] bytes;
  private int at;

  private PageCodec(byte[] bytes) {
    this.bytes = bytes;
  }

  /** As many pages as it takes, each after its length. */
  static byte[] encode(ScriptPage piece) {
    Route route = piece.route();
    ByteArrayOutputStream pages = new ByteArrayOutputStream();
    PageCodec steps = new PageCodec(new byte[PAGE_BYTES]);
    PageCodec requests = new PageCodec(new byte[PAGE_BYTES]);
    Map<LanePattern, Integer> ids = new HashMap<>();
    for (int word = 0, request = 0; word < route.words.length; ) {
      steps.at = 0;
      requests.at = 0;
      ids.clear();
      int firstWord = word;
      for (long held = 0; held < PAGE_BYTES && word < route.words.length; ) {
        int end = route.endOfItem(word);
        held += (long) Long.BYTES * (end - word);
        for (; word < end; word = Route.next(route.words, word)) {
          long step = route.words[word];
          for (int left = step < 0 ? 0 : route.code.siteCount(Route.stretchOf(step));
              left > 0;
              left--, request++) {
            held += requests.putRequest(piece.patterns()[request], piece.offsets()[request], ids);
          }
        }
      }
      steps.putWords(route.words, firstWord, word);
      steps.put(requests.at);
      byte[] packed = Zstd.compress(Arrays.copyOf(requests.bytes, requests.at), ZSTD_LEVEL);
      ByteBuffer length = ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
      pages.writeBytes(length.putInt(steps.at + packed.length).array());
      pages.write(steps.bytes, 0, steps.at);
      pages.writeBytes(packed);
    }
    return pages.toByteArray();
  }

  static Route decodeRoute(Code code, byte[] page) {
    return new PageCodec(page).takeRoute(code);
  }

  static ScriptPage decode(Code code, byte[] page) {
    PageCodec in = new PageCodec(page);
    Route route = in.takeRoute(code);
    long length =
        Objects.checkIndex(in.take(), (long) route.requests() * LONGEST_REQUEST_BYTES + 1);
    byte[] packed = Arrays.copyOfRange(page, in.at, page.length);
    in = new PageCodec(Zstd.decompress(packed, Math.toIntExact(length)));
    LanePattern[] patterns =
        new LanePattern[Objects.checkIndex(route.requests(), (int) length + 1)];
    long[] offsets = new long[patterns.length];
    List<LanePattern> known = new ArrayList<>();
    for (int request = 0; request < patterns.length; request++) {
      int id = Math.toIntExact(in.take());
      if (id < 0) {
        known.add(in.takePattern());
      }
      patterns[request] = known.get(id < 0 ? known.size() - 1 : id);
      offsets[request] = in.take();
    }
    return new ScriptPage(route, patterns, offsets);
  }

  private void putWords(long[] words, int from, int to) {
    put(to - from);
    int mask = -1;
    for (int word = from; word < to; word = Route.next(words, word)) {
      if (words[word] >= 0) {
        put(Route.stretchOf(words[word]));
        put((int) words[word] ^ mask);
        mask = (int) words[word];
      } else {
        put(-Route.bodyWords(words[word]));
        put(Route.bodyRequests(words[word]));
        for (int index = word + 1; index < Route.next(words, word); index++) {
          put(words[index]);
        }
      }
    }
  }

  private Route takeRoute(Code code) {
    long[] words = new long[(int) Objects.checkIndex(take(), bytes.length)];
    int mask = -1;
    for (int word = 0; word < words.length; word = Route.next(words, word)) {
      int first = Math.toIntExact(take());
      if (first >= 0) {
        mask ^= (int) take();
        words[word] = Route.stepWord(first, mask);
      } else {
        words[word] = Route.loopWord(-first, (int) take());
        for (int index = word + 1; index < Route.next(words, word); index++) {
          words[index] = take();
        }
      }
    }
    return new Route(code, words);
  }

  /** Returns the memory that the request will take when it is decoded. */
  private int putRequest(LanePattern pattern, long offset, Map<LanePattern, Integer> ids) {
    Integer id = ids.putIfAbsent(pattern, ids.size());
    put(id == null ? -1 : id);
    if (id == null) {
      long bits = 0;
      for (int rank = 1; rank < pattern.activeLanes(); rank++) {
        bits |= pattern.offsetOfRank(rank);
      }
      int unitLog2 = bits == 0 ? 0 : Long.numberOfTrailingZeros(bits);
      put(pattern.mask());
      put(unitLog2);
      for (int rank = 1; rank < pattern.activeLanes(); rank++) {
        put((pattern.offsetOfRank(rank) - pattern.offsetOfRank(rank - 1)) >> unitLog2);
      }
    }
    put(offset);
    return ScriptPage.REQUEST_BYTES + (id == null ? pattern.heapBytes() : 0);
  }

  private LanePattern takePattern() {
    int mask = (int) take();
    int unitLog2 = (int) take();
    long[] offsets = new long[Integer.bitCount(mask)];
    for (int rank = 1; rank < offsets.length; rank++) {
      offsets[rank] = offsets[rank - 1] + (take() << unitLog2);
    }
    return mask == 0 ? LanePattern.EMPTY : new LanePattern(mask, offsets);
  }

  /** A zigzag varint: seven bits a byte, with the sign in the lowest bit. */
  private void put(long number) {
    if (at + LONGEST_NUMBER_BYTES > bytes.length) {
      bytes = Arrays.copyOf(bytes, 2 * bytes.length);
    }
    long left = (number << 1) ^ (number >> 63);
    for (; (left & ~0x7fL) != 0; left >>>= 7) {
      bytes[at++] = (byte) (left | 0x80);
    }
    bytes[at++] = (byte) left;
  }

  private long take() {
    long zigzag = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes[at++];
      zigzag |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return (zigzag >>> 1) ^ -(zigzag & 1);
      }
    }
  }
}
