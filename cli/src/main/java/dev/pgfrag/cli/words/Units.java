package dev.pgfrag.cli.words;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Sizes, percentages and times as people type and read them. Units are PostgreSQL's: 1 kB is 1024 bytes.
public final class Units {
    /// Stands in a table for a figure that is unknown.
    public static final String NOT_AVAILABLE = "n/a";

    private static final int MINUTE = 60;
    private static final int HOUR = 60 * MINUTE;
    private static final int DAY = 24 * HOUR;
    private static final List<String> SIZES = List.of("B", "kB", "MB", "GB", "TB", "PB");

    private Units() {}

    /// `100MB`, `100 mb`, `1.5GB`, `100MiB` or a number of bytes. Anything else is an `IllegalArgumentException`.
    public static long parseSize(String text) {
        Matcher size = Pattern.compile("(?i)\\h*+(\\d{1,18}(?:\\.\\d{1,18})?)\\h*+(?:([kmgtp])(?:i?b)?|b|bytes?)?\\h*+")
                .matcher(text);
        // A fraction of a byte is a forgotten unit.
        if (!size.matches() || (size.group(2) == null && size.group(1).matches(".*\\.0*[1-9].*"))) {
            throw new IllegalArgumentException("'" + text + "' is not a size; write it like 100MB or 1.5GB");
        }
        int power = size.group(2) == null ? 0 : "kmgtp".indexOf(size.group(2).toLowerCase(Locale.ROOT)) + 1;
        BigDecimal bytes = new BigDecimal(size.group(1)).multiply(BigDecimal.valueOf(1L << (10 * power)));
        if (bytes.compareTo(BigDecimal.valueOf(Long.MAX_VALUE)) > 0) {
            throw new IllegalArgumentException("'" + text + "' is too large a size");
        }
        return bytes.setScale(0, RoundingMode.HALF_UP).longValue();
    }

    /// `30%`, `30 %` or `30`, up to 100. A bare `0.3` is refused, since it could mean 0.3% or 30%.
    public static double parsePercent(String text) {
        double value = parseIncrease(text);
        if (value > 100) {
            throw new IllegalArgumentException("'" + text + "' is above 100%; write a share from 0% to 100%");
        }
        return value;
    }

    /// A percentage that may be above 100.
    public static double parseIncrease(String text) {
        Matcher percent = Pattern.compile("\\h*+(\\d{1,9}(?:\\.\\d{1,18})?)\\h*+(%?)\\h*+")
                .matcher(text);
        if (!percent.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not a percentage; write it like 30%");
        }
        BigDecimal number = new BigDecimal(percent.group(1));
        double value = number.doubleValue();
        if (percent.group(2).isEmpty() && value > 0 && value <= 1) {
            throw new IllegalArgumentException("'" + text + "' is ambiguous; write " + number.toPlainString() + "% or "
                    + number.movePointRight(2).toPlainString() + "%");
        }
        return value;
    }

    /// `500ms`, `30s`, `5min`, `1h` or `7d`. A number alone is refused unless it is 0: PostgreSQL would read it as
    /// milliseconds, and most people as seconds.
    public static Duration parseDuration(String text) {
        Matcher time = Pattern.compile("(?i)\\h*+(?:0|(\\d{1,6}(?:\\.\\d{1,9})?)\\h*+(ms|s|sec|m|min|h|days?|d))\\h*+")
                .matcher(text);
        if (!time.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not a time; write it like 500ms, 30s or 5min");
        }
        if (time.group(1) == null) {
            return Duration.ZERO;
        }
        long unit = switch (time.group(2).toLowerCase(Locale.ROOT)) {
            case "ms" -> 1;
            case "s", "sec" -> 1000;
            case "m", "min" -> 60_000;
            case "h" -> 3_600_000;
            default -> 86_400_000;
        };
        return Duration.ofMillis((long) Math.ceil(Double.parseDouble(time.group(1)) * unit));
    }

