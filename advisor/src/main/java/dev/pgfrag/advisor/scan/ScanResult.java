package dev.pgfrag.advisor.scan;

import dev.pgfrag.inspector.Damage;
import dev.pgfrag.inspector.Inspection;
import dev.pgfrag.inspector.survey.Result;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// An index's figures with its scans.
///
/// @param scans null for a damaged index, and for one whose build never finished
public record ScanResult(Inspection inspection, @Nullable Scans scans) implements Result {
    @Override
    public List<Damage> damage() {
        return inspection.damage();
    }

    @Override
    public boolean lagging() {
        return inspection.lagging();
    }

    @Override
    public List<String> assumptions() {
        List<String> all = new ArrayList<>(inspection.assumptions());
        if (scans != null) {
            all.addAll(scans.notes());
        }
        return all;
    }
}
