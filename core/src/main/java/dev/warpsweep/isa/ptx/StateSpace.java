package dev.warpsweep.isa.ptx;

import org.jspecify.annotations.Nullable;

/** Where a PTX variable is declared. */
public enum StateSpace {
  REG,
  GLOBAL,
  SHARED,
  LOCAL,
  CONST,
  PARAM;

  /** The space that a modifier such as {@code shared::cta}, without its dot, names. */
  public static @Nullable StateSpace named(String modifier) {
    return switch (modifier) {
      case "reg" -> REG;
      case "global" -> GLOBAL;
      case "shared", "shared::cta" -> SHARED;
      case "local" -> LOCAL;
      case "const" -> CONST;
      case "param", "param::entry", "param::func" -> PARAM;
      default -> null;
    };
  }
}
