package dev.warpsweep.capture.instrument.lower;

import dev.warpsweep.BadInputException;
import dev.warpsweep.capture.instrument.lower.Binding.Form;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.isa.ptx.MemorySite;
import dev.warpsweep.isa.sass.MachineBlock;
import dev.warpsweep.isa.sass.MachineGraph;
import dev.warpsweep.isa.sass.MemoryOperation;
import dev.warpsweep.isa.sass.Operation;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.CacheOperator;
import dev.warpsweep.trace.Site;
import dev.warpsweep.trace.Space;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Ties each machine instruction that touches memory to the PTX site that gives its addresses. */
final class Binder {
  private static final List<Space> GENERIC_SPACES =
      List.of(Space.GLOBAL, Space.SHARED, Space.LOCAL);

  private final Kernel kernel;
  private final PtxLines lines;
  private final Set<Integer> votingLines = new HashSet<>();
  private final Map<MemorySite, Integer> boundFetches = new HashMap<>();

  Binder(Kernel kernel, PtxLines lines, MachineGraph graph) {
    this.kernel = kernel;
    this.lines = lines;
    graph.blocks().stream()
        .flatMap(block -> block.operations().stream())
        .filter(operation -> operation.mnemonic().startsWith("VOTE"))
        .forEach(operation -> votingLines.add(operation.ptxLine()));
  }

  /** The block's sites in order. Blocks must come in order too. */
  List<Binding> bind(MachineBlock block) {
    List<Binding> bindings = new ArrayList<>();
    Iterator<MemorySite> fetches = fetchesOf(block).iterator();
    Map<MemorySite, Integer> tilePieces = new HashMap<>();
    for (int at = 0; at < block.operations().size(); at++) {
      Operation operation = block.operations().get(at);
      MemoryOperation memory = MemoryOperation.of(operation).orElse(null);
      if (memory == null) {
        continue;
      }
      MemorySite ptx = isFetch(operation) ? fetches.next() : match(operation, memory, block);
      if (ptx == null) {
        if (memory.space() == Space.LOCAL) {
          bindings.add(spill(at, operation, memory));
        }
      } else if (ptx.access() == Access.ASYNC_LOAD) {
        bindings.addAll(bind(at, operation, memory, ptx, 0));
        MemoryOperation write =
            new MemoryOperation(Space.SHARED, Access.ASYNC_STORE, memory.widthBytes());
        bindings.addAll(bind(at, operation, write, kernel.sites().get(ptx.index() + 1), 0));
      } else {
        int earlier = ptx.isTile() ? tilePieces.merge(ptx, 1, Integer::sum) - 1 : 0;
        bindings.addAll(bind(at, operation, memory, ptx, earlier));
      }
    }
    return numbered(bindings);
  }

  private List<Binding> bind(
      int at, Operation operation, MemoryOperation memory, MemorySite ptx, int earlierPieces) {
    boolean texture = ptx.space() == Space.TEXTURE;
    int widthBytes = texture ? ptx.widthBytes() : memory.widthBytes();
    Form form = Form.SHIFTED;
    int piece = 0;
    long offset = 0;
    if (ptx.isTile()) {
      form = Form.TILE;
      offset = Tiles.unitsOf(operation);
      piece = earlierPieces % Tiles.pieces(ptx, memory, (int) offset);
    } else if (isAtomic(ptx) && operation.predicated() && votingLines.contains(lineOf(ptx))) {
      form = Form.LEADER;
    } else if (widthBytes > ptx.widthBytes()) {
      form = Form.MERGED;
    } else if (widthBytes < ptx.widthBytes()) {
      offset = Math.floorMod(operation.addressOffset(), ptx.widthBytes());
      piece = (int) offset;
    }
    // A generic atomic is compiled to one branch for each space, and any of them may be followed.
    Space space = ptx.space() == null && isAtomic(ptx) ? null : memory.space();
    space = space == null ? ptx.space() : space;
    Site.Origin origin = ptx.isSurface() ? Site.Origin.SURFACE : Site.Origin.PLAIN;
    List<Binding> bindings = new ArrayList<>();
    for (Space each : space == null ? GENERIC_SPACES : List.of(space)) {
      Site site =
          new Site(
              each,
              memory.access(),
              widthBytes,
              ptx.cache(),
              space == null ? Site.Origin.GENERIC : origin,
              ptx.instruction().source());
      boolean predicated = operation.predicated() && form != Form.LEADER;
      bindings.add(new Binding(at, site, ptx, form, predicated, piece, 0, 1, offset));
    }
    return bindings;
  }

  private Binding spill(int at, Operation operation, MemoryOperation memory) {
    Site site =
        new Site(
            Space.LOCAL,
            memory.access(),
            memory.widthBytes(),
            operation.has("LU") ? CacheOperator.STREAMING : CacheOperator.ALL,
            Site.Origin.SPILL,
            lines.source(operation.ptxLine()));
    long offset = Math.max(0, operation.addressOffset());
    return new Binding(at, site, null, Form.SPILL, false, 0, 0, 1, offset);
  }

