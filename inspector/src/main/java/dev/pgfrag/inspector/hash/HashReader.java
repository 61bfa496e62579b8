package dev.pgfrag.inspector.hash;

import dev.pgfrag.inspector.method.Collector;
import dev.pgfrag.inspector.method.Items;
import dev.pgfrag.inspector.method.WholePageReader;
import dev.pgfrag.inspector.page.DecodedPage.Item;
import dev.pgfrag.inspector.page.PageFields;
import dev.pgfrag.inspector.pass.OpenIndex;
import dev.pgfrag.inspector.table.DeadRows;
import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.page.CorruptPageException;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.page.hash.HashMetaPage;
import dev.pgfrag.storage.page.hash.HashPage;
import org.jspecify.annotations.Nullable;

/// Reads hash indexes.
public final class HashReader extends WholePageReader {
    /// hash.h's names without `LH_`.
    private static final String FLAGS = "OVERFLOW_PAGE BUCKET_PAGE BITMAP_PAGE META_PAGE"
            + " BUCKET_BEING_POPULATED BUCKET_BEING_SPLIT BUCKET_NEEDS_SPLIT_CLEANUP PAGE_HAS_DEAD_TUPLES";

    public HashReader() {
        super(AccessMethod.HASH, PageType.META);
    }

    @Override
    protected Collector collector(OpenIndex open, @Nullable DeadRows deadRows) {
        return new Buckets(open.relation(), deadRows);
    }

    @Override
    protected void verify(Page page, PageType type) throws CorruptPageException {
        if (type == PageType.META) {
            HashMetaPage.of(page);
        } else if (type.holdsRecords()) {
            Items.verifyTuples(page, HashPage.TUPLE_SIZE);
        }
    }

    @Override
    public PageFields special(Page page) {
        PageFields fields = new PageFields();
        if (PageType.of(AccessMethod.HASH, page) == PageType.BUCKET) {
            fields.put("hasho_prevblkno", Integer.toUnsignedLong(HashPage.previous(page)));
        } else {
            fields.link("hasho_prevblkno", HashPage.previous(page), Page.NO_BLOCK);
        }
        return fields.link("hasho_nextblkno", HashPage.next(page), Page.NO_BLOCK)
                .put("hasho_bucket", Integer.toUnsignedLong(HashPage.bucket(page)))
                .flags("hasho_flag", HashPage.flags(page), FLAGS);
    }

    @Override
    public PageFields meta(Page page) throws CorruptPageException {
        HashMetaPage meta = HashMetaPage.of(page);
        return new PageFields()
                .put("version", meta.version())
                .put("ntuples", Math.round(meta.tuples()))
                .put("ffactor", meta.rowsPerBucket())
                .put("maxbucket", meta.maxBucket());
    }

    @Override
    protected Item item(Page page, PageType type, int number) {
        return Items.tuple(page, number, false);
    }
}
