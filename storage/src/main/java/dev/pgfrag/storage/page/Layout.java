package dev.pgfrag.storage.page;

/// How a column's values lie in a tuple: pg_attribute's `attlen`, and `attalign` in bytes.
public record Layout(int length, int alignment) {
    public static final int VARLENA = -1;
    private static final int CSTRING = -2;

    private static final int TOAST_POINTER_SIZE = 18;

    public static Layout of(int attlen, char attalign) {
        int alignment = switch (attalign) {
            case 's' -> 2;
            case 'i' -> 4;
            case 'd' -> 8;
            default -> 1;
        };
        return new Layout(attlen, alignment);
    }

    /// Where the value starts that follows `offset`. A varlena with a short header is not aligned; padding is zero and
    /// such a header never is.
    public int start(Page page, int offset, int limit) {
        return length == VARLENA && offset < limit && page.u8(offset) != 0 ? offset : align(offset);
    }

    public int align(int offset) {
        return (offset + alignment - 1) & -alignment;
    }

    /// Where the value at `start` ends, which has to be by `limit`.
    public int end(Page page, int start, int limit) throws CorruptPageException {
        int size = length > 0 ? length : start < limit ? variableSize(page, start, limit) : 0;
        if (size <= 0 || size > limit - start) {
            throw page.corrupt("the value at offset " + start + " runs out of its tuple");
        }
        return start + size;
    }

    /// The size of the header of the varlena at `start`.
    public static int varlenaHeaderSize(Page page, int start) {
        return (page.u8(start) & 1) == 1 ? 1 : 4;
    }

    /// Whether the varlena at `start` holds its bytes as they are: neither compressed nor out of line.
    public static boolean isPlainVarlena(Page page, int start) {
        int first = page.u8(start);
        return first != 1 && (first & 3) != 2;
    }

    private int variableSize(Page page, int start, int limit) {
        if (length == CSTRING) {
            int end = start;
            while (end < limit && page.u8(end) != 0) {
                end++;
            }
            return end + 1 - start;
        }
        int first = page.u8(start);
        if (first == 1) {
            return TOAST_POINTER_SIZE;
        }
        if ((first & 1) == 1) {
            return first >>> 1;
        }
        int size = start + 4 <= limit ? page.i32(start) >>> 2 : 0;
        return size < 4 ? 0 : size;
    }
}
