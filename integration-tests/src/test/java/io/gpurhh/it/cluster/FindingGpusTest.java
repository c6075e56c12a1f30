package io.gpurhh.it.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.gpurhh.internal.device.Backends;
import io.gpurhh.internal.device.DeviceException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.resource.ResourceInformation;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The discovery script, and what the jar says of machines that it cannot use. */
@Tag("packaged")
class FindingGpusTest {
  @TempDir static Path directory;
  private static MockGpus mocks;

  /** Prints why a GPU cannot be opened. */
  static final class Open {
    public static void main(String[] arguments) {
      try {
        Backends.gpu(Integer.parseInt(arguments[0]));
      } catch (DeviceException e) {
        System.out.print(e.getMessage());
      }
    }
  }

  @BeforeAll
  static void buildMocks() throws Exception {
    mocks = new MockGpus(directory);
  }

  private static String open(Map<String, String> machine, int ordinal, Path tmp) throws Exception {
    Path tests = Path.of(Open.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    return Program.run(
        directory,
        machine,
        Given.JAVA,
        "-Djava.io.tmpdir=" + tmp,
        "-cp",
        Given.jar("") + ":" + tests,
        Open.class.getName(),
        ordinal);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          12040 | 1 | 90 | 0 | the NVIDIA driver supports CUDA 12.4, but 13.0 (driver 580 or later) is needed
          13000 | 0 | 90 | 0 | GPU 0 is wanted, but CUDA sees 0 under CUDA_VISIBLE_DEVICES=3
          13000 | 1 | 90 | 3 | GPU 3 is wanted, but CUDA sees 1 under CUDA_VISIBLE_DEVICES=3
          13000 | 1 | 70 | 0 | GPU 0 has compute capability 7.0, but 7.5 or later is needed
          13010 | 2 | 75 | 1 | the cuDF jar (ai.rapids:cudf, classifier cuda13) is not on the class path beside this jar
          """)
  void theCauseIsNamed(int version, int cards, int capability, int ordinal, String message)
      throws Exception {
    Map<String, String> machine = mocks.machine(version, cards, capability);
    machine.put("CUDA_VISIBLE_DEVICES", "3");
    assertEquals(message, open(machine, ordinal, directory));
  }

  @Test
  void soIsALibraryThatCannotBeUnpacked() throws Exception {
    String message = open(mocks.machine(13000, 1, 90), 0, directory.resolve("absent"));
    assertTrue(message.matches(".*java.io.tmpdir.*NoSuchFileException.*absent.*"), message);
  }

  /** Half of JCuda's library is what a second executor finds while the first one unpacks it. */
  @Test
  void aLibraryThatAnotherProcessLeftIsNotLoaded(@TempDir Path tmp) throws Exception {
    Path half;
    try (FileSystem jar = FileSystems.newFileSystem(Given.jar(""));
        Stream<Path> libraries = Files.list(jar.getPath("lib"))) {
      Path library = libraries.findFirst().orElseThrow();
      byte[] bytes = Files.readAllBytes(library);
      half = tmp.resolve(library.getFileName().toString());
      Files.write(half, Arrays.copyOf(bytes, bytes.length / 2));
    }
    assertEquals("GPU 0 is wanted, but CUDA sees 0", open(mocks.machine(13000, 0, 90), 0, tmp));
    try (Stream<Path> left = Files.list(tmp)) {
      assertEquals(List.of(half), left.toList());
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1 |                   | 0
          4 |                   | 0 1 2 3
          4 | 3,1               | 0 1
          4 | 2,7,1             | 0
          4 | GPU-2abc,GPU-9abc | 0
          1 | MIG-1abc          | 0
          4 | -1                | ''
          4 | ''                | ''
          """)
  void addressesAreCudasNumbers(int cards, @Nullable String visible, String addresses)
      throws Exception {
    Map<String, String> machine = mocks.machine(13000, cards, 90);
    if (visible != null) {
      machine.put("CUDA_VISIBLE_DEVICES", visible);
    }
    var found = ResourceInformation.parseJson(Program.run(directory, machine, Given.FIND_GPUS));
    assertEquals("gpu", found.name());
    assertEquals(addresses, String.join(" ", found.addresses()));
  }

  @Test
  void theScriptPassesOnWhyNvidiaSmiFailed() throws Exception {
    try (Program script =
        new Program(directory, mocks.machine(13000, 0, 90), List.of(Given.FIND_GPUS))) {
      assertEquals(1, script.status());
      assertEquals("find-gpus: nvidia-smi failed: No devices were found\n", script.log());
    }
  }
}
