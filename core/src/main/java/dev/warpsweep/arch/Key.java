package dev.warpsweep.arch;

import dev.warpsweep.BadInputException;
import dev.warpsweep.Spelling;
import dev.warpsweep.cache.SectoredCache;
import dev.warpsweep.io.yaml.Scalars;
import dev.warpsweep.plugin.Hook;
import dev.warpsweep.plugin.Plugins;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A hardware quantity. Its name in files and in {@code --set} is that of its constant, dotted.
 *
 * <p>A key that is added must give a default, before its description: the value that stands in
 * where a user's file or stored results lack the key.
 */
public enum Key {
  SM_TARGET(whole(70, 999), "The compute capability: 90 is sm_90. Below 75 it is given sm_75 code"),
  SM_COUNT(whole(1, 1024), "Streaming multiprocessors"),
  SM_GPCS(whole(1, 64), "GPCs, over which pairs of SMs are dealt"),
  SM_CLOCK_MHZ(real(100, 10_000), "The SM clock, in which all cycles but L2's are counted"),
  SM_TENSOR_CLOCK_MHZ(
      real(100, 10_000), "What the clock falls to in a kernel that uses tensor cores"),
  SM_SCHEDULERS(whole(1, 6), "Warp schedulers, each with its share of the registers and pipes"),
  SM_SCHEDULING(
      choice(Hook.SCHEDULER), "oldest", "Which warp goes first: " + choices(Hook.SCHEDULER)),
  SM_MAX_WARPS(whole(1, 64), "Resident warps"),
  SM_MAX_BLOCKS(whole(1, 64), "Resident blocks"),
  SM_BARRIERS(whole(1, 1024), "Barriers that the resident blocks share"),
  SM_REGISTERS(whole(1024, 1 << 20), "32-bit registers"),
  SM_FP32_LANES(real(1, 4096), "Single-precision results a cycle"),
  SM_INT_LANES(real(1, 4096), "Integer multiplies, shifts or logic results a cycle"),
  SM_FP64_LANES(real(0.25, 4096), "Double-precision results a cycle"),
  SM_SPECIAL_LANES(real(0.25, 4096), "Special-function and conversion results a cycle"),
  SM_TENSOR_FMAS(
      real(1, 1 << 16), "Multiply-adds of halves into float sums a cycle, through mma.sync"),
  SM_TENSOR_HALF_SUM_RATIO(
      real(1, 16), "1", "How many times faster that is into half sums: 2 on GeForce"),
  SM_BRANCH_CYCLES(real(0, 1000), "What a taken branch adds to its warp's time"),
  SM_INDIRECT_CYCLES(
      real(0, 1000), "25", "What a return, or a call through a pointer, adds to a branch"),
  SM_CONVERGE_CYCLES(
      real(0, 1000), "7", "What BSYNC or WARPSYNC takes a warp, even if no lane is missing"),
  SM_YIELD_CYCLES(real(0, 1000), "40", "What YIELD, as in a polling loop, takes a warp"),
  SM_SWITCH_PATH_CYCLES(
      real(0, 1000), "13", "What turning to lanes that waited adds to a diverged warp"),
  SM_GROUP_ISSUE_CYCLES(
      real(1, 1000), "8", "How long letting one group of a vote through holds the issue port"),
  SM_COMPARE_CYCLES(
      real(0, 1000), "11", "What each turn of a match or warp reduction adds to its latency"),
  SM_MATCH_VALUES(
      whole(1, 32), "16", "The distinct values of a match, where the trace does not say"),
  SM_FUNCTION_CYCLES(
      real(0, 1000), "17", "The latency of other arithmetic that reports to a scoreboard"),
  SM_SPECIAL_REGISTER_CYCLES(real(0, 1000), "25", "The latency of reading a special register"),
  SM_OPERAND_READ_CYCLES(
      real(0, 1000), "8", "Until an instruction that has left its queue has read its registers"),
  SM_MEMORY_ISSUE_CYCLES(
      real(0, 1000), "4", "The interval at which a warp can hand on memory instructions"),
  SM_PIPE_NORM(
      real(1, 64), "3", "Code holds a scheduler for this norm of its pipes' demands; 1 sums them"),
  SM_MULTIPLY_IN_NORM(
      truth(), "false", "Whether integer multiplies count in that norm as a pipe of their own"),
  SM_PIPE_BACKLOG_CYCLES(
      real(0, 1000), "16", "The work that a pipe can have booked before the next warp must wait"),
  SM_RUN_AHEAD_CYCLES(
      real(8, 1000), "24", "How far a warp that nothing holds up runs on before others get a turn"),
  SM_RUN_CYCLES(
      real(1, 1000), "32", "The longest run of arithmetic that a warp issues in one turn"),
  SM_BARRIER_CYCLES(real(0, 1000), "From the last warp's arrival at a barrier to the release"),
  SM_ARRIVAL_CYCLES(real(0, 1000), "The interval at which warps can arrive at barriers"),
  SM_FETCH_CYCLES(
      real(0, 1000), "Fetching an instruction that the SM does not hold, in straight code"),
  SM_INSTRUCTION_CACHE_KIB(whole(1, 1 << 16), "The code that an SM holds"),
  SM_GPC_CACHE_KIB(whole(1, 1 << 16), "128", "The code that the cache of its GPC holds"),
  SM_GPC_CACHE_SMS(whole(1, 1024), "18", "The SMs that share that cache's rate"),
  SM_FAR_FETCH_CYCLES(real(0, 1000), "5.8", "Fetching an instruction that this has lost too"),
  LAUNCH_KERNEL_NS(real(0, 1e6), "The time of an empty kernel, less that of its one block"),
  LAUNCH_BLOCK_NS(real(0.01, 1e4), "The interval at which the chip can start blocks"),
  LAUNCH_REFILL_CYCLES(
      real(0, 1e5), "From the end of a block to the start of the next in its place"),
  LAUNCH_WARP_CYCLES(real(0, 1000), "The interval at which an SM can start warps"),
  SHARED_CARVEOUTS_KIB(wholeList(), "The sizes that shared memory can take out of l1.size_kib"),
  SHARED_RESERVED_BYTES(whole(0, 1 << 16), "Shared memory that the system takes for each block"),
  SHARED_UNIT_BYTES(whole(1, 1 << 16), "A block's shared memory is rounded up to this"),
  SHARED_SPARE_FROM_BLOCKS(
      whole(0, 1024),
      "3",
      "From this many resident blocks, the driver's carve-out holds twice as many"),
  SHARED_SPARE_UP_TO_BLOCKS(whole(0, 1024), "24", "But no more than this many"),
  SHARED_SPARE_PCT(
      real(0, 100), "52", "And only while that takes at most this share of l1.size_kib"),
  SHARED_LATENCY_CYCLES(real(1, 1000), "A dependent load with no conflict"),
  L1_SIZE_KIB(
      whole(1, 1 << 13), "L1 and shared memory together: the cache is what the carve-out leaves"),
  L1_RESERVED_KIB(whole(0, 1 << 13), "0", "What the cache never uses of that, up to half"),
  L1_WAYS(whole(1, SectoredCache.MAX_WAYS), "Lines in a set"),
  L1_LINE_BYTES(whole(1, 1 << 16), "32, 64, 128 or 256"),
  L1_SECTOR_BYTES(whole(1, 1 << 16), "The least that a miss fetches: 32, 64 or 128"),
  L1_REPLACEMENT(choice(Hook.POLICY), "One of " + choices(Hook.POLICY)),
  L1_PREFETCHER(choice(Hook.PREFETCHER), "none", "Fetches into L1: " + choices(Hook.PREFETCHER)),
  L1_LATENCY_CYCLES(real(1, 1000), "A dependent load that hits"),
  L1_WAVEFRONT_CYCLES(real(0.1, 100), "One pass through the data array, for 128 bytes"),
  L1_REQUEST_CYCLES(real(0.1, 100), "The least that one load or store instruction holds the unit"),
  L1_QUEUE_REQUESTS(whole(1, 1024), "Instructions that can wait for the unit before a warp stalls"),
  L1_BACKLOG_REQUESTS(
      whole(1, 256), "Requests that can wait to leave for L2; a write can join one that waits"),
  L1_BACKLOG_SPREAD_PCT(
      real(0, 100), "50", "How much it varies how far other warps' runs of stores overlap one"),
  L1_NARROW_BACKLOG_DIVISOR(
      whole(1, 256), "3", "Writes of bytes and halves join only the newest backlog / this"),
  L1_WRITE_HOLD_CYCLES(
      real(0, 1000),
      "6",
      "How long a write waits for the next to its line, even if it could leave"),
  L1_PARTIAL_FILL_PASSES(
      real(0, 100), "0.5", "Passes of the data array that filling part of a line takes"),
  L1_IN_FLIGHT(whole(1, 1792), "Requests to L2 that an SM can have unanswered"),
  TEXTURE_LATENCY_CYCLES(real(1, 10_000), "A dependent fetch that hits"),
  TEXTURE_QUAD_CYCLES(real(0.1, 100), "Filtering for four lanes"),
  TEXTURE_IN_FLIGHT(whole(1, 1024), "128", "Fetches that the unit holds, in order"),
  TEXTURE_QUEUE_REQUESTS(
      whole(1, 1024), "16", "Fetches that can wait for the unit before a warp stalls"),
  CONSTANT_SIZE_KIB(whole(1, 1024), "The SM's constant cache, and each scheduler's for operands"),
  CONSTANT_LATENCY_CYCLES(real(1, 1000), "A dependent load that hits"),
  CONSTANT_ADDRESS_CYCLES(real(0.1, 100), "What each distinct address of a load holds the cache"),
  CONSTANT_MISS_CYCLES(real(1, 10_000), "A dependent load from the GPC's cache"),
  CONSTANT_FILL_CYCLES(
      real(0.1, 1000), "The interval at which that supplies an SM with lines, while 18 SMs ask"),
  CONSTANT_UNIFORM_FILL_CYCLES(real(0.1, 10_000), "The same for operands and uniform loads"),
  CONSTANT_UNIFORM_MISS_CYCLES(real(0, 10_000), "62", "How long a miss of these stops its warp"),
  CONSTANT_QUEUE_REQUESTS(
      whole(1, 1024), "16", "Loads that can wait for the cache before a warp stalls"),
  CROSSBAR_SEND_BYTES(real(1, 1024), "What an SM can send to L2 in a cycle"),
  CROSSBAR_RETURN_BYTES(real(1, 1024), "What an SM can take from L2 in a cycle"),
  CROSSBAR_MERGED_READS(
      whole(1, 64), "How many SMs of a GPC can share one L2 read; 1 for no merging"),
  CROSSBAR_LEAST_MERGED_READS(
      whole(1, 64), "2", "For part of a line it is fewer, in proportion, down to this"),
  CROSSBAR_MERGE_CYCLES(
      real(0, 10_000), "How long before a read's answer another can still join it"),
  CROSSBAR_QUEUE_CYCLES(
      real(0, 1e6), "How far a slice can be behind with writes before their SMs stall"),
  MBARRIER_REQUEST_CYCLES(
      real(0, 1000), "4", "How long a warp's arrival or wait holds the SM's mbarrier unit"),
  MBARRIER_LATENCY_CYCLES(
      real(0, 1000), "25", "Until the result of an arrival, or of a wait that is over, is back"),
  TMA_ISSUE_CYCLES(
      real(0, 10_000), "40", "Until a bulk or tensor copy has read its warp's registers"),
  TMA_LATENCY_CYCLES(
      real(0, 10_000), "20", "What TMA and the mbarrier add to the latency of a load"),
  TMA_REQUEST_CYCLES(
      real(0.01, 100), "1", "The interval at which TMA asks L2 for a line, or a part of one"),
  TMA_BYTES(real(1, 4096), "88", "What TMA can bring into an SM in a cycle"),
  TMA_FILL_CYCLES(real(0, 100), "4.3", "What a line, or a part of one, takes to fill with zeros"),
  TMA_IN_FLIGHT(whole(1, 1536), "1024", "Requests that TMA can have on their way to L2 and back"),
  TMA_QUEUE_COPIES(whole(1, 1024), "32", "Copies that can wait for TMA before warps must"),
  WGMMA_FMAS(real(1, 1 << 16), "2048", "Multiply-adds of halves a cycle, through wgmma"),
  WGMMA_LEAST_CYCLES(real(0, 1000), "17", "The least that a wgmma holds the tensor cores"),
  WGMMA_LATENCY_CYCLES(
      real(0, 10_000), "50", "From when a wgmma leaves the tensor cores until a wait for it ends"),
  WGMMA_QUEUE_PRODUCTS(
      whole(1, 1024), "8", "The products that a scheduler's warps can have in flight"),
  WGMMA_DISPATCH_PCT(
      real(0, 90),
      "50",
      "The share of its time for which a wgmma keeps its scheduler from dispatching"),
  WGMMA_GAP_CYCLES(real(0, 1000), "9", "The gap that a wgmma leaves for a 64-bit multiply"),
  WGMMA_GAP_WAIT_CYCLES(
      real(0, 1000), "16", "How long that multiply blocks its scheduler until the gap comes"),
  WGMMA_SAG_AFTER_NS(real(0, 1e9), "20000", "How long a launch runs before its clock falls"),
  WGMMA_SAG_FROM_PCT(
      real(0, 1000), "80", "The load above which the clock falls below sm.tensor_clock_mhz"),
  WGMMA_SAG_L2_WEIGHT(
      real(0, 10), "0.9", "That load is the tensor cores' busy share plus so many times L2's"),
  WGMMA_SAG_PCT(real(0, 100), "18", "How far the clock falls for 100 more points of load"),
  CLUSTER_LATENCY_CYCLES(real(32, 10_000), "100", "One way from an SM to another of its GPC"),
  CLUSTER_SECTOR_CYCLES(
      real(0.01, 100), "1.95", "What a sector of another block's shared memory takes"),
  CLUSTER_ATOMIC_CYCLES(real(0.01, 100), "3.7", "The same for atomics"),
  CLUSTER_FENCE_CYCLES(
      real(0, 10_000), "620", "The fence with which a warp arrives at its cluster's barrier"),
  CLUSTER_FENCE_WARP_CYCLES(
      real(0, 1000), "23", "The interval at which an SM's warps get through that fence"),
  CLUSTER_SMALLEST_GPC_SMS(
      whole(0, 1024), "0", "The SMs of the smallest GPC, for placing clusters; 0 if all are alike"),
  L2_SIZE_MIB(real(0.0625, 1024), "All slices together"),
  L2_WAYS(whole(1, SectoredCache.MAX_WAYS), "Lines in a set"),
  L2_LINE_BYTES(whole(1, 1 << 16), "32, 64, 128 or 256"),
  L2_SECTOR_BYTES(whole(1, 1 << 16), "The unit that is valid or not: 32, 64 or 128"),
  L2_FILL_BYTES(whole(1, 1 << 16), "The least that a read miss fetches: 32, 64 or 128"),
  L2_REPLACEMENT(choice(Hook.POLICY), "One of " + choices(Hook.POLICY)),
  L2_PREFETCHER(choice(Hook.PREFETCHER), "none", "Fetches into L2: " + choices(Hook.PREFETCHER)),
  L2_DIRTY_PCT(real(1, 100), "The share of a set that may be dirty before lines are written back"),
  L2_LEFT_DIRTY_KIB(
      whole(0, 1 << 20),
      "0",
      "Dirty data that a profiler's flush leaves; only with --caches flushed"),
  L2_PERSISTING_PCT(
      real(0, 100), "18.75", "The share that is set aside for lines to be evicted last"),
  L2_MOST_PERSISTING_PCT(
      real(0, 100), "62.5", "The most that a persisting buffer can make of that; 0 for no window"),
  L2_PARTITIONS(whole(1, 2), "Halves, each of which copies what its SMs use of the other's lines"),
  L2_SLICES(whole(1, 1024), "Slices in all partitions"),
  L2_CLOCK_MHZ(real(100, 10_000), "A slice looks up one request a cycle"),
  L2_READ_BYTES(real(1, 1024), "What a slice can return in one of its cycles"),
  L2_SUSTAINED_READ_PCT(real(1, 100), "100", "The share of read_bytes that a slice keeps up"),
  L2_PACKET_CYCLES(
      real(0.1, 100), "L2 cycles for each packet of a write, lost arbitration included"),
  L2_ATOMIC_CYCLES(
      real(0.1, 100), "L2 cycles of an atomic on one sector; each further one takes one"),
  L2_LATENCY_CYCLES(real(32, 10_000), "A dependent load that hits in the SM's own partition"),
  L2_FAR_CYCLES(real(0, 10_000), "What a visit to the other partition adds"),
  L2_FABRIC_GB_PER_S(
      real(1, 1e6), "Between the partitions: half of what both directions carry together"),
  TLB_REACH_GIB(whole(1, 1 << 12), "64", "The memory whose translations an SM finds at once"),
  TLB_MISS_CYCLES(real(0, 10_000), "80", "How long any other holds up the SM's requests"),
  DRAM_SIZE_GIB(
      whole(1, 1_000_000), "1000000", "Device memory. Managed and mapped buffers may exceed it"),
  DRAM_GB_PER_S(real(1, 1e6), "Peak bandwidth"),
  DRAM_LATENCY_NS(real(1, 1e5), "What a miss adds to an L2 hit"),
  DRAM_ACTIVATES_PER_NS(
      real(0.01, 1e4), "Reads of 64 bytes, each from another row, that DRAM can serve"),
  DRAM_ROW_PIECES(whole(1, 64), "1", "The pieces of 512 bytes that one opening of a row serves"),
  DRAM_REFRESH_INTERVAL_NS(real(100, 1e6), "How often a channel stops to refresh"),
  DRAM_REFRESH_PCT(real(0, 50), "The share of its time that this takes"),
  DRAM_WRITE_BATCH_NS(real(0, 1e4), "How long a channel writes at a time, while reads wait"),
  DRAM_IDLES_BEHIND_WRITES(
      truth(), "true", "Whether it idles while a write waits for a fill of the rest of its line"),
  DRAM_ECC(truth(), "Whether a partly written sector must be read before it is written back"),
  HOST_PINNED_GB_PER_S(real(0.1, 1e4), "Large copies from pinned memory to the device"),
  HOST_PINNED_BACK_GB_PER_S(real(0.1, 1e4), "The same from the device"),
  HOST_PAGEABLE_GB_PER_S(
      real(0.1, 1e4), "Large copies of pageable memory, which depend on the host"),
  HOST_COPY_NS(real(0, 1e7), "What any copy takes besides its bytes"),
  HOST_LATENCY_NS(real(1, 1e6), "What a read of mapped host memory adds to an L2 hit"),
  HOST_FAULT_NS(real(0, 1e8), "Servicing one batch of faults on managed memory");

