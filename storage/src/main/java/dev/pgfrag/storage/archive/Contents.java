package dev.pgfrag.storage.archive;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/// The files and directories of a backup, by paths without a leading or trailing slash. Nothing here leads to the file
/// system, whatever a name or a link says.
final class Contents {
    private final NavigableMap<String, Member> files = new TreeMap<>();
    private final NavigableSet<String> names = new TreeSet<>(Set.of(""));

    /// Empty for a name that would leave the backup, or that no file can have.
    static Optional<String> normalize(String name) {
        Deque<String> parts = new ArrayDeque<>();
        for (String part : name.split("/", -1)) {
            if (part.indexOf('\0') >= 0 || (part.equals("..") && parts.pollLast() == null)) {
                return Optional.empty();
            }
            if (!part.isEmpty() && !part.equals(".") && !part.equals("..")) {
                parts.add(part);
            }
        }
        return Optional.of(String.join("/", parts));
    }

    static String join(String directory, String name) {
        return directory.isEmpty() || name.isEmpty() ? directory + name : directory + "/" + name;
    }

    static String parent(String name) {
        return name.substring(0, Math.max(0, name.lastIndexOf('/')));
    }

    void add(String name, Member file) {
        files.put(name, file);
        addName(name);
    }

    /// With the directories above it, which a tar need not list.
    void addName(String name) {
        for (String at = name; names.add(at); ) {
            at = parent(at);
        }
    }

    /// Makes a directory of another archive appear at a place in this one.
    void mount(String place, Contents other, String directory) {
        addName(place);
        for (String name : other.below(directory)) {
            String here = join(place, name.substring(directory.isEmpty() ? 0 : directory.length() + 1));
            Member file = other.file(name);
            addName(here);
            if (file != null) {
                files.put(here, file);
            }
        }
    }

    @Nullable
    Member file(String name) {
        return files.get(name);
    }

    boolean has(String name) {
        return names.contains(name);
    }

    /// The paths of what a directory holds itself.
    List<String> list(String directory) {
        return below(directory).stream()
                .filter(name -> parent(name).equals(directory))
                .toList();
    }

    /// At any depth. `0` is the character after the slash.
    SortedSet<String> below(String directory) {
        return directory.isEmpty() ? names.tailSet("", false) : names.subSet(directory + "/", directory + "0");
    }
}
