package io.gpurhh.benchmarks.report;

import io.gpurhh.benchmarks.plot.Markup;
import io.gpurhh.benchmarks.report.BarChart.Bar;
import io.gpurhh.benchmarks.report.BarChart.Part;
import io.gpurhh.benchmarks.report.TimeShares.Work;
import io.gpurhh.benchmarks.results.Breakdown;
import io.gpurhh.benchmarks.results.QueryResult;
import io.gpurhh.benchmarks.results.Results;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the last run of each query did: where its time went, and what it moved. */
final class WorkSections {
  private static final String NOTHING = "–";

  private WorkSections() {}

  static Markup time(Results results) {
    Map<String, Breakdown> runs = runs(results, Results.OURS);
    if (runs.isEmpty()) {
      return new Markup();
    }
    BarChart chart = new BarChart("Shares of spark-gpurhh's wall time");
    List<List<String>> rows = new ArrayList<>();
    Map<Work, Double> total = new EnumMap<>(Work.class);
    runs.forEach(
        (query, run) -> {
          Map<Work, Double> shares = TimeShares.of(run);
          shares.forEach((work, millis) -> total.merge(work, millis, Double::sum));
          chart.add(query, false, List.of(bar(shares)));
          rows.add(percentages(query, shares));
        });
    chart.add("all of these", true, List.of(bar(total)));
    rows.add(percentages("all of these", total));
    List<String> headings = Html.row("Query", Arrays.stream(Work.values()).map(work -> work.label));
    List<List<String>> left =
        runs.entrySet().stream()
            .filter(run -> !run.getValue().leftToSpark().isEmpty())
            .map(run -> List.of(run.getKey(), String.join(", ", run.getValue().leftToSpark())))
            .toList();
    Markup body = chart.inPage();
    body.add("%s", Html.folded("As figures", Html.table("figures", headings, rows)));
    if (!left.isEmpty()) {
      Markup table = Html.table("words", List.of("Query", "Operators"), left);
      body.add("%s", Html.folded("Operators left to Spark", table));
    }
    return Html.section(
        "Where the time went",
        "The wall time of each query's last run on spark-gpurhh. Tasks overlap, so each stage's"
            + " time is divided in proportion to what its tasks did, and a task that waits for a"
            + " busy GPU counts that too. Reads and copies count only while a task waited for them."
            + " “Other” is untimed work, such as filters and waiting for memory; in a stage that has"
            + " any of Spark's operators it all counts as “left to Spark”, which is thus an upper"
            + " bound. Overhead is planning, scheduling and starting tasks.",
        body);
  }

  private static double sum(Map<Work, Double> shares) {
    return Math.max(1, shares.values().stream().mapToDouble(Double::doubleValue).sum());
  }

  private static Bar bar(Map<Work, Double> shares) {
    List<Part> parts = new ArrayList<>();
    shares.forEach(
        (work, millis) -> {
          double share = millis / sum(shares);
          String tip =
              work.label + ": " + Words.percent(share) + ", " + Words.seconds(millis / 1e3);
          parts.add(new Part(work.label, work.colour, share, tip));
        });
    return new Bar(parts, Words.seconds(sum(shares) / 1e3), false);
  }

  private static List<String> percentages(String label, Map<Work, Double> shares) {
    return Html.row(
        label, shares.values().stream().map(millis -> Words.percent(millis / sum(shares))));
  }

  static Markup traffic(Results results) {
    Markup body = new Markup();
    List<String> headings =
        List.of(
            "Query",
            "Read",
            "Shuffled",
            "Spilled",
            "to disk",
            "Rebuilds",
            "Device peak",
            "Pinned peak",
            "Failed tasks");
    for (String engine : results.engines().keySet()) {
      List<List<String>> rows = new ArrayList<>();
      runs(results, engine).forEach((query, run) -> rows.add(traffic(query, run)));
      Markup table = Html.table("figures", headings, rows);
      if (!rows.isEmpty()) {
        body.add(
            "%s",
            engine.equals(Results.OURS)
                ? Markup.of("<h3>%s</h3>%s", Words.name(engine), table)
                : Html.folded(Words.name(engine), table));
      }
    }
    return body.toString().isEmpty()
        ? body
        : Html.section(
            "Shuffle, spills and memory",
            "Of each query's last run. Read is Spark's input metric, which can miss most of what"
                + " Spark's own Parquet reader fetches. Shuffled bytes are as written, so"
                + " compressed. Rebuilds and peaks are known only of spark-gpurhh; a peak is that"
                + " of the busiest executor.",
            body);
  }

  private static List<String> traffic(String query, Breakdown run) {
    return List.of(
        query,
        Words.bytes(run.inputBytes()),
        Words.bytes(run.shuffleBytes()),
        Words.bytes(run.spillBytes()),
        Words.bytes(run.diskSpillBytes()),
        ifKnown(run.rebuilds(), Words::count),
        ifKnown(run.peakDeviceBytes(), Words::bytes),
        ifKnown(run.peakPinnedBytes(), Words::bytes),
        Words.count(run.stages().stream().mapToLong(Breakdown.Stage::failedTasks).sum()));
  }

  private static String ifKnown(@Nullable Long value, Function<Long, String> words) {
    return Optional.ofNullable(value).map(words).orElse(NOTHING);
  }

  private static Map<String, Breakdown> runs(Results results, String engine) {
    Map<String, Breakdown> runs = new LinkedHashMap<>();
    for (String query : results.queries().keySet()) {
      results
          .of(engine, query)
          .filter(result -> !result.wentWrong())
          .map(QueryResult::breakdown)
          .ifPresent(run -> runs.put(query, run));
    }
    return runs;
  }
}
