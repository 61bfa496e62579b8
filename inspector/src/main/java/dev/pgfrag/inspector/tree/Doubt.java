package dev.pgfrag.inspector.tree;

/// A finding that lag may explain, with the pages that it rests on.
///
/// @param other the second page of a [Grounds#LINK], and otherwise the finding's own block
record Doubt(Damage finding, Grounds grounds, int other) {
    enum Grounds {
        CHECKSUM,
        /// What one page holds.
        CONTENTS,
        /// The kind, level and sibling links of two pages, or the metapage's root.
        LINK,
        /// The sizes of the files.
        SEGMENTS,
        /// Any number of pages.
        TREE
    }

    int block() {
        return finding.block();
    }
}
