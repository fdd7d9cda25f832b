package dev.warpsweep.compile;

import com.github.luben.zstd.Zstd;
import dev.warpsweep.isa.ptx.Kernel;
import dev.warpsweep.trace.Resources;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Objects;

/**
 * What the assembler made of a PTX module.
 *
 * @param packedListing the disassembly, compressed: a sweep holds thousands
 * @param resources by the PTX name of each entry
 */
public record MachineCode(byte[] packedListing, Map<String, Resources> resources)
    implements Serializable {

  public static MachineCode of(String listing, Map<String, Resources> resources) {
    return new MachineCode(Zstd.compress(listing.getBytes(StandardCharsets.UTF_8)), resources);
  }

  /** The output of {@code nvdisasm -gp -c -hex}. */
  public String listing() {
    return new String(Zstd.decompress(packedListing), StandardCharsets.UTF_8);
  }

  public Resources resourcesOf(Kernel kernel) {
    return Objects.requireNonNull(resources.get(kernel.entry().name()), kernel.entry().name());
  }
}