  @SuppressWarnings("ImmutableEnumChecker") // A record of enums and numbers.
  private final Kind kind;

  private final @Nullable String defaultText;
  private final String description;

  // Files call GPCs clusters. The code keeps that word for thread block clusters.
  private final String dotted =
      name().toLowerCase(Locale.ROOT).replaceFirst("_", ".").replace("gpcs", "clusters");

  Key(Kind kind, String description) {
    this(kind, null, description);
  }

  Key(Kind kind, @Nullable String defaultText, String description) {
    this.defaultText = defaultText;
    this.kind = kind;
    this.description = description;
  }

  /** Such as {@code l2.size_mib}. */
  public String dotted() {
    return dotted;
  }

  public String description() {
    return description;
  }

  /** What kind of part it chooses by name, if it does. */
  public Optional<Hook> hook() {
    return Optional.ofNullable(kind.hook);
  }

  /** The values given, and the default of each key that they lack, in the order of the keys. */
  public static Map<String, Object> withDefaults(Map<String, Object> given) {
    Map<String, Object> values = new LinkedHashMap<>();
    for (Key key : values()) {
      if (given.containsKey(key.dotted)) {
        values.put(key.dotted, given.get(key.dotted));
      } else if (key.defaultText != null) {
        values.put(key.dotted, key.parse(key.defaultText));
      }
    }
    values.putAll(given);
    return values;
  }

