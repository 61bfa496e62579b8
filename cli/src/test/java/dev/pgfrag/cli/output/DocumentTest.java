package dev.pgfrag.cli.output;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;

class DocumentTest {
    private final StringWriter out = new StringWriter();
    private final Screen screen = new Screen(new PrintWriter(out), Display.FILE);

    @Test
    void textHasOneBlankLineBetweenSectionsAndNoneAtTheStart() {
        describe(new TextDocument(screen));

        assertThat(out).hasToString("""
                Steps
                  Index  Size
                  a_b    8 kB
                  REINDEX INDEX a_b;

                Notes
                  - <b> is *text*
                """);
    }

    @Test
    void markdownMakesNoLinksOrMentionsOfUsersText() {
        new MarkdownDocument(screen).paragraph("\"@team\" on `www.a.example`, see #12 or https://b.example/c?<d>. #x");

        assertThat(out)
                .hasToString(
                        "\"`@team`\" on \\``www.a.example`\\`, see `#12` or `https://b.example/c`?\\<d\\>. \\#x\n");
    }

    @Test
    void markdownEscapesProse() {
        describe(MarkdownDocument.titled("Plan", screen));

        assertThat(out).hasToString("""
                ## Plan

                ### Steps

                | Index | Size |
                | --- | --: |
                | a_b | 8 kB |

                ```sql
                REINDEX INDEX a_b;
                ```

                ### Notes

                - \\<b\\> is \\*text\\*
                """);
    }

    @Test
    void onANarrowScreenTheLastOptionalColumnGivesWay() {
        Grid table = new Grid();
        table.row().left("Index", "a".repeat(20)).optionalRight("Pages", 12).bar(Style.PLAIN, 12, 12);
        table.row().left("Index", "b").optionalRight("Pages", 3).bar(Style.PLAIN, 3, 12);
        table.row().left("Index", "c");

        new TextDocument(screen).table(table);
        new TextDocument(screen.shownOn(new Display(false, false, 40))).table(table);

        assertThat(out).hasToString("""
            Index                 Pages
            aaaaaaaaaaaaaaaaaaaa     12  ########################################
            b                         3  ##########
            c
            Index                 Pages
            aaaaaaaaaaaaaaaaaaaa     12
            b                         3
            c
            """);
    }

    private static void describe(Document document) {
        Grid table = new Grid().row().left("Database", "").left("Index", "a_b").right("Size", "8 kB");
        document.inner().table("Steps", table);
        document.inner().sql(Style.BOLD, List.of("REINDEX INDEX a_b;"));
        document.gap();
        document.list("Left out", List.of());
        document.list("Notes", List.of("<b> is *text*"));
    }
}
