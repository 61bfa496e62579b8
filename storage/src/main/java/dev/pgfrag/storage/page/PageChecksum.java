package dev.pgfrag.storage.page;

/// PostgreSQL's page checksum: 32 parallel FNV-1a sums with an extra shift, mixed with the block number.
public final class PageChecksum {
    private static final int FNV_PRIME = 16777619;
    private static final int[] BASE_OFFSETS = {
        0x5B1F36E9, 0xB8525960, 0x02AB50AA, 0x1DE66D2A, 0x79FF467A, 0x9BB9F8A3, 0x217E7CD2, 0x83E13D2C,
        0xF8D4474F, 0xE39EB970, 0x42C6AE16, 0x993216FA, 0x7B093B5D, 0x98DAFF3C, 0xF718902A, 0x0B1C9CDB,
        0xE58F764B, 0x187636BC, 0x5D7B3BB1, 0xE73DE7DE, 0x92BEC979, 0xCCA6C0B2, 0x304A0979, 0x85AA43D4,
        0x783125BB, 0x6CA8EAA2, 0xE407EAC6, 0x4B5CFC3E, 0x9FBF8C76, 0x15CA20BE, 0xF2CA9FD3, 0x959BD756
    };

    private static final int LANES = 32;
    private static final int CHECKSUM_WORD = Page.PD_CHECKSUM / Integer.BYTES;

    private PageChecksum() {}

    public static int of(Page page) {
        return ofSum(sum(page), page.block());
    }

    public static int ofSum(int sum, int block) {
        return Integer.remainderUnsigned(sum ^ block, 65535) + 1;
    }

    /// The part that does not depend on the block number.
    public static int sum(Page page) {
        // The first row takes in the base offsets, each later row the sums of the row before, and two rows of zeros
        // follow. As one flat loop this is vectorised, which a loop over 32 sums is too short for.
        int count = page.size() / Integer.BYTES;
        int[] words = page.halfWords(2 * LANES);
        // The checksum field itself counts as zero.
        words[CHECKSUM_WORD] &= 0xFFFF_0000;
        for (int i = 0; i < LANES; i++) {
            words[i] = mix(BASE_OFFSETS[i], words[i]);
        }
        for (int i = LANES; i < words.length; i++) {
            words[i] = mix(words[i - LANES], words[i]);
        }
        int result = 0;
        for (int i = count + LANES; i < words.length; i++) {
            result ^= words[i];
        }
        return result;
    }

    /// A page that was never initialised has no checksum.
    public static boolean holds(Page page) {
        return page.isNew() || of(page) == page.checksum();
    }

    public static void verify(Page page) throws CorruptPageException {
        if (!holds(page)) {
            throw page.corrupt("the checksum is " + page.checksum() + ", but the contents give " + of(page));
        }
    }

    private static int mix(int sum, int word) {
        int mixed = sum ^ word;
        return (mixed * FNV_PRIME) ^ (mixed >>> 17);
    }
}