    /// `2030-01-31`, the one order that nobody misreads, also as the midnight that YAML tools make of it.
    public static LocalDate parseDate(String text) {
        Matcher date = Pattern.compile("(\\d{4})([-/])(\\d\\d?)\\2(\\d\\d?)(?:[T ]00:00:00(?:\\.0+)?Z?)?")
                .matcher(text.strip());
        if (!date.matches()) {
            throw new IllegalArgumentException("'" + text + "' is not a date; write it like 2030-01-31");
        }
        try {
            return LocalDate.of(
                    Integer.parseInt(date.group(1)), Integer.parseInt(date.group(3)), Integer.parseInt(date.group(4)));
        } catch (DateTimeException e) {
            throw new IllegalArgumentException("'" + text + "' is not in the calendar; write year-month-day", e);
        }
    }

    /// With a decimal below 10, as in `512 kB` and `6.1 MB`.
    public static String size(long bytes) {
        double value = Math.abs((double) bytes);
        int unit = 0;
        while (value >= 1023.5 && unit < SIZES.size() - 1) {
            value /= 1024;
            unit++;
        }
        return (bytes < 0 ? "-" : "") + decimal(value, unit > 1 && value < 9.95 ? 1 : 0) + " " + SIZES.get(unit);
    }

    public static String size(@Nullable Long bytes) {
        return bytes == null ? NOT_AVAILABLE : size(bytes.longValue());
    }

    /// A length of time, in the largest unit that it holds twice: `41 s`, `17 min`, `2.5 h`, `14 h`, `31 days`.
    public static String time(double seconds) {
        if (seconds < 2 * MINUTE) {
            return seconds > 0 && seconds < 1 ? "under 1 s" : Math.round(seconds) + " s";
        }
        if (seconds < 2 * HOUR) {
            return Math.round(seconds / MINUTE) + " min";
        }
        return seconds < 2 * DAY
                ? decimal(seconds / HOUR, seconds < 9.95 * HOUR ? 1 : 0) + " h"
                : count(Math.round(seconds / DAY)) + " days";
    }

    public static String time(Duration duration) {
        return time(duration.toMillis() / 1000.0);
    }

    /// `about 41 s`, or `under 1 s`.
    public static String roughly(double seconds) {
        return (seconds < 1 ? "" : "about ") + time(seconds);
    }

    /// `2030-01-31 14:05 UTC`.
    public static String moment(Instant instant) {
        return DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm 'UTC'", Locale.ROOT)
                .format(instant.atZone(ZoneOffset.UTC));
    }

    /// The time of a scan or a read, with two or three digits: `0.42 ms`, `446 ms`, `12.5 s`, and then as [#time].
    public static String millis(double millis) {
        double size = Math.abs(millis);
        if (size >= 9999.5) {
            return (millis < 0 ? "-" : "") + (size < 99_950 ? decimal(size / 1000, 1) + " s" : time(size / 1000));
        }
        return (size < 9.95 ? decimal(millis, size == 0 ? 0 : size < 0.995 ? 2 : 1) : count(Math.round(millis)))
                + " ms";
    }

    /// To the whole percent.
    public static String percent(double percent) {
        return percent(percent, 0);
    }

    public static String percent(@Nullable Double percent, int decimals) {
        return percent == null ? NOT_AVAILABLE : decimal(percent, decimals) + "%";
    }

    /// With as many decimals as it has, for a number that the user or the server gave.
    public static String exact(double value) {
        return BigDecimal.valueOf(value).stripTrailingZeros().toPlainString();
    }

    public static String decimal(double value, int decimals) {
        return new BigDecimal(value).setScale(decimals, RoundingMode.HALF_EVEN).toPlainString();
    }

    /// With a comma between thousands, in every locale.
    public static String count(long number) {
        StringBuilder digits = new StringBuilder(Long.toString(number));
        for (int at = digits.length() - 3; at > (number < 0 ? 1 : 0); at -= 3) {
            digits.insert(at, ',');
        }
        return digits.toString();
    }

    /// A count that a model or an average has left fractional.
    public static String whole(double number) {
        return count(Math.round(number));
    }

    /// `1 leaf`, `1,200 leaves`.
    public static String count(long number, String one, String many) {
        return count(number) + " " + (number == 1 ? one : many);
    }

    /// A position in the WAL, as `pg_lsn` prints it.
    public static String lsn(long lsn) {
        return (Long.toHexString(lsn >>> 32) + "/" + Integer.toHexString((int) lsn)).toUpperCase(Locale.ROOT);
    }
}
