package dev.pgfrag.storage.server;

import dev.pgfrag.storage.ReadException;
import dev.pgfrag.storage.server.listing.ListedIndex;
import dev.pgfrag.storage.server.query.DatabaseChannel;
import dev.pgfrag.storage.server.query.Patience;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/// Puts one question about an index together with the same question about those that follow it, and keeps their
/// answers until they are asked for. Each answer is given once.
///
/// A batch never waits for a lock, and its failure is no index's failure: it is halved until the index at fault is
/// alone, and that one is left to the caller. [Batches] keeps threads apart.
final class ReadAhead<T> {
    static final int MOST_INDEXES = 100;

    /// Answers by OID. An index may be left out.
    interface Question<T> {
        Map<Long, T> ask(DatabaseChannel channel, List<ListedIndex> indexes) throws ReadException;
    }

    private final Question<T> question;
    private final long mostBytes;
    private final Predicate<ListedIndex> wanted;
    private final Set<Long> asked = new HashSet<>();
    private final Map<Long, T> answers = new HashMap<>();
    private int mostIndexes = MOST_INDEXES;

    /// @param mostBytes how large the indexes of a batch may be together
    /// @param wanted whether the question is going to be asked of an index
    ReadAhead(Question<T> question, long mostBytes, Predicate<ListedIndex> wanted) {
        this.question = question;
        this.mostBytes = mostBytes;
        this.wanted = wanted;
    }

    /// The answer for the first of these indexes, unless it has to be asked alone.
    Optional<T> take(List<ListedIndex> upcoming) {
        ListedIndex index = upcoming.getFirst();
        while (isOpen(index)) {
            List<ListedIndex> batch = batch(upcoming);
            try {
                if (batch.size() > 1) {
                    answers.putAll(question.ask(index.channel().with(Patience.never()), batch));
                    batch.forEach(one -> asked.add(one.oid()));
                }
                asked.add(index.oid());
                mostIndexes = Math.min(MOST_INDEXES, 2 * mostIndexes);
            } catch (ReadException _) {
                mostIndexes = batch.size() / 2;
            }
        }
        return Optional.ofNullable(answers.remove(index.oid()));
    }

    private boolean isOpen(ListedIndex index) {
        return !asked.contains(index.oid()) && index.state().size() <= mostBytes && wanted.test(index);
    }

    /// It ends before an index that was locked, since answers would grow old during the wait for it.
    private List<ListedIndex> batch(List<ListedIndex> upcoming) {
        List<ListedIndex> batch = new ArrayList<>();
        long room = mostBytes;
        for (ListedIndex index : upcoming) {
            if (isOpen(index)) {
                room -= index.state().size();
                if (room < 0 || batch.size() == mostIndexes || index.state().locked()) {
                    break;
                }
                batch.add(index);
            }
        }
        return batch;
    }
}
