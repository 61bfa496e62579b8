package dev.pgfrag.advisor.scan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ReadaheadTest {
    @Test
    void aForwardStreamGetsGrowingWindows() {
        assertThat(requests(16, IntStream.range(100, 117)))
                .containsExactly("100+1", "101+2", "103+4", "107+8", "115+16", "131+16");
    }

    @Test
    void nothingIsReadAheadBackwards() {
        assertThat(requests(16, IntStream.of(9, 8, 7, 6))).containsExactly("9+1", "8+1", "7+1", "6+1");
    }

    @Test
    void cachedBlocksRevealAnInterleavedStream() {
        assertThat(requests(16, IntStream.of(10, 50, 11, 51, 12)))
                .containsExactly("10+1", "50+1", "11+1", "51+1", "12+3");
    }

    @Test
    void withoutAWindowEachBlockIsReadOnce() {
        assertThat(requests(0, IntStream.of(1, 2, 3, 2))).containsExactly("1+1", "2+1", "3+1");
    }

    private static List<String> requests(int largest, IntStream blocks) {
        List<String> requests = new ArrayList<>();
        blocks.forEach(new Readahead(largest, (first, end) -> requests.add(first + "+" + (end - first)))::read);
        return requests;
    }
}