  public static List<String> names() {
    return Arrays.stream(values()).map(Key::dotted).toList();
  }

  public static Key named(String dotted) {
    int index = names().indexOf(dotted);
    if (index < 0) {
      throw new BadInputException(Spelling.unknown("hardware key", dotted, names()));
    }
    return values()[index];
  }

  /** The value that a text spells: a Long, Double, Boolean or String. */
  public Object parse(String text) {
    return parse(text, Plugins.NONE);
  }

  /** The same, where it may name something that a plug-in adds. */
  Object parse(String text, Plugins plugins) {
    return switch (kind.type) {
      case WHOLE -> kind.inRange(Scalars.whole(text), text);
      case REAL -> kind.inRange(Scalars.real(text), text);
      case TRUTH -> Scalars.truth(text);
      case CHOICE -> plugins.parse(hook().orElseThrow(), text);
      case WHOLE_LIST ->
          Arrays.stream(text.strip().split("\\s+"))
              .map(item -> kind.inRange(Scalars.whole(item), item))
              .sorted()
              .map(String::valueOf)
              .collect(Collectors.joining(" "));
    };
  }

  private enum Type {
    WHOLE,
    REAL,
    TRUTH,
    CHOICE,
    WHOLE_LIST
  }

  private record Kind(Type type, double least, double most, @Nullable Hook hook) {
    Kind(Type type, double least, double most) {
      this(type, least, most, null);
    }

    <T extends Number> T inRange(T value, String text) {
      if (!(value.doubleValue() >= least && value.doubleValue() <= most)) {
        throw new BadInputException(
            "found " + text + ", expected " + plain(least) + " to " + plain(most));
      }
      return value;
    }
  }

  static String plain(double value) {
    return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
  }

  private static Kind whole(long least, long most) {
    return new Kind(Type.WHOLE, (double) least, (double) most);
  }

  private static Kind real(double least, double most) {
    return new Kind(Type.REAL, least, most);
  }

  private static Kind truth() {
    return new Kind(Type.TRUTH, 0, 0);
  }

  private static Kind choice(Hook hook) {
    return new Kind(Type.CHOICE, 0, 0, hook);
  }

  private static String choices(Hook hook) {
    return String.join(", ", Plugins.NONE.names(hook)) + ", or a plug-in's";
  }

  private static Kind wholeList() {
    return new Kind(Type.WHOLE_LIST, 0, 1 << 13);
  }
}
