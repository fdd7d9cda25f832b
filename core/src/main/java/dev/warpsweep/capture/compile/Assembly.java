package dev.warpsweep.capture.compile;

import dev.warpsweep.ptx.PtxModule;
import java.io.IOException;
import java.io.UncheckedIOException;

/** A unit that is compiled and assembled, and has yet to be disassembled. */
record Assembly(Unit unit, Translation translation, PtxModule module, Cubin cubin) {
  static Assembly of(Unit unit, InputFiles files) {
    try {
      Translation translation = Translation.of(unit, files);
      PtxModule module = PtxModule.parse(translation.ptx(), unit.path().getFileName().toString());
      Cubin cubin = Cubin.assemble(module.text(), unit, Cubin.archFor(module, unit.target()));
      return new Assembly(unit, translation, module, cubin);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  String arch() {
    return Cubin.archFor(module, unit.target());
  }
}
