package dev.warpsweep.sweep.workers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpsweep.io.files.LocalStore;
import dev.warpsweep.io.files.Store;
import dev.warpsweep.io.files.Stores;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RemoteFilesTest {
  private static final String PART = "far:/part";

  @TempDir Path folder;

  private record Writing(String text) implements Task<String> {
    @Override
    public List<String> inputs() {
      return List.of();
    }

    @Override
    public List<String> outputs() {
      return List.of(PART);
    }

    @Override
    public String run(Function<String, Path> local) {
      try {
        return Files.writeString(local.apply(PART), text).toString();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /**
   * The test's folder as the file system {@code far:}. A task may be killed once it has made a
   * file.
   */
  private Stores far(boolean killed) {
    Store store =
        (Store)
            Proxy.newProxyInstance(
                Store.class.getClassLoader(),
                new Class<?>[] {Store.class},
                (proxy, method, args) -> {
                  Object[] here =
                      Stream.of(args)
                          .map(arg -> arg.toString().replace("far:", folder.toString()))
                          .toArray();
                  try {
                    Object result = method.invoke(new LocalStore(), here);
                    if (killed && result instanceof OutputStream out) {
                      out.close();
                      throw new IllegalStateException("killed");
                    }
                    return result;
                  } catch (InvocationTargetException e) {
                    throw e.getCause();
                  }
                });
    return location -> store;
  }

  private void run(String text, boolean killed) {
    new Threads(1, far(killed)).run(List.of(new Writing(text)), (result, index) -> {});
  }

  @Test
  void aSecondAttemptAtATaskNeverTouchesWhatTheFirstSent() {
    run("whole", false);
    assertThatThrownBy(() -> run("cut short", true)).hasMessage("killed");
    run("late", false);
    assertThat(folder.resolve("part")).hasContent("whole");
    assertThat(folder.toFile().list()).containsExactly("part");
  }
}
