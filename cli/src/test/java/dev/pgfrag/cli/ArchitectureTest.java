package dev.pgfrag.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.GeneralCodingRules.ACCESS_STANDARD_STREAMS;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import dev.pgfrag.cli.words.Notes;
import dev.pgfrag.storage.Note;
import dev.pgfrag.storage.page.AccessMethod;
import dev.pgfrag.storage.page.Page;
import dev.pgfrag.storage.page.PageType;
import dev.pgfrag.storage.page.Relation;
import dev.pgfrag.storage.source.Index;
import dev.pgfrag.storage.source.Via;
import dev.pgfrag.testkit.Repository;
import java.io.Console;
import java.io.FileDescriptor;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.InvokeDynamicEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.constantpool.StringEntry;
import java.lang.classfile.instruction.InvokeInstruction;
import java.nio.file.Files;
import java.nio.file.attribute.FileAttribute;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Test;

/// The rules of ARCHITECTURE.md that the compiler cannot keep.
class ArchitectureTest {
    private static final Pattern SHIPPED_CLASS =
            Pattern.compile(".*/(dev/pgfrag/(storage|inspector|advisor|cli)/[\\w/]+)(\\$.*)?\\.class");
    private static final String REGISTRIES = ".*\\.(Readers|Models)(\\$\\d)?";
    private static final JavaClasses SHIPPED = new ClassFileImporter()
            .withImportOption(ArchitectureTest::isShipped)
            .importPackages("dev.pgfrag");

    @Test
    void packagesDependOneWay() {
        slices().matching("dev.pgfrag.(**)").should().beFreeOfCycles().check(SHIPPED);
    }

    @Test
    void noTwoClassesShareAName() {
        assertThat(SHIPPED.stream()
                        .filter(JavaClass::isTopLevelClass)
                        .collect(groupingBy(JavaClass::getSimpleName))
                        .values())
                .isNotEmpty()
                .filteredOn(namesakes -> namesakes.size() > 1)
                .isEmpty();
    }

