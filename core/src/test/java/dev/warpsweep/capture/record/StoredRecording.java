package dev.warpsweep.capture.record;

import com.github.luben.zstd.ZstdInputStream;
import com.github.luben.zstd.ZstdOutputStream;
import dev.warpsweep.io.files.TempFolder;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.function.UnaryOperator;

/**
 * All that the recorder in one process said and was asked, so that a host without a GPU can play
 * that process. Its main method is a command for {@code record}:
 *
 * <pre>
 * store FILE COMMAND...       on a GPU: runs the command, and keeps the conversation
 * play FILE FRAMES STATUS     plays so many of its messages, and exits; a status of -1 waits
 * </pre>
 */
final class StoredRecording {
  /** A message of the recorder, with the answers that followed it, by their questions. */
  private record Turn(byte[] message, Map<List<Object>, byte[]> answers) {}

  private final List<Turn> turns = new ArrayList<>();
  private final Map<List<Object>, byte[]> known = new HashMap<>();

  StoredRecording(Path file) throws IOException {
    try (InputStream in =
        new BufferedInputStream(new ZstdInputStream(Files.newInputStream(file)))) {
      for (Optional<Frame> next = Frame.read(in); next.isPresent(); next = Frame.read(in)) {
        Frame frame = next.get();
        if (frame.kind.compareTo(Frame.Kind.ASK_GPU) >= 0) {
          Turn turn = turns.get(turns.size() - 1);
          byte[] answer = Frame.read(in).orElseThrow().encoded();
          turn.answers.put(key(turn, frame), answer);
          known.putIfAbsent(key(turn, frame), answer);
        } else if (frame.kind.compareTo(Frame.Kind.ANSWER) < 0) {
          turns.add(new Turn(frame.encoded(), new HashMap<>()));
        }
      }
    }
  }

  public static void main(String[] args) throws Exception {
    try (SocketChannel warpsweep =
        SocketChannel.open(
            UnixDomainSocketAddress.of(System.getenv(RecordedCommand.SOCKET_VARIABLE)))) {
      InputStream in = Channels.newInputStream(warpsweep);
      OutputStream out = Channels.newOutputStream(warpsweep);
      if (args[0].equals("store")) {
        System.exit(store(Path.of(args[1]), List.of(args).subList(2, args.length), in, out));
      }
      new StoredRecording(Path.of(args[1]))
          .play(in, out, Integer.parseInt(args[2]), bytes -> bytes);
      System.out.println("played");
      if (args[3].equals("-1")) {
        new CountDownLatch(1).await();
      }
    }
    System.exit(Integer.parseInt(args[3]));
  }

  /** Each frame goes through {@code damage}. What was not asked then has its latest answer. */
  void play(InputStream in, OutputStream out, int messages, UnaryOperator<byte[]> damage)
      throws IOException {
    for (Turn turn : turns.subList(0, Math.min(messages, turns.size()))) {
      known.putAll(turn.answers);
      out.write(damage.apply(turn.message.clone()));
      Frame.Kind kind = decoded(turn.message).kind;
      while (kind == Frame.Kind.LAUNCH || kind == Frame.Kind.GRAPH) {
        Frame asked = Frame.read(in).orElseThrow(EOFException::new);
        if (asked.kind == Frame.Kind.GO_ON || asked.kind == Frame.Kind.STEP) {
          break;
        }
        byte[] none =
            Frame.of(Frame.Kind.NO_ANSWER, "not stored".getBytes(StandardCharsets.UTF_8)).encoded();
        out.write(damage.apply(known.getOrDefault(key(turn, asked), none).clone()));
      }
    }
  }

  private static List<Object> key(Turn turn, Frame question) throws IOException {
    HeldLaunch launch = HeldLaunch.read(decoded(turn.message));
    Object subject =
        switch (question.kind) {
          case ASK_GPU -> launch.call().kernel();
          case ASK_CUBIN, ASK_VARIABLE -> launch.cubin();
          default -> "";
        };
    return List.of(subject, ByteBuffer.wrap(question.encoded()));
  }

  private static Frame decoded(byte[] frame) throws IOException {
    return Frame.read(new ByteArrayInputStream(frame)).orElseThrow();
  }

  private static int store(Path file, List<String> command, InputStream asked, OutputStream told)
      throws IOException, InterruptedException {
    try (TempFolder work = TempFolder.create();
        ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        OutputStream stored = new ZstdOutputStream(Files.newOutputStream(file), 9).setLong(27)) {
      server.bind(UnixDomainSocketAddress.of(work.file("socket")));
      ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
      builder.environment().put(RecordedCommand.SOCKET_VARIABLE, work.file("socket").toString());
      Process process = builder.start();
      SocketChannel recorder = server.accept();
      InputStream in = Channels.newInputStream(recorder);
      boolean held = false;
      for (Optional<Frame> next = Frame.read(in); next.isPresent(); next = Frame.read(in)) {
        stored.write(next.get().encoded());
        told.write(next.get().encoded());
        if (held || next.get().kind == Frame.Kind.LAUNCH || next.get().kind == Frame.Kind.GRAPH) {
          Frame reply = Frame.read(asked).orElseThrow();
          stored.write(reply.encoded());
          Channels.newOutputStream(recorder).write(reply.encoded());
          held = reply.kind.compareTo(Frame.Kind.ASK_GPU) >= 0;
        }
      }
      return process.waitFor();
    }
  }
}
