package dev.pgfrag.advisor;

import dev.pgfrag.advisor.advice.Advice;
import dev.pgfrag.advisor.advice.Verdict;
import dev.pgfrag.inspector.survey.Examined;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/// The advice of a whole run, added up.
///
/// @param gain the bytes that the advised rebuilds free for good
/// @param verdicts how often each was given, if at all
/// @param unjudged how many are kept only for want of a forecast
public record Totals(long size, long gain, Map<Verdict, Integer> verdicts, int unjudged) {

    public static Totals of(List<Examined<Assessment>> indexes) {
        long size = 0;
        long gain = 0;
        int unjudged = 0;
        Map<Verdict, Integer> verdicts = new EnumMap<>(Verdict.class);
        for (Examined<Assessment> examined : indexes) {
            Advice advice = examined.result().advice();
            size += examined.inspection().size();
            gain += advice.afterVacuum() == Verdict.REBUILD ? advice.lastingBytes() : 0;
            unjudged += examined.result().isUnjudged() ? 1 : 0;
            verdicts.merge(advice.verdict(), 1, Integer::sum);
        }
        return new Totals(size, gain, Collections.unmodifiableMap(verdicts), unjudged);
    }
}
