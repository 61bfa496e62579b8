package dev.pgfrag.cli.manual;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/// The title under which help and man pages list the options of a mixin. picocli's argument groups would do that too,
/// but they change how a line is parsed.
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface Heading {
    String OWN = "Options";
    String SELECTION = "Which indexes";
    String SERVER = "A running server";
    String BARE_FILE = "A file outside a data directory";

    String value();
}
