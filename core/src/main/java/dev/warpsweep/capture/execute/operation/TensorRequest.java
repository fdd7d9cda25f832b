package dev.warpsweep.capture.execute.operation;

import dev.warpsweep.capture.execute.affine.IndexBox;
import dev.warpsweep.capture.execute.affine.Lanes;
import dev.warpsweep.capture.execute.affine.Strides;
import dev.warpsweep.capture.execute.memory.GlobalBuffer;
import dev.warpsweep.capture.execute.state.LaneFault;
import dev.warpsweep.capture.execute.state.WarpState;
import dev.warpsweep.capture.program.TensorMapBits;
import dev.warpsweep.trace.Access;
import dev.warpsweep.trace.BulkCopy;
import dev.warpsweep.trace.TensorMap;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A copy of a tensor's box through a map: {@code cp.async.bulk.tensor} and its kin. */
public final class TensorRequest extends CopyRequest {
  private static final int SHARED_ALIGNMENT_BYTES = 128;
  private static final int MAP_SITE = 4;

  /** When a warp must let the others catch up, because one of them may be writing the map. */
  public enum MapChanges {
    NEVER,
    /** Only before this instruction first runs. */
    BEFOREHAND,
    BETWEEN_TRIPS
  }

  public MapChanges mapChanges = MapChanges.NEVER;

  private final int mapLow;
  private final int mapHigh;
  private final int[] coordinates;
  private final int[] offsets;
  private final WriterWatch mapWatch = new WriterWatch();
  private final int[] bits = new int[TensorMapBits.WORDS];
  private @Nullable Tensor last;

  /** A map that has been read, with its words for the trace and the bytes of its box. */
  private record Tensor(int[] bits, TensorMap map, long[] words, int boxBytes, long spanBytes) {}

  /**
   * @param map the registers with the low and the high word of the map's address
   * @param offsets the registers with the filter's offsets; none unless it is an im2col copy
   */
  public TensorRequest(Ends ends, int[] map, int[] coordinates, int[] offsets) {
    super(
        ends,
        1 + coordinates.length + Math.min(1, offsets.length),
        DataMove.joined(map, DataMove.joined(coordinates, offsets)));
    mapLow = map[0];
    mapHigh = map[1];
    this.coordinates = coordinates;
    this.offsets = offsets;
  }

  @Override
  public boolean mustWait(WarpState warp, int lanes) {
    boolean mayBeStale =
        mapChanges == MapChanges.BETWEEN_TRIPS
            || (mapChanges == MapChanges.BEFOREHAND && !warp.hasReadMapAt.get(instruction));
    return super.mustWait(warp, lanes)
        || (lanes != 0 && mayBeStale && !warp.block.hasCaughtUpWith(warp));
  }

  @Override
  void execute(WarpState warp, int lanes) {
    Tensor tensor = readMap(warp);
    TensorMap map = tensor.map;
    Access access = Objects.requireNonNull(ends.global());
    GlobalBuffer buffer = warp.launch.memory.at(map.base());
    if (buffer == null || map.base() % ALIGNMENT_BYTES != 0) {
      throw globalFault(warp, access, map.base(), tensor.boxBytes, buffer != null);
    } else if (tensor.spanBytes > buffer.end - map.base()) {
      checkRows(warp, map, access, buffer);
    }
    if (store != null && !map.isIm2col()) {
      checkStart(warp, map, access);
    }
    recordValue(warp, 0, buffer.inTrace(map.base()));
    long shared = recordSharedSide(warp, tensor.boxBytes, SHARED_ALIGNMENT_BYTES);
    System.arraycopy(tensor.words, 0, values, 0, values.length);
    record(warp, MAP_SITE, Lanes.ALL, STILL);
    for (int axis = 0; axis < coordinates.length; axis++) {
      recordWord(warp, MAP_SITE + 1 + axis, lanes, coordinates[axis]);
    }
    if (offsets.length > 0) {
      for (int axis = 0; axis < offsets.length; axis++) {
        warp.strides.fix(offsets[axis], lanes);
        values[axis] = warp.rows[offsets[axis]][0];
      }
      record(warp, MAP_SITE + 1 + coordinates.length, (1 << offsets.length) - 1, STILL);
    }
    long spanBytes = Math.min(tensor.spanBytes, buffer.end - map.base());
    if (ends.fillsShared()) {
      noteSharedTarget(warp, shared, tensor.boxBytes);
    } else if (access.writes()) {
      noteTarget(warp, buffer, map.base(), spanBytes, Strides.FLAT);
    }
    if (movesData()) {
      if (ends.fillsShared()) {
        beginMove(warp, buffer, map.base(), spanBytes);
      } else {
        beginMove(warp, warp.block.sharedAt(shared), shared, tensor.boxBytes);
      }
      move(warp, map, shared);
    }
    complete(warp, tensor.boxBytes);
  }

