package dev.warpsweep.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.capture.instrument.DeviceBuffer;
import dev.warpsweep.trace.Buffer;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import javax.tools.ToolProvider;
import jcuda.Pointer;
import jcuda.driver.JCudaDriver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What can be held without a GPU. The example in traces/jcuda checks the rest where there is one.
 */
class TracerTest {
  @Test
  void eachCallHasTheSignatureOfTheDriversOwn() throws NoSuchMethodException {
    List<Method> calls =
        Arrays.stream(Tracer.class.getMethods())
            .filter(method -> method.getName().startsWith("cu"))
            .toList();
    Class<?> driver = JCudaDriver.class;

    assertThat(calls).isNotEmpty();
    for (Method call : calls) {
      assertThat(driver.getMethod(call.getName(), call.getParameterTypes()).getReturnType())
          .isEqualTo(call.getReturnType());
    }
  }

  @Test
  void theParametersOfALaunchCanBeReached() {
    Pointer first = Pointer.to(new int[] {1});
    Pointer second = Pointer.to(new float[] {2});

    List<Pointer> found = Parameters.elementsOf(Pointer.to(first, second));

    assertThat(found).hasSize(2);
    assertThat(found.get(1)).isSameAs(second);
  }

  @Test
  void aFreedBufferKeepsItsPlaceWhenItsAddressIsUsedAgain() {
    ProgramMemory memory = new ProgramMemory();
    memory.add(0x7000, 100, Buffer.Memory.DEVICE);
    memory.remove(0x7000);
    memory.add(0x7000, 50, Buffer.Memory.MANAGED);
    memory.rename(0x7010, "y");

    assertThat(memory.buffers()).extracting(Buffer::name).containsExactly("buffer0", "y");
    assertThat(memory.live())
        .extracting(DeviceBuffer::buffer)
        .containsExactly(memory.buffers().get(1));
    assertThat(memory.indexOf(0x7000 + 49)).hasValue(1);
    assertThat(memory.indexOf(0x7000 + 50)).isEmpty();
  }

  @Test
  void theExampleCompiles(@TempDir Path classes) {
    String[] arguments = {
      "-proc:none",
      "-cp",
      System.getProperty("java.class.path"),
      "-d",
      classes.toString(),
      "../traces/jcuda/Spmv.java"
    };

    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments)).isZero();
  }
}
