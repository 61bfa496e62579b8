package dev.pgfrag.advisor.scan;

import java.io.IOException;
import java.util.List;

/// Where scans run: the real device, or a model of one.
interface Disk {
    /// Plays each scan from a cold cache.
    RunCost run(List<? extends ReadSequence> scans, Io io) throws IOException;
}
