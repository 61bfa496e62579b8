package dev.pgfrag.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgfrag.cli.Pgfrag;
import dev.pgfrag.testkit.Cluster;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/// Holds `explain` to a real server on [RandomQuery]s. `-Dpgfrag.explain.seeds=FROM-TO` runs others, and prints the
/// shares.
class ExplainTrialTest {
    private static final Map<String, List<String>> ROUTES =
            Map.of("files", List.of("--via", "files"), "select", List.of("-U", "reader"));
    private static final String REINDEX = "reindex table t;";
    private static final String VACUUM = "vacuum (index_cleanup on) t;";
    private static final Pattern BUFFERS = Pattern.compile("Buffers: shared(?: hit=(\\d+))?(?: read=(\\d+))?");

    /// `explain` names no cause for less.
    private static final int LEAST_BUFFERS = 10;

    private enum Score {
        RIGHT,
        UNKNOWN,
        WRONG
    }

    /// @param predicted null where no statement was printed
    private record Answer(String route, String cause, Score score, Boolean predicted) {}

    private Cluster cluster;

    @Test
    void answersAreRightOrUnknown() {
        String[] seeds = System.getProperty("pgfrag.explain.seeds", "1081-1086").split("-", 2);
        List<Answer> answers = new ArrayList<>();
        try (Cluster started = Cluster.started(
                "max_parallel_workers_per_gather=0", "jit=off", "synchronous_commit=on", "full_page_writes=off")) {
            cluster = started;
            cluster.sql("create role reader login; alter default privileges grant select on tables to reader");
            for (long seed = Long.parseLong(seeds[0]); seed <= Long.parseLong(seeds[1]); seed++) {
                answers.addAll(new Trial(seed).answers());
            }
        }

        SoftAssertions softly = new SoftAssertions();
        for (String route : ROUTES.keySet()) {
            List<Answer> own =
                    answers.stream().filter(one -> one.route.equals(route)).toList();
            Map<Score, Long> scores = count(own.stream().map(Answer::score));
            System.out.println(route + ": " + scores + "; predictions within 25%: "
                    + count(own.stream().map(Answer::predicted).filter(Objects::nonNull)) + "; causes: "
                    + count(own.stream().map(Answer::cause)));
            softly.assertThat(scores.getOrDefault(Score.WRONG, 0L) * 20).isLessThan(own.size());
            softly.assertThat(scores.getOrDefault(Score.UNKNOWN, 0L) * 4).isLessThan(own.size());
        }
        softly.assertAll();
    }

    private static <T extends Comparable<T>> Map<T, Long> count(Stream<T> values) {
        return values.collect(Collectors.groupingBy(value -> value, TreeMap::new, Collectors.counting()));
    }

    private final class Trial {
        private final long seed;
        private final RandomQuery drawn;
        private final String plan;
        private final double before;
        private final Map<String, Double> after = new HashMap<>();

        Trial(long seed) {
            this.seed = seed;
            drawn = RandomQuery.of(seed);
            for (String step : drawn.steps()) {
                cluster.sql(step);
                cluster.awaitCounters("postgres");
            }
            plan = plan("postgres", drawn.settings());
            before = buffers(plan);
            cluster.checkpoint();
        }

        List<Answer> answers() {
            Map<String, JsonNode> reports = new TreeMap<>();
            ROUTES.forEach((route, options) -> {
                Pgfrag run = ExplainTest.explain(cluster, plan, options.toArray(String[]::new));
                assertThat(run.exit())
                        .as("seed %d: %s%n%s", seed, run.err(), plan)
                        .isZero();
                reports.put(route, run.json());
            });
            return reports.entrySet().stream()
                    .map(report -> answer(report.getKey(), report.getValue()))
                    .toList();
        }

        /// Statements have to save a fifth, and a rewrite of the table a fifth more than the lighter ones would. An
        /// index on the named columns has to save a half, and for `none` nothing may.
        private Answer answer(String route, JsonNode report) {
            JsonNode query = report.get("query");
            String cause = query.get("cause").asText();
            String sql = report.get("indexes")
                    .valueStream()
                    .flatMap(index -> index.get("explain").valueStream())
                    .flatMap(scan -> scan.get("sql").valueStream())
                    .map(JsonNode::asText)
                    .distinct()
                    .collect(Collectors.joining("\n"));
            boolean right = true;
            Boolean predicted = null;
            if (cause.equals("none")) {
                right = Stream.of(REINDEX, VACUUM, "cluster t using t_key;" + VACUUM)
                        .allMatch(one -> after(one) > before / 2 || before - after(one) < LEAST_BUFFERS);
            } else if (cause.equals("index_misfit")) {
                String columns =
                        query.get("columns").valueStream().map(JsonNode::asText).collect(Collectors.joining(", "));
                right = !columns.isEmpty() && after("create index on t (" + columns + ");") <= before / 2;
            } else if (!cause.equals("unknown")) {
                right = after(sql) <= 0.8 * (cause.equals("table_order") ? after(VACUUM + REINDEX) : before);
                predicted = Math.abs(query.get("buffers_after").asDouble() - after(sql)) <= Math.max(2, after(sql) / 4);
            }
            Score score = cause.equals("unknown") ? Score.UNKNOWN : right ? Score.RIGHT : Score.WRONG;
            if (score != Score.RIGHT || Boolean.FALSE.equals(predicted)) {
                System.out.printf(
                        "seed %d by %s: %s, %s, %.0f buffers to %s; the server says %s%n",
                        seed, route, score, cause, before, query.get("buffers_after"), after);
            }
            return new Answer(route, cause, score, predicted);
        }

        /// On a copy.
        private double after(String sql) {
            return after.computeIfAbsent(sql, _ -> {
                String strategy = cluster.major() >= 15 ? " strategy file_copy" : "";
                cluster.sql(
                        "template1", "drop database if exists copy; create database copy template postgres" + strategy);
                // The settings steer the planner to the kind of scan that is on trial, and a new index may need
                // another.
                return buffers(plan("copy", sql + "\n" + (sql.startsWith("create index") ? "" : drawn.settings())));
            });
        }

        /// Of a query that has run before, as a slow one has.
        private String plan(String database, String first) {
            return cluster.sql(
                    database, first + drawn.query() + " \\g /dev/null\nexplain (analyze, buffers) " + drawn.query());
        }

        private static double buffers(String plan) {
            Matcher root = BUFFERS.matcher(plan.split("Planning", 2)[0]);
            return root.find()
                    ? Stream.of(1, 2)
                            .flatMap(group -> Stream.ofNullable(root.group(group)))
                            .mapToDouble(Double::parseDouble)
                            .sum()
                    : 0;
        }
    }
}