  /** The PTX site of an access; null for what the assembler added on its own. */
  private @Nullable MemorySite match(
      Operation operation, MemoryOperation memory, MachineBlock block) {
    if (memory.space() == Space.LOCAL && isAboveVariables(operation, block)) {
      return null;
    }
    Optional<MemorySite> own =
        kernel.sitesAt(operation.ptxLine()).stream().filter(s -> fits(memory, s)).findFirst();
    if (own.isPresent() || memory.space() == Space.LOCAL) {
      return own.orElse(null);
    }
    Optional<MemorySite> nearest =
        nearest(operation, site -> fits(memory, site) && site.access() == memory.access());
    if (nearest.isEmpty() && memory.space() != Space.CONSTANT) {
      throw unexplained(operation);
    }
    return nearest.orElse(null);
  }

  /** Spills lie above the kernel's own arrays, but may carry the line of an access to those. */
  private boolean isAboveVariables(Operation operation, MachineBlock block) {
    return block.function() == 0
        && operation.address().matches("R1(\\+.*)?")
        && operation.addressOffset()
            >= kernel.functions().stream().mapToLong(kernel.layout()::frameBytes).sum();
  }

  private static boolean fits(MemoryOperation memory, MemorySite site) {
    boolean space =
        memory.space() == null
            ? site.space() != Space.TEXTURE && site.space() != Space.CONSTANT
            : site.space() == memory.space()
                || (site.space() == null && memory.space() != Space.TEXTURE);
    boolean atomic = memory.access() == Access.ATOMIC || memory.access() == Access.REDUCTION;
    boolean access =
        memory.access() == site.access()
            || (isAtomic(site) && (atomic || memory.access() == Access.LOAD))
            || (site.isTile() && memory.access().writes() == site.access().writes());
    return space && access;
  }

  /**
   * The PTX sites of the block's texture fetches, in order. A fetch never carries its own line, so
   * they are taken from the PTX blocks that the rest of the machine block comes from. A division
   * can spread one PTX block over several, so each goes on where the one before stopped.
   */
  private List<MemorySite> fetchesOf(MachineBlock block) {
    List<Operation> fetches = block.operations().stream().filter(Binder::isFetch).toList();
    if (fetches.isEmpty()) {
      return List.of();
    }
    Predicate<MemorySite> isTexture = site -> site.space() == Space.TEXTURE && !site.isSurface();
    Set<Integer> sources = new HashSet<>();
    block.operations().forEach(operation -> sources.add(lines.block(operation.ptxLine())));
    List<MemorySite> sites =
        kernel.sites().stream().filter(isTexture).filter(s -> sources.contains(s.block())).toList();
    boolean exact = !sites.isEmpty() && sites.size() <= fetches.size();
    if (!exact && sites.stream().filter(s -> timesBound(s) == 0).count() != fetches.size()) {
      Operation first = fetches.get(0);
      int home = nearest(first, isTexture).orElseThrow(() -> unexplained(first)).block();
      sites = kernel.sites().stream().filter(isTexture).filter(s -> s.block() == home).toList();
    }
    List<MemorySite> bound = new ArrayList<>();
    while (bound.size() < fetches.size()) {
      MemorySite next =
          exact && fetches.size() % sites.size() == 0
              ? sites.get(bound.size() % sites.size())
              : Collections.min(sites, Comparator.comparingInt(this::timesBound));
      boundFetches.merge(next, 1, Integer::sum);
      bound.add(next);
    }
    return bound;
  }

  private int timesBound(MemorySite fetch) {
    return boundFetches.getOrDefault(fetch, 0);
  }

  private Optional<MemorySite> nearest(Operation operation, Predicate<MemorySite> wanted) {
    int home = lines.block(operation.ptxLine());
    return kernel.sites().stream()
        .filter(wanted)
        .min(
            Comparator.comparing((MemorySite site) -> site.block() != home)
                .thenComparingInt(site -> Math.abs(lineOf(site) - operation.ptxLine())));
  }

  private BadInputException unexplained(Operation operation) {
    return new BadInputException(
        "the disassembly has a %s that no PTX instruction accounts for, at %s in '%s'"
            .formatted(
                operation.opcode(),
                lines.source(operation.ptxLine()),
                kernel.entry().sourceName()));
  }

  private static List<Binding> numbered(List<Binding> bindings) {
    Map<List<Object>, Long> copies =
        bindings.stream().collect(Collectors.groupingBy(Binding::kind, Collectors.counting()));
    Map<List<Object>, Integer> seen = new HashMap<>();
    List<Binding> numbered = new ArrayList<>();
    for (Binding binding : bindings) {
      List<Object> key = binding.kind();
      int copy = seen.merge(key, 1, Integer::sum) - 1;
      numbered.add(binding.numbered(copy, copies.getOrDefault(key, 1L).intValue()));
    }
    return numbered;
  }

  private static boolean isFetch(Operation operation) {
    return operation.mnemonic().startsWith("T") && MemoryOperation.of(operation).isPresent();
  }

  private static boolean isAtomic(MemorySite site) {
    return site.access() == Access.ATOMIC || site.access() == Access.REDUCTION;
  }

  private static int lineOf(MemorySite site) {
    return site.instruction().line();
  }
}
