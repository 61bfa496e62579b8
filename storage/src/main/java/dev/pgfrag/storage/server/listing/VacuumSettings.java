package dev.pgfrag.storage.server.listing;

import dev.pgfrag.storage.Row;
import dev.pgfrag.storage.ServerVersion;
import dev.pgfrag.storage.index.Options;
import dev.pgfrag.storage.stats.Activity;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Reads when autovacuum starts on a table.
final class VacuumSettings {
    private VacuumSettings() {}

    /// The columns that [#of] needs of the table `t`. A TOAST table with no options of its own has those of the table
    /// that it serves.
    static String columns(ServerVersion version) {
        return """
                current_setting('autovacuum')::bool as autovacuum,
                current_setting('autovacuum_vacuum_threshold')::float8 as threshold,
                current_setting('autovacuum_vacuum_scale_factor')::float8 as scale_factor,
                coalesce(current_setting('autovacuum_vacuum_max_threshold', true)::float8, -1) as max_threshold,
                coalesce(t.reloptions,
                         (select m.reloptions from pg_depend d join pg_class m on m.oid = d.refobjid
                           where t.relkind = 't' and d.classid = 'pg_class'::regclass and d.objid = t.oid
                             and d.deptype = 'i')) as table_options,
                %s as inserted_since""".formatted(version.major() >= 13 ? "pg_stat_get_ins_since_vacuum(t.oid)" : "null::int8");
    }

    static Activity.Vacuuming of(Row row) {
        Map<String, String> settings = new HashMap<>();
        for (String setting : row.list("table_options", String.class)) {
            int equals = setting.indexOf('=');
            settings.put(
                    setting.substring(0, equals),
                    setting.substring(equals + 1).strip().toLowerCase(Locale.ROOT));
        }
        return new Activity.Vacuuming(
                row.flag("autovacuum") && Options.isOn(settings.getOrDefault("autovacuum_enabled", "on")),
                !row.flag("autovacuum"),
                number(settings.get("autovacuum_vacuum_threshold"), row.real("threshold")),
                number(settings.get("autovacuum_vacuum_scale_factor"), row.real("scale_factor")),
                number(settings.get("autovacuum_vacuum_max_threshold"), row.real("max_threshold")),
                row.orNull("inserted_since", Long.class));
    }

    /// A table's options are kept as they were typed, and the server takes spellings that Java does not.
    private static double number(@Nullable String text, double usual) {
        try {
            return text == null ? usual : Double.parseDouble(text);
        } catch (NumberFormatException _) {
            return usual;
        }
    }
}
