package dev.warpsweep;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Packages follow the data, and none reaches back to where it came from or ahead to its users. */
class PackageRulesTest {
  private static final JavaClasses CORE =
      new ClassFileImporter()
          .importUrl(BadInputException.class.getProtectionDomain().getCodeSource().getLocation());

  private static String[] packages(String... names) {
    return Stream.of(names).map(name -> "dev.warpsweep." + name + "..").toArray(String[]::new);
  }

  private static void onlyUsedBy(String library, String... users) {
    noClasses()
        .that()
        .resideOutsideOfPackages(packages(users))
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(CORE);
  }

  @Test
  void coreNeedsNeitherSparkNorHadoop() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.apache.spark..", "org.apache.hadoop..", "com.esotericsoftware..", "scala..")
        .check(CORE);
  }

  @Test
  void theModelKnowsOnlyTracesInMemoryAndArchitectures() {
    noClasses()
        .that()
        .resideInAnyPackage(packages("model", "cache"))
        .should()
        .dependOnClassesThat()
        .resideOutsideOfPackages(
            "java..",
            "org.jspecify..",
            "dev.warpsweep",
            "dev.warpsweep.trace",
            "dev.warpsweep.arch..",
            "dev.warpsweep.cache..",
            "dev.warpsweep.model..")
        .check(CORE);
  }

  @Test
  void eachLibraryStaysBehindThePackagesThatWrapIt() {
    onlyUsedBy("org.apache.parquet..", "io.parquet");
    onlyUsedBy("jcuda..", "capture.instrument", "api", "calibrate");
    onlyUsedBy("org.yaml..", "io.yaml");
    onlyUsedBy("picocli..", "cli");
  }

  @Test
  void nothingDependsOnTheCommandLine() {
    onlyUsedBy("dev.warpsweep.cli..", "cli");
  }

  @Test
  void readersOfInputKnowNothingOfWhatFollows() {
    noClasses()
        .that()
        .resideInAnyPackage(packages("io", "workload", "isa", "trace", "arch"))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(packages("capture", "model", "sweep", "results", "report", "export"))
        .check(CORE);
  }
}
