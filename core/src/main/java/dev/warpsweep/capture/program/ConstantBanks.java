package dev.warpsweep.capture.program;

import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;

/** The constant memory of one launch, as the driver and the loader would fill it. */
public final class ConstantBanks {
  public static final int PARAMETERS = 0;
  public static final int VARIABLES = 3;

  private final List<ByteBuffer> banks;
  private final BitSet knownDriverBytes;
  private final int parameterBase;
  private final BitSet parameterBytesRead = new BitSet();
  private boolean variablesRead;

  /** Takes the banks by number, and the bytes before the parameters whose meaning is known. */
  ConstantBanks(List<ByteBuffer> banks, BitSet knownDriverBytes, int parameterBase) {
    this.banks = banks;
    this.knownDriverBytes = knownDriverBytes;
    this.parameterBase = parameterBase;
  }

  public int bytes(int bank) {
    return bank < banks.size() ? banks.get(bank).capacity() : 0;
  }

  /** Where a bank's variables or parameters start. */
  public int firstOwnByte(int bank) {
    return bank == PARAMETERS ? parameterBase : 0;
  }

  public boolean isDrivers(int bank, long offset) {
    return offset < firstOwnByte(bank);
  }

  /** Whether it is known what a GPU holds there. The driver fills bank 0 as it likes. */
  public boolean knows(int bank, long offset) {
    return !isDrivers(bank, offset) || (offset >= 0 && knownDriverBytes.get((int) offset));
  }

  /** What to say of a thread that is steered by a word that is not known. */
  public static String unknownWord(long offset) {
    return "is steered by c[0x0][0x%x], which the driver fills with what warpsweep does not know"
        .formatted(offset);
  }

  /** Reads 1, 2 or 4 bytes. As on a GPU, what lies past the end of a bank is zero. */
  public int read(int bank, long offset, int bytes) {
    if (bank == PARAMETERS && offset >= parameterBase && offset < bytes(bank)) {
      parameterBytesRead.set((int) offset - parameterBase, (int) offset - parameterBase + bytes);
    }
    variablesRead |= bank == VARIABLES;
    int value = 0;
    for (int at = 0; at < bytes && offset >= 0 && offset + at < bytes(bank); at++) {
      value |= Byte.toUnsignedInt(banks.get(bank).get((int) offset + at)) << (Byte.SIZE * at);
    }
    return value;
  }

  /** The bytes of the parameters that have been read. No other has steered the launch. */
  public BitSet parameterBytesRead() {
    return parameterBytesRead;
  }

  /** Whether any {@code __constant__} variable has been read. */
  public boolean variablesRead() {
    return variablesRead;
  }

  /** Where a bank's first byte lies in a trace, which has the variables and then the parameters. */
  public long startInTrace(int bank) {
    return bank == VARIABLES ? 0 : parametersInTrace(bytes(VARIABLES)) - parameterBase;
  }

  /** Where a kernel's first parameter lies in a trace, after this many bytes of variables. */
  public static long parametersInTrace(long variableBytes) {
    return (variableBytes + 15) & -16;
  }
}
