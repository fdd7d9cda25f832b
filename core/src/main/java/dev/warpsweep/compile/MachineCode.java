package dev.warpsweep.compile;

import com.github.luben.zstd.Zstd;
import java.io.Serializable;
import java.nio.charset.StandardCharsets;

/** A cubin and its disassembly, both compressed: a sweep holds thousands. */
public record MachineCode(byte[] packedImage, byte[] packedListing) implements Serializable {
  public static MachineCode of(byte[] image, String listing) {
    return new MachineCode(
        Zstd.compress(image), Zstd.compress(listing.getBytes(StandardCharsets.UTF_8)));
  }

  public byte[] image() {
    return Zstd.decompress(packedImage);
  }

  /** What {@code nvdisasm -c -hex} prints, with the lines of the PTX or else of the source. */
  public String listing() {
    return new String(Zstd.decompress(packedListing), StandardCharsets.UTF_8);
  }
}
