package dev.warpsweep.capture.execute.operation;

import dev.warpsweep.capture.execute.affine.IndexBox;
import dev.warpsweep.capture.execute.affine.Lanes;
import dev.warpsweep.capture.execute.memory.StoreUse;
import dev.warpsweep.capture.execute.state.WarpState;

/** Moves the values of the {@link ImageRequest} before it, if they steer. */
public final class ImageMove extends MicroOp {
  /** The corners of a footprint in the order in which a gather returns them. */
  private static final int[] GATHERED = {2, 3, 1, 0};

  public final ImageRequest request;
  private final int[] registers;
  private final int[] components;
  private final int gatheredChannel;

  /**
   * Takes the registers that are loaded or stored.
   *
   * @param components for each register, which channel it gets, or which texel of a gather
   */
  public ImageMove(ImageRequest request, int[] registers, int[] components, int gatheredChannel) {
    super(
        request.store == null ? request.reads : DataMove.joined(request.reads, registers),
        request.store == null ? registers : NONE);
    this.request = request;
    this.registers = registers;
    this.components = components;
    this.gatheredChannel = gatheredChannel;
    mayWait = request.addressing.surface();
  }

  @Override
  public boolean mustWait(WarpState warp, int lanes) {
    return !warp.block.hasCaughtUpWith(warp);
  }

  @Override
  public void run(WarpState warp, int lanes) {
    warp.launch.box.close(request.store == null ? 0 : IndexBox.ALL);
    ImageView checked = null;
    for (int left = lanes; left != 0; left &= left - 1) {
      int lane = Lanes.first(left);
      ImageView image = request.viewOf(warp, lane);
      int[] coordinates = request.coordinates(warp, lane);
      if (request.store == null && !image.equals(checked)) {
        checked = image;
        image.buffer.writers.check(image.buffer.start, image.buffer.end, warp.block.visibility);
      }
      for (int at = 0; at < registers.length; at++) {
        int[] row = warp.rows[registers[at]];
        if (request.addressing.surface()) {
          moveWord(image, coordinates, at, row, lane);
        } else if (request.addressing.gathers()) {
          row[lane] =
              image.bitsOf(
                  image.corner(
                      image.lowestTexel(coordinates), GATHERED[components[at]], gatheredChannel));
        } else {
          row[lane] = image.bitsOf(image.filtered(coordinates, components[at]));
        }
      }
    }
  }

  @Override
  public boolean isEssential() {
    return request.store != null && request.store.reach() != StoreUse.Reach.NOWHERE;
  }

  @Override
  public boolean isPure() {
    return false;
  }

  /** A surface's first coordinate counts bytes. */
  private void moveWord(ImageView image, int[] coordinates, int word, int[] row, int lane) {
    long texel = image.addressOf(image.lowestTexel(coordinates));
    int bytes = Math.min(Integer.BYTES, request.widthBytes);
    long address =
        texel + (coordinates[0] & (image.texelBytes() - 1) & -bytes) + (long) word * Integer.BYTES;
    boolean inside = texel != ImageView.BORDER && image.buffer.allows(address, bytes);
    if (request.store == null) {
      row[lane] = inside ? image.buffer.read(address, lane, bytes) : 0;
    } else if (inside) {
      image.buffer.write(address, lane, bytes, row[lane]);
    }
  }
}
