package dev.pgfrag.storage.index;

import dev.pgfrag.storage.page.RefusedPageException;
import java.util.List;
import java.util.Map;

/// A few blocks of an index, as the server has them in shared buffers.
///
/// @param pages without the blocks that lie beyond the end, or that the server refused
public record CurrentPages(Map<Integer, byte[]> pages, List<RefusedPageException> refused) {}
