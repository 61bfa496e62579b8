package dev.pgfrag.storage.catalog;

import dev.pgfrag.storage.name.QualifiedName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// The relations that stand for others in one database, by OID. See [Table] for the two kinds.
final class Lineage {
    private record Parent(long oid, QualifiedName name, boolean inherited) {}

    private final Map<Long, List<Parent>> parents = new HashMap<>();

    /// @param inherits false for a partition or a TOAST table
    void add(long child, long parent, QualifiedName parentName, boolean inherits) {
        parents.computeIfAbsent(child, _ -> new ArrayList<>()).add(new Parent(parent, parentName, inherits));
    }

    List<QualifiedName> owners(long relation) {
        return above(relation, false);
    }

    List<QualifiedName> ancestors(long relation) {
        return above(relation, true);
    }

    /// Nearest first, and each once: a table may inherit along two paths, and a damaged catalog may hold a cycle.
    private List<QualifiedName> above(long relation, boolean inherited) {
        List<QualifiedName> names = new ArrayList<>();
        Set<Long> seen = new HashSet<>();
        List<Parent> queue = new ArrayList<>(parents.getOrDefault(relation, List.of()));
        for (int n = 0; n < queue.size(); n++) {
            Parent parent = queue.get(n);
            if (seen.add(parent.oid)) {
                queue.addAll(parents.getOrDefault(parent.oid, List.of()));
                if (parent.inherited == inherited) {
                    names.add(parent.name);
                }
            }
        }
        return List.copyOf(names);
    }
}
