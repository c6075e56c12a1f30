package io.gpurhh.it;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every other test relies on the comparison noticing a difference. */
@SparkTest
class ComparisonTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          (1), (2)                      | (2), (1)                      | 0    | true
          (1), (1), (2)                 | (1), (2), (2)                 | 0    | false
          (1)                           | (1), (1)                      | 0    | false
          (0.0D)                        | (-0.0D)                       | 0    | false
          (1.0D)                        | (1.0000000000000002D)         | 0    | false
          (1.0D)                        | (1.0000000000000002D)         | 1e-9 | true
          (1.0D, 2D), (1.0000000001D, 1D) | (1.0000000001D, 2D), (1.0D, 1D) | 1e-9 | true
          (1.0D)                        | (1.001D)                      | 1e-9 | false
          (1e308D)                      | (double('Infinity'))          | 1e-9 | false
          (double('NaN'))               | (sqrt(-1D))                   | 0    | true
          (string(X'FE'))               | (string(X'FF'))               | 0    | false
          ('null')                      | (string(NULL))                | 0    | false
          (struct(int(NULL)))           | (NULL)                        | 0    | false
          (1 / 0)                       | (2 / 0)                       | 0    | true
          (1 / 0)                       | (2147483647 + 1)              | 0    | false
          (1 / 0)                       | (1)                           | 0    | false
          """)
  void tellsAnswersApart(String left, String right, double tolerance, boolean same) {
    assertSame(same, left, right, Match.within(tolerance));
  }

  @Test
  void comparesOrderOnRequest() {
    assertSame(true, "(1), (2)", "(1), (2)", Match.ORDERED);
    assertSame(false, "(1), (2)", "(2), (1)", Match.ORDERED);
  }

  @ParameterizedTest
  @CsvSource(
      quoteCharacter = '"',
      value = {"7, 8, \"a', 7, 'b\"", "1.5D, 2.5D, \"float 1, 1.5 against 2.5\""})
  void showsWhereWideRowsDiffer(String left, String right, String shown) {
    try (TestSession session = new TestSession()) {
      String query = "SELECT repeat('a', 500), %s, repeat('b', 500)";
      Outcome expected = session.sparks(spark -> spark.sql(query.formatted(left)));
      Outcome actual = session.sparks(spark -> spark.sql(query.formatted(right)));
      String message =
          assertThrows(AssertionError.class, () -> actual.assertSameAs(expected, Match.EXACT))
              .getMessage();
      assertTrue(message.contains(shown), message);
    }
  }

  @Test
  void findsNodesInStagesAndSubqueries() {
    try (TestSession session = new TestSession()) {
      String query = "SELECT count(*) FROM range(9) WHERE id > (SELECT min(id) FROM range(5))";
      Outcome outcome = session.sparks(spark -> spark.sql(query));
      assertEquals(List.of("(8)"), outcome.rows());
      assertEquals(4, outcome.plan().nodes("HashAggregate").size());
      assertEquals(14, outcome.plan().metric("Range", "numOutputRows"));
      for (String claim :
          List.of(
              "expect: Sort",
              "absent: Range",
              "fallback: collation",
              "metric: Range.numOutputRows < 14")) {
        assertThrows(AssertionError.class, () -> new Directives(List.of(claim)).assertOn(outcome));
      }
    }
  }

  @Test
  void rejectsMisspeltCases() {
    assertThrows(IllegalArgumentException.class, () -> new Directives(List.of("expects: Sort")));
    assertThrows(IllegalArgumentException.class, () -> SqlFile.parse("SELECT 1;\nSELECT 2"));
  }

  private static void assertSame(boolean same, String left, String right, Match match) {
    try (TestSession session = new TestSession()) {
      Outcome expected = session.sparks(spark -> spark.sql("SELECT explode(array(" + left + "))"));
      Outcome actual = session.sparks(spark -> spark.sql("SELECT explode(array(" + right + "))"));
      if (same) {
        actual.assertSameAs(expected, match);
      } else {
        assertThrows(AssertionError.class, () -> actual.assertSameAs(expected, match));
      }
    }
  }
}
