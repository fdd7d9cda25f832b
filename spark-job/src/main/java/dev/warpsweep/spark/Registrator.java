package dev.warpsweep.spark;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import dev.warpsweep.export.ReplayTask;
import dev.warpsweep.sweep.SweepTask;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.serializer.KryoRegistrator;

/** Registers each kind of task, and every type that it or its result is declared to hold. */
public final class Registrator implements KryoRegistrator {
  private static final List<Class<?>> TASKS = List.of(SweepTask.class, ReplayTask.class);

  @Override
  public void registerClasses(Kryo kryo) {
    kryo.register(ArrayList.class);
    kryo.register(LinkedHashMap.class);
    kryo.register(Object[].class);
    Set<Type> seen = new HashSet<>();
    for (Class<?> task : TASKS) {
      register(kryo, task, seen);
      Stream.of(task.getGenericInterfaces())
          .forEach(withResult -> register(kryo, withResult, seen));
    }
  }

  private static void register(Kryo kryo, Type type, Set<Type> seen) {
    if (type instanceof ParameterizedType generic) {
      Stream.of(generic.getActualTypeArguments())
          .forEach(argument -> register(kryo, argument, seen));
    } else if (type instanceof Class<?> plain && seen.add(plain)) {
      if (plain.isRecord()) {
        kryo.register(plain, new RecordSerializer(plain));
        for (RecordComponent component : plain.getRecordComponents()) {
          register(kryo, component.getGenericType(), seen);
        }
      } else if (plain.isEnum()) {
        kryo.register(plain);
      } else if (plain.isArray()) {
        kryo.register(plain);
        register(kryo, plain.getComponentType(), seen);
      } else if (plain.isSealed() && plain.getName().startsWith("dev.warpsweep.")) {
        Stream.of(plain.getPermittedSubclasses()).forEach(kind -> register(kryo, kind, seen));
      } else if (plain.getName().startsWith("dev.warpsweep.")) {
        kryo.register(plain, new JavaSerializer());
      }
    }
  }
}