  private Tensor readMap(WarpState warp) {
    warp.strides.fix(mapLow, 1);
    warp.strides.fix(mapHigh, 1);
    long address = LaneFormula.joined(warp.rows[mapLow][0], warp.rows[mapHigh][0]);
    GlobalBuffer buffer = warp.launch.memory.at(address);
    if (buffer == null
        || !buffer.allows(address, TensorMapBits.BYTES)
        || address % TensorMapBits.BYTES != 0) {
      throw new LaneFault(
          0,
          "looks for a tensor map at %s; a map lies on a multiple of 64 bytes, in global or constant memory or in a __grid_constant__ parameter"
              .formatted(warp.launch.memory.describe(address)));
    }
    mapWatch.readMap(warp, buffer, address, address + TensorMapBits.BYTES);
    warp.hasReadMapAt.set(instruction);
    warp.launch.box.close(mapChanges == MapChanges.BETWEEN_TRIPS ? IndexBox.TRIPS : 0);
    Arrays.setAll(
        bits, word -> buffer.read(address + (long) word * Integer.BYTES, 0, Integer.BYTES));
    if (last == null || !Arrays.equals(bits, last.bits)) {
      last = decode();
    }
    return last;
  }

  private Tensor decode() {
    TensorMap map;
    try {
      map = TensorMapBits.decode(bits);
    } catch (IllegalArgumentException flaw) {
      throw new LaneFault(0, "copies through " + flaw.getMessage());
    }
    if (map.isIm2col() != (offsets.length > 0)) {
      throw new LaneFault(
          0,
          map.isIm2col()
              ? "makes a tiled copy through an im2col map"
              : "makes an im2col copy through a tiled map");
    } else if (map.rank() != coordinates.length) {
      throw new LaneFault(
          0,
          "gives %d coordinates for a tensor map of %d dimensions"
              .formatted(coordinates.length, map.rank()));
    }
    int[] boxBytes = {0};
    map.rows(
        new int[map.rank()],
        new int[offsets.length],
        (address, bytes, inBounds) -> boxBytes[0] += bytes);
    double spanBytes = (double) map.elementBytes();
    for (int axis = 0; axis < map.rank(); axis++) {
      spanBytes += (double) (map.extents().get(axis) - 1) * (double) map.strideBytes().get(axis);
    }
    return new Tensor(bits.clone(), map, map.words(), boxBytes[0], (long) spanBytes);
  }

  /** A GPU stops at these with "an illegal instruction". */
  private void checkStart(WarpState warp, TensorMap map, Access access) {
    int first = warp.rows[coordinates[0]][0];
    int step = ALIGNMENT_BYTES / (int) map.elementBytes();
    if (first % step != 0) {
      throw new LaneFault(
          0,
          "starts a box at element %d of a row, expected a multiple of %d (16 bytes)"
              .formatted(first, step));
    }
    keepAligned(warp.launch.box, warp.strides.slopes(coordinates[0], 0, 1), step);
    for (int axis = 0; access.writes() && axis < coordinates.length; axis++) {
      int[] coordinate = warp.rows[coordinates[axis]];
      if (coordinate[0] < 0) {
        throw new LaneFault(
            0, "writes a box that starts at the negative coordinate " + coordinate[0]);
      }
      warp.strides.keepFromWrapping(coordinates[axis], coordinate, 1, true);
    }
  }

  /** A map may describe more than its buffer holds, as long as no copy goes there. */
  private void checkRows(WarpState warp, TensorMap map, Access access, GlobalBuffer buffer) {
    Arrays.stream(coordinates).forEach(register -> warp.strides.fix(register, 1));
    rows(
        warp,
        map,
        (address, bytes, inBounds) -> {
          if (inBounds && store != null && !buffer.allows(address, bytes)) {
            throw globalFault(warp, access, address, bytes, false);
          }
        });
  }

  /** A swizzle moves each 16 bytes within their row by the low bits of the row's number. */
  private void move(WarpState warp, TensorMap map, long shared) {
    if (TensorMapBits.changesValues(bits)
        || map.swizzleBytes() > map.box().get(0) * map.elementBytes()) {
      throw new LaneFault(
          0,
          "copies values that steer through a map with NaN fill, TF32 or rows narrower than its swizzle, which warpsweep cannot compute");
    }
    long swizzled = Math.max(0, map.swizzleBytes() - ALIGNMENT_BYTES);
    long[] next = {shared};
    rows(
        warp,
        map,
        (address, bytes, inBounds) -> {
          for (int at = 0; at < bytes; at++, next[0]++) {
            long place = next[0] ^ ((next[0] >> 3) & swizzled);
            if (ends.fillsShared()) {
              deliver(warp, place, inBounds ? warp.read(address + at, 0, 1) : 0);
            } else if (inBounds) {
              warp.write(address + at, 0, 1, warp.read(place, 0, 1));
            }
          }
        });
  }

  private void rows(WarpState warp, TensorMap map, BulkCopy.RowSink sink) {
    map.rows(
        Arrays.stream(coordinates).map(register -> warp.rows[register][0]).toArray(),
        Arrays.stream(offsets).map(register -> warp.rows[register][0]).toArray(),
        sink);
  }
}
