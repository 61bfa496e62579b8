package dev.pgfrag.inspector.page;

import dev.pgfrag.inspector.pass.Damage;
import dev.pgfrag.storage.page.LinePointer;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageChecksum;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.page.Tid;
import dev.pgfrag.storage.stats.IndexStats;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One block of an index, copied out of its relation.
///
/// @param special null unless the header leaves a special space
/// @param meta null except on a readable metapage
/// @param contents null except on a page with items
/// @param items null unless asked for, since they hold key values
/// @param hex two digits for each byte; null unless asked for
public record DecodedPage(
        int block,
        int blockCount,
        PageType kind,
        Header header,
        @Nullable PageFields special,
        @Nullable PageFields meta,
        @Nullable Contents contents,
        @Nullable List<Item> items,
        @Nullable String hex,
        List<Damage> damage,
        List<Damage> doubts) {

    /// PageHeaderData.
    ///
    /// @param checksumValid null where it was not checked
    public record Header(
            long lsn,
            int checksum,
            @Nullable Boolean checksumValid,
            int flags,
            int lower,
            int upper,
            int special,
            int pageSize,
            int version) {

        /// @param checksums whether the cluster keeps them
        public static Header of(Page page, boolean checksums) {
            return new Header(
                    page.lsn(),
                    page.checksum(),
                    (checksums && !page.isNew()) ? PageChecksum.of(page) == page.checksum() : null,
                    page.headerFlags(),
                    page.lower(),
                    page.upper(),
                    page.special(),
                    page.statedSize(),
                    page.layoutVersion());
        }
    }

    /// What the items add up to. Live and dead are pageinspect's, so the high key is one of the live.
    ///
    /// @param rows the table rows that a leaf's entries point to
    /// @param freeBytes between the line pointers and the tuples
    public record Contents(
            int liveItems, int deadItems, int postingLists, int rows, int freeBytes, double fillPercent) {
        /// @param fill from 0 to 1
        public static Contents of(Page page, List<Item> items, double fill) {
            int dead = 0;
            int postingLists = 0;
            int rows = 0;
            for (Item item : items) {
                dead += item.pointer().isDead() ? 1 : 0;
                postingLists += item.role() == Item.Role.POSTING_LIST ? 1 : 0;
                rows += item.role() == Item.Role.POSTING_LIST || item.role() == Item.Role.ENTRY
                        ? item.tids().size()
                        : 0;
            }
            return new Contents(
                    items.size() - dead, dead, postingLists, rows, page.freeSpace(), IndexStats.round(100 * fill));
        }
    }

    /// A line pointer and the tuple that it leads to.
    ///
    /// @param child where a downlink leads, or the first table block of a summary
    /// @param tids the rows of an entry, or a pivot's tiebreaker
    /// @param key the stored columns; null if they cannot be decoded
    /// @param data the bytes of those columns, in hex
    public record Item(
            int number,
            Role role,
            LinePointer pointer,
            @Nullable Long child,
            List<Tid> tids,
            @Nullable List<@Nullable String> key,
            String data) {

        /// One whose key is left as bytes.
        public Item(int number, Role role, LinePointer pointer, @Nullable Long child, List<Tid> tids, String data) {
            this(number, role, pointer, child, tids, null, data);
        }

        /// One that leads nowhere.
        public Item(int number, Role role, LinePointer pointer, String data) {
            this(number, role, pointer, null, List.of(), data);
        }

        /// It follows from the item's place, since the pivots of old B-tree versions look like entries.
        public enum Role {
            HIGH_KEY,
            DOWNLINK,
            ENTRY,
            POSTING_LIST,
            /// SP-GiST: a tuple whose nodes lead on.
            INNER,
            /// What is left of a tuple that has moved or died.
            PLACEHOLDER,
            /// BRIN: the values of one range of table pages.
            SUMMARY,
            UNREADABLE
        }
    }
}
