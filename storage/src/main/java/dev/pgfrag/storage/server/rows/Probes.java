package dev.pgfrag.storage.server.rows;

import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.connection.QueryException;
import dev.pgfrag.storage.connection.RowQuery;
import dev.pgfrag.storage.page.IndexTuple;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.server.query.TableBudget;
import dev.pgfrag.storage.source.RowSample;
import dev.pgfrag.storage.source.RowsNote;
import dev.pgfrag.storage.source.TableRows;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Looks a sample's keys up in their index, for what the sampled rows cannot tell: how many equals a rare key
/// has, and how small the index compresses a long one. A probe names a row by its TID, so the key stays on the
/// server.
record Probes(RowSource source) {
    /// One look-up goes through all dead entries of its key, and only a time limit can stop it.
    static final Duration LONGEST = Duration.ofSeconds(2);

    private static final int IN_ONE_STATEMENT = 500;
    private static final long BYTES_IN_ONE_STATEMENT = 4L << 20;
    private static final int ONE_LONG_IN = 20;

    /// A row that has one of a sample's keys.
    ///
    /// @param key its place among those
    /// @param nulls a bit for each key column that is null
    record Target(int key, String tid, long nulls) {}

    /// How the planner would read the table.
    enum Access {
        /// Values then come as the index stores them, compressed or not.
        INDEX_ONLY,
        INDEX,
        OTHER
    }

    /// Keys that one query can look up. An index serves `=` and `IS NULL`, but nothing that means either.
    private record Form(long nulls, boolean measured) {}

    /// Probes in random order, so that those which fit in so many blocks speak for the rest.
    RowSample complete(RowSample sample, List<Target> targets, long blocks) throws IOException {
        if (targets.isEmpty() || mostDeadOfAKey(sample) > blocks) {
            return sample.with(sample.keys(), RowsNote.Plain.BUDGET_SPENT);
        }
        List<Target> shuffled = new ArrayList<>(targets);
        Collections.shuffle(shuffled, new SplittableRandom(0));
        Map<Form, List<Target>> forms = shuffled.stream()
                .collect(Collectors.groupingBy(
                        one -> new Form(one.nulls, sample.keys().get(one.key).compressible()),
                        LinkedHashMap::new,
                        Collectors.toList()));
        List<RowSample.DrawnKey> keys = new ArrayList<>(sample.keys());
        RowsNote obstacle = null;
        try {
            for (Map.Entry<Form, List<Target>> form : forms.entrySet()) {
                RowsNote met = probe(
                        form.getKey(), form.getValue(), blocks * form.getValue().size() / targets.size(), keys);
                obstacle = met == null ? obstacle : met;
            }
        } catch (TableRows.ClosedException e) {
            obstacle = e.reason();
        } catch (QueryException e) {
            e.rethrowIfLost();
            obstacle = source.explain(e);
        }
        RowSample probed = sample.with(keys, obstacle);
        // All their rows may have been deleted meanwhile.
        return probed.awaitsProbes()
                ? sample.with(keys, new RowsNote.Failed(new Note.Failure(RowQuery.TABLE_CHANGED)))
                : probed;
    }

    /// On average, if the index held as many entries as its bytes can. By Chao's rule, the keys seen once and twice
    /// tell how many were not seen.
    private double mostDeadOfAKey(RowSample sample) {
        double[] seen = new double[4];
        for (RowSample.DrawnKey key : sample.keys()) {
            seen[(int) Math.min(3, key.rows())] += key.weight() / sample.stretch() / key.rows();
        }
        double keys = seen[1] + seen[2] + seen[3] + (sample.isWhole() ? 0 : seen[1] * seen[1] / (2 * seen[2] + 2));
        return ((double) source.index().state().size() / IndexTuple.TID_SIZE - sample.entries()) / keys;
    }

