package dev.warpsweep.cache;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class SectoredCacheTest {
  /** One set, written the plain way. */
  private static final class PlainSet {
    final List<Long> lines = new ArrayList<>();
    final Map<Long, Integer> sectors = new HashMap<>();
    final Map<Long, Long> standing = new HashMap<>();
    final Map<Integer, Long> lastUse = new HashMap<>();
    long clock;

    int use(long line, int wanted, int ways, Replacement policy) {
      boolean hit = lines.contains(line);
      if (!hit && lines.size() < ways) {
        lines.add(line);
      } else if (!hit) {
        sectors.remove(lines.set(victim(ways, policy), line));
      }
      lastUse.put(lines.indexOf(line), ++clock);
      if (policy == Replacement.SRRIP) {
        standing.put(line, hit ? 3L : 1L);
      } else if (!hit || policy == Replacement.LRU) {
        standing.put(line, clock);
      }
      int held = sectors.getOrDefault(line, 0);
      sectors.put(line, held | wanted);
      return held;
    }

    int victim(int ways, Replacement policy) {
      if (policy == Replacement.PLRU) {
        return staleHalf(0, ways);
      }
      long weakest = Collections.min(lines, Comparator.comparing(standing::get));
      long age = policy == Replacement.SRRIP ? standing.get(weakest) : 0;
      lines.forEach(line -> standing.merge(line, -age, Long::sum));
      return lines.indexOf(weakest);
    }

    int staleHalf(int low, int high) {
      int middle = (low + high) / 2;
      return high - low == 1
          ? low
          : newest(low, middle) < newest(middle, high)
              ? staleHalf(low, middle)
              : staleHalf(middle, high);
    }

    long newest(int low, int high) {
      return IntStream.range(low, high).mapToLong(lastUse::get).max().orElseThrow();
    }
  }

  @Property(seed = "1", tries = 200)
  void itAgreesWithAPlainCache(
      @ForAll long seed,
      @ForAll Replacement policy,
      @ForAll @IntRange(min = 1, max = 64) int ways,
      @ForAll @IntRange(min = 1, max = 7) int sets) {
    SectoredCache cache = new SectoredCache(sets, ways, policy);
    Map<Integer, PlainSet> plain = new HashMap<>();
    Random random = new Random(seed);
    for (int step = 0; step < 1500; step++) {
      long line = random.nextInt(sets * ways) + ((long) random.nextInt(2) << 35);
      int wanted = 1 << random.nextInt(8);
      int slot = cache.use(line, false);
      int held = cache.valid(slot);
      cache.validate(slot, wanted);
      if (policy != Replacement.RANDOM) {
        assertThat(held)
            .isEqualTo(
                plain
                    .computeIfAbsent(
                        SectoredCache.setOf(cache.placeOf(line)), unused -> new PlainSet())
                    .use(line, wanted, ways, policy));
      }
      assertThat(cache.find(cache.placeOf(line), line)).isEqualTo(slot);
    }
  }

  @Property(seed = "1", tries = 100)
  void everyPolicyHoldsARunOfLinesThatFillsItExactly(
      @ForAll Replacement policy,
      @ForAll @IntRange(min = 1, max = 64) int ways,
      @ForAll @IntRange(min = 1, max = 50) int sets) {
    SectoredCache cache = new SectoredCache(sets, ways, policy);
    LongStream.range(0, sets * ways).forEach(line -> cache.use(line, false));
    assertThat(
            LongStream.range(0, sets * ways)
                .allMatch(line -> cache.find(cache.placeOf(line), line) != SectoredCache.ABSENT))
        .isTrue();
  }

  @Property(seed = "1", tries = 100)
  void theColdestDirtyLineIsTheOneUsedLongestAgo(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 64) int ways) {
    SectoredCache cache = new SectoredCache(1, ways, Replacement.LRU);
    List<Long> dirtyOldestFirst = new ArrayList<>();
    Random random = new Random(seed);
    for (int step = 0; step < 300; step++) {
      Long line = random.nextLong(ways);
      int slot = cache.use(line, false);
      if (dirtyOldestFirst.remove(line) || random.nextBoolean()) {
        dirtyOldestFirst.add(line);
        cache.markDirty(slot, 1);
        assertThat(cache.dirtyLines(cache.placeOf(line))).isEqualTo(dirtyOldestFirst.size());
      }
      if (dirtyOldestFirst.size() > ways / 2) {
        int coldest = cache.coldestDirty(slot);
        assertThat(cache.line(coldest)).isEqualTo(dirtyOldestFirst.remove(0));
        cache.clean(coldest);
      }
    }
  }

  @Test
  void aPowerOfTwoStrideReachesEveryPlace() {
    Spread spread = new Spread(32);
    assertThat(
            LongStream.range(0, 512)
                .mapToInt(step -> spread.placeOf(step << 12))
                .distinct()
                .count())
        .isEqualTo(32);
  }
}
