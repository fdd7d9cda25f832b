package dev.warpsweep.capture.cpu;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.constant.ConstantDescs;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.ConstantDynamic;
import org.objectweb.asm.Handle;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Makes JVM classes: one for each formula, and one for each hot basic block. */
final class Bytecode {
  /** Small methods compile fast, and stay within what the JIT compiler will inline into one. */
  private static final int OPS_PER_METHOD = 16;

  private static final String OP = Type.getInternalName(Op.class);
  private static final String RUN =
      Type.getMethodDescriptor(Type.VOID_TYPE, Type.getType(Warp.class));
  private static final Handle CLASS_DATA_AT =
      new Handle(
          Opcodes.H_INVOKESTATIC,
          "java/lang/invoke/MethodHandles",
          "classDataAt",
          "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/Class;I)Ljava/lang/Object;",
          false);
  private static final byte[] CALCULATION = template("Calculation.class");
  private static final Map<String, Constructor<?>> CALCULATIONS = new ConcurrentHashMap<>();

  private Bytecode() {}

  static Op calculation(Formula formula, Shapes shapes, int result, int a, int b, int c) {
    Constructor<?> constructor =
        CALCULATIONS.computeIfAbsent(formula.name(), unused -> define(CALCULATION, formula));
    return instantiate(constructor, shapes, result, a, b, c);
  }

  /** Straight-line code in which each op is a constant, so that none is called indirectly. */
  static Op[] compile(Op[] ops) {
    List<Op> all = List.of(ops);
    Op[] parts = new Op[(ops.length + OPS_PER_METHOD - 1) / OPS_PER_METHOD];
    for (int part = 0; part < parts.length; part++) {
      int from = part * OPS_PER_METHOD;
      List<Op> own = all.subList(from, Math.min(ops.length, from + OPS_PER_METHOD));
      parts[part] = instantiate(define(sequence(own.size()), own));
    }
    return parts;
  }

  /** The constant that a class was defined with. */
  static <T> T constantOf(MethodHandles.Lookup lookup, Class<T> type) {
    try {
      return MethodHandles.classData(lookup, ConstantDescs.DEFAULT_NAME, type);
    } catch (IllegalAccessException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  private static byte[] sequence(int ops) {
    ClassWriter out = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    out.visit(
        Opcodes.V17,
        Opcodes.ACC_FINAL,
        OP + "Sequence",
        null,
        "java/lang/Object",
        new String[] {OP});
    MethodVisitor constructor = out.visitMethod(0, "<init>", "()V", null, null);
    constructor.visitVarInsn(Opcodes.ALOAD, 0);
    constructor.visitMethodInsn(Opcodes.INVOKESPECIAL, "java/lang/Object", "<init>", "()V", false);
    constructor.visitInsn(Opcodes.RETURN);
    constructor.visitMaxs(0, 0);
    MethodVisitor run = out.visitMethod(Opcodes.ACC_PUBLIC, "run", RUN, null, null);
    for (int op = 0; op < ops; op++) {
      run.visitLdcInsn(
          new ConstantDynamic(ConstantDescs.DEFAULT_NAME, "L" + OP + ";", CLASS_DATA_AT, op));
      run.visitVarInsn(Opcodes.ALOAD, 1);
      run.visitMethodInsn(Opcodes.INVOKEINTERFACE, OP, "run", RUN, true);
    }
    run.visitInsn(Opcodes.RETURN);
    run.visitMaxs(0, 0);
    return out.toByteArray();
  }

  private static Constructor<?> define(byte[] bytes, Object constant) {
    try {
      return MethodHandles.lookup()
          .defineHiddenClassWithClassData(bytes, constant, true)
          .lookupClass()
          .getDeclaredConstructors()[0];
    } catch (IllegalAccessException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  private static Op instantiate(Constructor<?> constructor, Object... arguments) {
    try {
      return (Op) constructor.newInstance(arguments);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  private static byte[] template(String name) {
    try (InputStream in = Bytecode.class.getResourceAsStream(name)) {
      return Objects.requireNonNull(in, name).readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