    @Test
    void aboveStorageOnlyItsOwnPackagesAndTheRegistriesNameTheBTreeMethod() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.pgfrag.storage..", "..btree..")
                .and()
                .haveNameNotMatching(REGISTRIES)
                .should()
                .accessField(AccessMethod.class, "BTREE")
                .check(SHIPPED);
    }

    /// `scan`, `explain`, the cache model and the shell's walk are by nature about B-trees.
    @Test
    void aboveStorageOnlyTheCommandsAboutBTreesSeeTheirCode() {
        noClasses()
                .that()
                .resideOutsideOfPackages(
                        "dev.pgfrag.storage..",
                        "..btree..",
                        "..advisor.scan",
                        "..advisor.explain",
                        "..advisor.cache",
                        "..cli.view.cache")
                .and()
                .haveNameNotMatching(REGISTRIES + "|.*\\.WalkVerb.*")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..btree..")
                .check(SHIPPED);
    }

    @Test
    void adviceKnowsNoPage() {
        noClasses()
                .that()
                .resideInAnyPackage(
                        "..advisor.advice",
                        "..advisor.remedy",
                        "..advisor.step",
                        "..advisor.plan",
                        "..advisor.check",
                        "..advisor.history",
                        "..advisor.forecast",
                        "..advisor.regrowth")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(Page.class, PageType.class, Relation.class)
                .check(SHIPPED);
    }

    @Test
    void onlyStorageSpillMakesTemporaryFilesBelowCli() {
        noClasses()
                .that()
                .resideOutsideOfPackages("..storage.spill", "dev.pgfrag.cli..")
                .should()
                .callMethod(Files.class, "createTempFile", String.class, String.class, FileAttribute[].class)
                .check(SHIPPED);
    }

    @Test
    void onlyStorageRunsSql() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.pgfrag.storage..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.sql..", "org.postgresql..")
                .check(SHIPPED);
    }

    /// All others ask an `IndexSource` for what they need. `ConnectionOptions` names routes, but as the user's choice.
    @Test
    void atMostThreeClassesAskWhichRouteAnIndexCameBy() {
        Stream<JavaAccess<?>> questions = SHIPPED.stream()
                .filter(type -> !type.getPackageName().startsWith("dev.pgfrag.storage"))
                .flatMap(type -> type.getAccessesFromSelf().stream())
                .filter(access -> access.getTargetOwner().isEquivalentTo(Index.class)
                        ? access.getName().equals("files")
                        : access.getTargetOwner().isEquivalentTo(Via.class)
                                && !access.getName().startsWith("word"));
        Stream<JavaClass> casting = SHIPPED.stream()
                .filter(type -> !type.getPackageName().startsWith("dev.pgfrag.storage"))
                .filter(type -> type.getInstanceofChecks().stream()
                        .anyMatch(check -> check.getRawType().getPackageName().equals(Index.class.getPackageName())
                                && !check.getRawType().isAssignableTo(Note.class)));

        Stream<JavaClass> inferring = SHIPPED.stream()
                .filter(type -> !type.getPackageName().startsWith("dev.pgfrag.storage"))
                .filter(ArchitectureTest::asksOnlyWhetherThereIsAServer);

        assertThat(Stream.of(questions.map(JavaAccess::getOriginOwner), casting, inferring)
                        .flatMap(types -> types)
                        .map(type -> type.getName().replaceAll(".*[.]|[$].*", ""))
                        .filter(name -> !name.equals("ConnectionOptions"))
                        .distinct())
                .isNotEmpty()
                .hasSizeLessThanOrEqualTo(3);
    }

    @Test
    void onlyTheEntryPointsTouchTheStandardStreams() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(Main.class, Training.class)
                .should(ACCESS_STANDARD_STREAMS)
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(IO.class)
                .orShould()
                .accessField(FileDescriptor.class, "out")
                .orShould()
                .accessField(FileDescriptor.class, "err")
                .check(SHIPPED);
    }

    @Test
    void nothingBelowCliPrints() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.pgfrag.cli..")
                .should()
                .dependOnClassesThat()
                .belongToAnyOf(PrintStream.class, PrintWriter.class, Console.class)
                .check(SHIPPED);
    }

    /// `Note` spans modules and cannot be sealed. Its families can, so the compiler checks the switch over each of
    /// them.
    @Test
    void everyNoteHasWords() {
        List<Class<?>> worded = constants(SHIPPED.get(Notes.class), InvokeDynamicEntry.class)
                .filter(call -> call.name().equalsString("typeSwitch"))
                .flatMap(call -> call.bootstrap().arguments().stream())
                .map(label -> ((ClassEntry) label).asInternalName().replace('/', '.'))
                .<Class<?>>map(name -> SHIPPED.get(name).reflect())
                .toList();

        assertThat(worded).allMatch(family -> family.isSealed() || family.isRecord() || family.isEnum());
        assertThat(SHIPPED.stream().filter(type -> type.isAssignableTo(Note.class) && !type.isInterface()))
                .isNotEmpty()
                .filteredOn(note -> worded.stream().noneMatch(note::isAssignableTo))
                .isEmpty();
    }

    @Test
    void nothingBelowCliNamesAFlag() {
        Pattern flag = Pattern.compile(Cli.ROOT.topic().subtopics().stream()
                .flatMap(command -> command.options().stream())
                .flatMap(option -> option.names().stream())
                .map(Pattern::quote)
                .collect(joining("|", "(?<![\\w\\x01-])(", ")(?![\\w-])")));

        List<String> mentions = SHIPPED.stream()
                .flatMap(type -> constants(type, StringEntry.class)
                        .map(StringEntry::stringValue)
                        .filter(flag.asPredicate())
                        .map(text -> type.getName() + ": " + text))
                .toList();

        assertThat(mentions)
                .isNotEmpty()
                .filteredOn(mention -> !mention.startsWith("dev.pgfrag.cli."))
                .isEmpty();
    }

    /// Whoever wants to use the server takes it out of the `Optional`.
    private static boolean asksOnlyWhetherThereIsAServer(JavaClass type) {
        return parse(type).methods().stream()
                .flatMap(method -> method.code().stream())
                .map(code -> code.elementStream()
                        .filter(InvokeInstruction.class::isInstance)
                        .map(call -> ((InvokeInstruction) call).name().stringValue())
                        .collect(joining(" ")))
                .anyMatch(Pattern.compile("source (live|buildSite) is(Present|Empty)")
                        .asPredicate());
    }

    private static boolean isShipped(Location location) {
        Matcher name = SHIPPED_CLASS.matcher(location.asURI().toString());
        return name.matches()
                && Files.exists(Repository.path(name.group(2) + "/src/main/java/" + name.group(1) + ".java"));
    }

    /// ArchUnit sees neither strings nor the labels of a switch.
    private static <T extends PoolEntry> Stream<T> constants(JavaClass type, Class<T> kind) {
        return StreamSupport.stream(parse(type).constantPool().spliterator(), false)
                .filter(kind::isInstance)
                .map(kind::cast);
    }

    private static ClassModel parse(JavaClass type) {
        try (InputStream in = type.getSource().orElseThrow().getUri().toURL().openStream()) {
            return ClassFile.of().parse(in.readAllBytes());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
