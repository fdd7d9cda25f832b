package dev.warpsweep.compile;

import dev.warpsweep.isa.ptx.PtxModule;
import java.io.IOException;
import java.io.UncheckedIOException;

/** A unit that is compiled and assembled, and has yet to be disassembled. */
record Assembly(CompilationUnit unit, Translation translation, PtxModule module, Cubin cubin) {
  static Assembly of(CompilationUnit unit, InputFiles files) {
    try {
      Translation translation = Translation.of(unit, files);
      PtxModule module = PtxModule.parse(translation.ptx(), unit.path().getFileName().toString());
      return new Assembly(unit, translation, module, assemble(unit, translation, module));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Cubin assemble(CompilationUnit unit, Translation translation, PtxModule module) {
    String arch = Cubin.archFor(module, unit.target());
    if (Cubin.generation(module.target()) > Cubin.generation(arch)) {
      throw new CompileException(
          module.fileName() + " is for " + module.target() + " and later, not for " + arch);
    }
    try {
      return Cubin.assemble(module.text(), unit, arch);
    } catch (CompileException refusal) {
      if (unit.isPtx()) {
        // The same refusal of the file as written has the user's own line numbers.
        try {
          Cubin.assemble(translation.ptx(), unit, arch);
        } catch (CompileException located) {
          throw new CompileException(
              String.valueOf(located.getMessage()).replace("kernel.ptx", module.fileName()));
        }
      }
      throw refusal;
    }
  }

  String arch() {
    return Cubin.archFor(module, unit.target());
  }
}
