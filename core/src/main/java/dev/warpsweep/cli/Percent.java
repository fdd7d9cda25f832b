package dev.warpsweep.cli;

import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a limit such as {@code 5} or {@code 2.5%}. */
final class Percent implements ITypeConverter<Double> {
  @Override
  public Double convert(String text) {
    if (!text.matches("\\d{1,9}(\\.\\d+)? ?%?")) {
      throw new TypeConversionException(
          "found '" + text + "', expected a percentage such as 5 or 2.5");
    }
    return Double.valueOf(text.replace("%", ""));
  }
}
