package dev.warpsweep.trace;

import java.util.List;

/** The scripts of a block's warps. Blocks of one class differ only in their origins. */
public final class BlockClass {
  private final List<Script> scripts;
  private final int[] firstOrigin;
  private final long instructions;
  private final long requests;

  /** 0 until it is asked for. */
  private volatile long id;

  public BlockClass(List<Script> scripts) {
    this.scripts = List.copyOf(scripts);
    firstOrigin = new int[scripts.size() + 1];
    long allInstructions = 0;
    long allRequests = 0;
    for (int warp = 0; warp < scripts.size(); warp++) {
      Script script = scripts.get(warp);
      firstOrigin[warp + 1] = firstOrigin[warp] + script.route.sites.length;
      allInstructions = Math.addExact(allInstructions, script.instructions());
      allRequests = Math.addExact(allRequests, script.requests());
    }
    instructions = allInstructions;
    requests = allRequests;
  }

  /** One for each warp. */
  public List<Script> scripts() {
    return scripts;
  }

  public Script script(int warp) {
    return scripts.get(warp);
  }

  /** The warp instructions of one block. */
  public long instructions() {
    return instructions;
  }

  /** The requests of one block in which some lane takes part. */
  public long requests() {
    return requests;
  }

  /** A hash of the scripts, which names the class in every chunk of a launch. */
  public long id() {
    if (id == 0) {
      id = scripts.stream().mapToLong(Script::fingerprint).reduce(0, Script::mix);
    }
    return id;
  }

  /** Where a warp's origins start among a block's; after the last warp, how many there are. */
  public int firstOrigin(int warp) {
    return firstOrigin[warp];
  }
}