    /// Starts with an eighth of the blocks, and gives up if all of them would buy too few probes. Null if every key
    /// got what it needs.
    private @Nullable RowsNote probe(Form form, List<Target> wanted, long blocks, List<RowSample.DrawnKey> keys)
            throws IOException {
        Access access = accessOf(query(form, "true"), source.probedBy(), parameters(wanted, 0, keys));
        if (access == Access.OTHER) {
            return RowsNote.Plain.NO_INDEX_PLAN;
        }
        boolean measured = form.measured && access == Access.INDEX_ONLY;
        ListedIndex index = source.index();
        TableBudget budget = index.budget();
        long start = budget.left();
        long portion = index.throttle().portion(BYTES_IN_ONE_STATEMENT) / index.blockSize();
        for (int done = 0; done < wanted.size(); ) {
            long spent = start - budget.left();
            if (done > 0
                    && (spent >= blocks || done * blocks < spent * Math.min(RowSample.Probe.FEWEST, wanted.size()))) {
                return RowsNote.Plain.BUDGET_SPENT;
            }
            // The condition does not see the index's blocks, which may be as many again.
            long allowed = Math.clamp(done == 0 ? blocks / 8 : (blocks - spent) / 2, 1, Math.max(1, portion));
            String query = query(
                    form,
                    budget.allows(allowed) + " and (select clock_timestamp() + interval '0.5 s') > clock_timestamp()");
            List<Row> found = budget.query(LONGEST, source.guarded(query), parameters(wanted, done, keys));
            for (Row row : found) {
                // A row that was deleted meanwhile tells nothing.
                if (row.integer("count") > 0) {
                    RowSample.Probe probe = new RowSample.Probe(
                            row.integer("count"), row.integer("most"), measured ? row.integer("min") : null);
                    keys.set(row.integer("n"), keys.get(row.integer("n")).with(probe));
                }
            }
            done += Math.max(1, found.size());
        }
        return measured == form.measured ? null : RowsNote.Plain.NO_INDEX_PLAN;
    }

    /// A scan that filters rows, or goes through an index that starts with other columns, has no bound on its cost.
    Access accessOf(String query, List<String> indexes, Object... parameters) throws ReadException {
        String plan = text(source.index().channel().query(source.guarded("explain (costs off) " + query), parameters));
        if (plan.contains("Seq Scan") || plan.contains("  Filter: ")) {
            return Access.OTHER;
        }
        for (String name : indexes) {
            if (plan.contains("Index Only Scan using " + name + " on ")) {
                return Access.INDEX_ONLY;
            }
            if (plan.contains("Index Scan using " + name + " on ")) {
                return Access.INDEX;
            }
        }
        return Access.OTHER;
    }

    static String text(List<Row> plan) {
        return plan.stream().map(line -> line.text("QUERY PLAN")).collect(Collectors.joining("\n"));
    }

    /// @param affordable is tested before each probe
    private String query(Form form, String affordable) {
        List<String> aliases = RowSource.aliases(source.keyColumns());
        StringJoiner conditions = new StringJoiner(" and ").add(source.predicate());
        for (int i = 0; i < aliases.size(); i++) {
            RowSource.Term term = source.columns().get(i);
            conditions.add(
                    (form.nulls >> i & 1) == 1
                            ? term.expression() + " is null"
                            : term.isEqualTo("sampled." + aliases.get(i)));
        }
        return """
                select wanted.n, wanted.most, found.*
                  from (select * from unnest(?::int[], ?::text[], ?::int[]) wanted (n, tid, most) where %6$s offset 0) wanted,
                       lateral (select count(*), min(size)
                                  from (select %1$s from only %2$s t where ctid = wanted.tid::tid offset 0) sampled (%3$s),
                                       lateral (select %4$s from only %2$s t where %5$s limit wanted.most) equal (size)) found""".formatted(
                        String.join(", ", source.keyExpressions()),
                        source.table(),
                        String.join(", ", aliases),
                        form.measured ? source.sizeOf(source.expressions()) : "0",
                        conditions,
                        affordable);
    }

    private static Object[] parameters(List<Target> wanted, int from, List<RowSample.DrawnKey> keys) {
        List<Target> batch = wanted.subList(from, Math.min(wanted.size(), from + IN_ONE_STATEMENT));
        return new Object[] {
            batch.stream().mapToInt(Target::key).toArray(),
            batch.stream().map(Target::tid).toArray(String[]::new),
            IntStream.range(0, batch.size())
                    .map(n -> !keys.get(batch.get(n).key).rare()
                            ? 1
                            : (from + n + 1) % ONE_LONG_IN == 0 ? RowSample.Probe.LONG : RowSample.Probe.SHORT)
                    .toArray()
        };
    }
}
