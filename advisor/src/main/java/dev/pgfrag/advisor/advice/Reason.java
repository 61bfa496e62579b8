package dev.pgfrag.advisor.advice;

/// One ground for a verdict: a stable code for scripts, and sentences for people.
public record Reason(String code, String text) {}
