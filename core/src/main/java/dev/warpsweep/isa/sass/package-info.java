/**
 * Machine code: reads a disassembly, finds its control flow, and says what each instruction is.
 * {@link dev.warpsweep.isa.sass.Mnemonic} is the one table of instructions, which capture, the
 * importer, the model and the advice all ask through {@link dev.warpsweep.isa.sass.Opcode}.
 */
package dev.warpsweep.isa.sass;
