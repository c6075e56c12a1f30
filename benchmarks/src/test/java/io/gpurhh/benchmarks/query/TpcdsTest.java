package io.gpurhh.benchmarks.query;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** TPC-DS's data is Trino's, and DuckDB gives Spark's answers on it. */
@ExtendWith(SharedSpark.class)
@Tag("slow")
class TpcdsTest {
  private static final int ROWS = SharedSpark.isFullSize() ? 200_000 : 1_000;

  /** At scale 100 Trino divides each of these tables itself, so the last file is the same. */
  @ParameterizedTest
  @EnumSource(
      names = {
        "STORE_SALES",
        "STORE_RETURNS",
        "CATALOG_SALES",
        "CATALOG_RETURNS",
        "WEB_SALES",
        "WEB_RETURNS",
        "INVENTORY"
      })
  void factsHaveTheValuesOfTrinosText(Table table) {
    Session session = TpcdsSuite.session(table, 100, 2, 3);
    Iterator<InternalRow> expected = TpcdsSuite.fromText(table, session);
    Iterator<InternalRow> actual = new TpcdsFacts(table, session, TpcdsSuite.schema(table));
    int withNulls = 0;
    for (int at = 0; at < ROWS; at++) {
      InternalRow row = expected.next();
      withNulls += row.anyNull() ? 1 : 0;
      assertEquals(row.toString(), actual.next().copy().toString());
    }
    assertTrue(withNulls > 0);
  }

  /** Trino makes these in one piece. */
  @ParameterizedTest
  @EnumSource(
      names = {"STORE_SALES", "STORE_RETURNS", "CATALOG_RETURNS", "WEB_SALES", "WEB_RETURNS"})
  void smallFactsAreTheSameInAnyNumberOfFiles(Table table) {
    double scale = SharedSpark.isFullSize() ? 0.1 : 0.001;
    Iterator<InternalRow> expected =
        TpcdsSuite.fromText(table, TpcdsSuite.session(table, scale, 0, 1));
    assertTrue(expected.hasNext());
    for (int file = 0; file < 7; file++) {
      new TpcdsFacts(table, TpcdsSuite.session(table, scale, file, 7), TpcdsSuite.schema(table))
          .forEachRemaining(row -> assertEquals(expected.next().toString(), row.copy().toString()));
    }
    assertFalse(expected.hasNext());
  }

  /** DuckDB must plan each query. At full size it also runs them. */
  @TestFactory
  Stream<DynamicTest> queriesOnDuckDb(@TempDir Path directory) throws Exception {
    String scale =
        System.getProperty("gpurhh.test.scale", SharedSpark.isFullSize() ? "0.1" : "0.01");
    GeneratedSuite suite = new TpcdsSuite(Double.parseDouble(scale));
    SuiteFixture fixture = new SuiteFixture(suite, directory);
    return suite.queries().stream()
        .map(
            query -> DynamicTest.dynamicTest(query.name(), () -> fixture.checkDuckDb(query, false)))
        .onClose(() -> assertDoesNotThrow(fixture::close));
  }
}
