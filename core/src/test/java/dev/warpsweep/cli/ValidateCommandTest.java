package dev.warpsweep.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.warpsweep.results.Hardware;
import dev.warpsweep.results.ResultFiles;
import dev.warpsweep.results.ResultRow;
import dev.warpsweep.results.SampleResults;
import dev.warpsweep.results.Subject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ValidateCommandTest {
  private static final Hardware H100 = SampleResults.hardware("h100", 0);

  @TempDir Path folder;

  @BeforeEach
  void writeResults() throws IOException {
    List<ResultRow> rows =
        List.of(
            SampleResults.row("copy", Map.of("TILE", "8"), 2, H100, 1100),
            SampleResults.row("copy", Map.of("TILE", "16"), 4, H100, 1200));
    ResultFiles.write(SampleResults.results(List.of(H100), rows), folder);
  }

  private Invocation validate(String table, String... options) throws IOException {
    Path file = Files.writeString(folder.resolve("measured.csv"), table);
    return Invocation.of(
        Stream.concat(Stream.of("validate", folder, "--against", file), Stream.of(options))
            .toArray());
  }

  @Test
  void errorsAndRegretAreThoseWorkedByHand() throws IOException {
    // Off by 10 % and 50 %; the variant predicted fastest takes 1000 ns, where the other takes 800.
    String table = "workload,variant,time_ns\ncopy,TILE=8,1000\ncopy,TILE=16,800\ncopy,TILE=32,1\n";
    assertThat(validate(table).out())
        .containsPattern("all +2 +30.0 +25.0")
        .contains("the first is copy TILE=32");
    assertThat(validate(table, "--fail-above", "29").status()).isEqualTo(1);
    assertThat(validate(table, "--fail-above", "31").status()).isZero();
    String excel =
        "\uFEFFWorkload, Variant ,TIME_NS\r\n\"copy\",TILE=8,\"1,000\"\r\ncopy,TILE=16,8.00E+02\r\ncopy,TILE=32,1\r\n,,\r\n";
    assertThat(validate(excel))
        .isEqualTo(validate(table))
        .isEqualTo(validate("Times, as of May\n\n" + table))
        .isEqualTo(validate(table.replace(',', ';')));
  }

  @Test
  void bothOfNsightComputesPagesAreReadWithTheirUnits() throws IOException {
    String details =
        """
        ==PROF== Connected to process 7 (/bin/app)
        the program's own "output
        "ID","Process ID","Kernel Name","Block Size","Grid Size","Section Name","Metric Name","Metric Unit","Metric Value","Rule Name"
        "0","7","void ns::copy<float>(float *)","(64, 1, 1)","(2, 1, 1)","SOL","Duration","us","1.00"
        "0","7","void ns::copy<float>(float *)","(64, 1, 1)","(2, 1, 1)","SOL","Memory Throughput","Gbyte/s","1,234.5",
        """;
    String raw =
        """
        "ID","Process ID","Kernel Name","Block Size","Grid Size","gpu__time_duration.sum"
        "","","","","","nsecond"
        "0","7","copy","(64, 1, 1)","(2, 1, 1)","9,000"
        "1","7","copy","(64, 1, 1)","(2, 1, 1)","1,000"
        "2","7","copy","(64, 1, 1)","(2, 1, 1)","990"
        """;
    assertThat(validate(details).out())
        .containsPattern("all +1 +10.0")
        .isEqualTo(validate(raw).out())
        .isEqualTo(validate(raw.replace(",000", "000").replace("\",\"", "\";\"")).out());
  }

  @Test
  void whatCannotBeReadForSureIsRefused() throws IOException {
    assertThat(validate("workload,variant,time_ns\ncopy,TILE=8,\"1000,5\"\n").err())
        .contains("measured.csv:2: time_ns: found '1000,5'");
    assertThat(validate("workload;variant;time_ns\ncopy;TILE=8;1.100\n").err())
        .contains("may mark thousands");
    assertThat(validate("ID,Process ID,Kernel Name,Duration\n,,,ns\n0,7,copy,5\n").err())
        .contains("fits 2 variants");
  }

  @Test
  void dramTrafficIsReadUnderBothOfItsNames() throws IOException {
    String raw =
        """
    "ID","Process ID","Kernel Name","Block Size","Grid Size","dram__sectors_read.sum","dram__sectors_write.sum"
    "0","7","copy","(64, 1, 1)","(2, 1, 1)","110000","0"
    """;
    assertThat(validate(raw.replace("sectors_", "sectors_op_")).out())
        .containsPattern("all +1 +99.0")
        .isEqualTo(validate(raw).out());
  }

  @Test
  void aMeasuredVariantThatGotNoResultFailsTheGuard() throws IOException {
    Subject broken = Subject.untraced("copy", "TILE=32", "copy", List.of(), Map.of("TILE", "32"));
    List<ResultRow> rows =
        List.of(
            SampleResults.row("copy", Map.of("TILE", "8"), 2, H100, 1000),
            ResultRow.failed(broken, H100, "faults"));
    ResultFiles.write(SampleResults.results(List.of(H100), rows), folder);
    String table = "workload,variant,time_ns\ncopy,TILE=8,1000\n";
    assertThat(validate(table, "--fail-above", "5").status()).isZero();
    assertThat(validate(table + "copy,TILE=32,900\n", "--fail-above", "5").status()).isOne();
  }
}
