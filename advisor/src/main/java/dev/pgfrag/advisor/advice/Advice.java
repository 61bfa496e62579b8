package dev.pgfrag.advisor.advice;

import java.util.List;

/// A verdict with all that goes with it.
///
/// @param reasons the decisive one first
/// @param sql one statement each; empty where there is nothing to do, or no name to do it with
/// @param lastingBytes what following the advice frees for good
public record Advice(
        Verdict verdict, WritePattern pattern, List<Reason> reasons, List<String> sql, long lastingBytes) {}
