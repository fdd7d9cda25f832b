package dev.warpsweep.capture.cpu;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Defines a JVM class for each formula, so that each gets machine code of its own. All kernels
 * share these classes: most variants are over before the JIT compiler could finish their own.
 */
final class CalculationClasses {
  private static final byte[] TEMPLATE = template();
  private static final Map<String, Constructor<?>> BY_FORMULA = new ConcurrentHashMap<>();

  private CalculationClasses() {}

  static Op create(Formula formula, Shapes shapes, int result, int a, int b, int c) {
    try {
      return (Op)
          BY_FORMULA
              .computeIfAbsent(formula.name(), unused -> define(formula))
              .newInstance(shapes, result, a, b, c);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  /** The formula that a class was defined for. */
  static Formula formulaOf(MethodHandles.Lookup lookup) {
    try {
      return MethodHandles.classData(lookup, ConstantDescs.DEFAULT_NAME, Formula.class);
    } catch (IllegalAccessException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  private static Constructor<?> define(Formula formula) {
    try {
      return MethodHandles.lookup()
          .defineHiddenClassWithClassData(TEMPLATE, formula, true)
          .lookupClass()
          .getDeclaredConstructors()[0];
    } catch (IllegalAccessException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  private static byte[] template() {
    try (InputStream in =
        CalculationClasses.class.getResourceAsStream("CalculationTemplate.class")) {
      return Objects.requireNonNull(in).readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
