package dev.warpsweep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Stream;

/** One run of the command line, in this JVM. */
public record Invocation(int status, String out, String err) {
  public static Invocation of(Object... words) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status =
        Main.commandLine()
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(Stream.of(words).map(Object::toString).toArray(String[]::new));
    return new Invocation(status, out.toString(), err.toString());
  }

  /** What a command that must succeed prints. */
  public static String succeeding(Object... words) {
    Invocation run = of(words);
    assertThat(run.status).as(run.err).isZero();
    return run.out;
  }

  /** The message of a command that must refuse its input. */
  public static String refused(Object... words) {
    Invocation run = of(words);
    assertThat(run.status).as(run.out + run.err).isEqualTo(2);
    return run.err;
  }
}
