package dev.warpsweep.report;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.warpsweep.io.json.SealedJson;
import dev.warpsweep.model.Bottleneck;
import dev.warpsweep.model.Counter;
import dev.warpsweep.results.Figure;
import dev.warpsweep.results.Hardware;
import dev.warpsweep.results.LineCost;
import dev.warpsweep.results.ProgramProfile;
import dev.warpsweep.results.Ranking;
import dev.warpsweep.results.ResultRow;
import dev.warpsweep.results.Results;
import dev.warpsweep.results.Run;
import dev.warpsweep.results.Subject;
import dev.warpsweep.results.Traffic;
import dev.warpsweep.results.Words;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;

/**
 * What the page's script reads. A few numbers of every run are at hand for the charts; the rest
 * lies in compressed blocks, which the script opens only for the runs that it shows. Runs are
 * numbered in the order of the summary's jobs, answers and variants.
 */
final class PageData {
  private static final int BLOCK_RUNS = 256;

  private final Results results;
  private final Summary summary;
  private final List<Run> runs = new ArrayList<>();

  PageData(Results results, List<Ranking> rankings, Summary summary) {
    this.results = results;
    this.summary = summary;
    for (Ranking ranking : rankings) {
      ranking.places().forEach(place -> runs.add(place.run()));
      runs.addAll(ranking.failed());
    }
  }

  void write(JsonGenerator out) throws IOException {
    out.writeStartObject();
    out.writePOJOField("summary", summary);
    out.writePOJOField("scales", Words.SCALES);
    out.writePOJOField("sources", new TreeMap<>(results.info().sources()));
    out.writePOJOField("figures", Stream.of(Figure.values()).map(Figure::column).toList());
    out.writePOJOField("counters", Stream.of(Counter.values()).map(Counter::column).toList());
    out.writePOJOField(
        "limits",
        Stream.of(Bottleneck.values())
            .collect(Collectors.toMap(Bottleneck::label, Why::phrase, (a, b) -> a, TreeMap::new)));
    out.writeObjectFieldStart("hardware");
    for (Hardware hardware : results.info().hardware()) {
      out.writeObjectFieldStart(hardware.label());
      out.writeStringField("arch", hardware.arch());
      out.writePOJOField("settings", hardware.settings());
      out.writeNumberField("flops_per_ns", hardware.peakFlopsPerNs());
      out.writeNumberField("dram_bytes_per_ns", hardware.dramBytesPerNs());
      out.writePOJOField("max_warps", hardware.values().get("sm.max_warps"));
      out.writeEndObject();
    }
    out.writeEndObject();
    writeIndex(out);
    out.writeNumberField("block_runs", BLOCK_RUNS);
    out.writePOJOField(
        "blocks",
        IntStream.range(0, (runs.size() + BLOCK_RUNS - 1) / BLOCK_RUNS)
            .parallel()
            .mapToObj(this::block)
            .toList());
    out.writeEndObject();
  }

  /** An array for each of the numbers that the charts need, with an element for each run. */
  private void writeIndex(JsonGenerator out) throws IOException {
    Map<Subject, Integer> subjects = new LinkedHashMap<>();
    out.writeObjectFieldStart("runs");
    out.writePOJOField(
        "subject",
        runs.stream()
            .mapToInt(run -> subjects.computeIfAbsent(run.subject(), next -> subjects.size()))
            .toArray());
    writeColumn(out, "flops", run -> (long) run.total(Figure.FLOPS));
    writeColumn(out, "dramBytes", run -> Traffic.SECTOR_BYTES * Traffic.DRAM_SECTORS.of(run));
    writeColumn(out, "l2Bytes", run -> Traffic.SECTOR_BYTES * Traffic.L2_SECTORS.of(run));
    writeColumn(out, "wavefronts", Traffic.SHARED_WAVEFRONTS::of);
    writeColumn(out, "occupancy", run -> run.longest().get(Figure.ACHIEVED_OCCUPANCY_PCT));
    out.writeEndObject();
    out.writeArrayFieldStart("subjects");
    for (Subject subject : subjects.keySet()) {
      out.writeStartObject();
      out.writeStringField("workload", subject.workload());
      out.writePOJOField("params", subject.swept());
      out.writeStringField("target", subject.target());
      out.writeEndObject();
    }
    out.writeEndArray();
  }

  private void writeColumn(JsonGenerator out, String name, Function<Run, Number> value)
      throws IOException {
    out.writePOJOField(name, runs.stream().map(run -> run.ok() ? value.apply(run) : null).toList());
  }

  private String block(int block) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Deflater deflater = new Deflater(Deflater.BEST_SPEED);
    try (JsonGenerator out =
        SealedJson.MAPPER.createGenerator(new DeflaterOutputStream(bytes, deflater))) {
      out.writeStartArray();
      for (Run run :
          runs.subList(block * BLOCK_RUNS, Math.min(runs.size(), (block + 1) * BLOCK_RUNS))) {
        out.writeStartArray();
        for (ResultRow launch :
            run.subject().isRecorded() ? ProgramProfile.longestOfEachKernel(run) : run.launches()) {
          writeLaunch(out, launch);
        }
        out.writeEndArray();
      }
      out.writeEndArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      deflater.end();
    }
    return Base64.getEncoder().encodeToString(bytes.toByteArray());
  }

  private static void writeLaunch(JsonGenerator out, ResultRow launch) throws IOException {
    out.writeStartObject();
    out.writeNumberField("launch", launch.launch());
    out.writeStringField("kernel", Words.kernel(launch.kernel()));
    out.writeStringField("bottleneck", launch.bottleneck());
    out.writeArrayFieldStart("figures");
    for (double figure : launch.figures()) {
      if (Double.isNaN(figure)) {
        out.writeNull();
      } else if (figure == Math.rint(figure)) {
        out.writeNumber((long) figure);
      } else {
        out.writeNumber(figure);
      }
    }
    out.writeEndArray();
    out.writePOJOField("counters", Stream.of(Counter.values()).map(launch::known).toList());
    out.writeArrayFieldStart("lines");
    for (LineCost line : launch.lines()) {
      out.writeStartObject();
      out.writeStringField("file", line.file());
      out.writeNumberField("line", line.line());
      out.writeStringField("kind", line.kind());
      out.writeNumberField("stalls", line.get(Counter.STALL_CYCLES));
      out.writeNumberField("requests", launch.requests(line));
      out.writeNumberField("work", line.work());
      out.writeNumberField("ideal", launch.idealWork(line));
      out.writeEndObject();
    }
    out.writeEndArray();
    out.writePOJOField("buffers", launch.buffers());
    out.writeEndObject();
  }
}
