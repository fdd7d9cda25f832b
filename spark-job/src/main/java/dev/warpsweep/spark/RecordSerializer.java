package dev.warpsweep.spark;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.KryoException;
import com.esotericsoftware.kryo.Serializer;
import com.esotericsoftware.kryo.io.Input;
import com.esotericsoftware.kryo.io.Output;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a record component by component: the Kryo that Spark bundles is older than records. */
final class RecordSerializer extends Serializer<Object> {
  private final Method[] accessors;
  private final Constructor<?> constructor;

  RecordSerializer(Class<?> type) {
    RecordComponent[] components = type.getRecordComponents();
    accessors = Stream.of(components).map(RecordComponent::getAccessor).toArray(Method[]::new);
    try {
      constructor =
          type.getDeclaredConstructor(
              Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
    } catch (NoSuchMethodException e) {
      throw new KryoException(e);
    }
    AccessibleObject.setAccessible(accessors, true);
    constructor.setAccessible(true);
  }

  @Override
  public void write(Kryo kryo, Output output, Object record) {
    try {
      for (Method accessor : accessors) {
        kryo.writeClassAndObject(output, plain(accessor.invoke(record)));
      }
    } catch (ReflectiveOperationException e) {
      throw new KryoException(e);
    }
  }

  @Override
  public Object read(Kryo kryo, Input input, Class<Object> type) {
    Object[] values = new Object[accessors.length];
    Arrays.setAll(values, unused -> kryo.readClassAndObject(input));
    try {
      return constructor.newInstance(values);
    } catch (ReflectiveOperationException e) {
      throw new KryoException(e);
    }
  }

  /** Kryo cannot refill the JDK's immutable collections, so they travel as ordinary ones. */
  private static @Nullable Object plain(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return new ArrayList<>(list.stream().map(RecordSerializer::plain).toList());
    } else if (value instanceof Map<?, ?> map) {
      Map<Object, @Nullable Object> copy = new LinkedHashMap<>();
      map.forEach((key, item) -> copy.put(key, plain(item)));
      return copy;
    }
    return value;
  }
}
