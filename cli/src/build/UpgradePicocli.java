import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;

/// A step of the build, which gives picocli's classes in the jar the format of Java 8, with its stack maps. They come
/// in that of Java 5, which Java 25 leaves out of an AOT cache, along with each class that needs them to be verified.
/// Loading them anew would take a fifth of a short run.
///
/// The argument is the jar, which has to be on the class path too.
final class UpgradePicocli {
    private UpgradePicocli() {}

    public static void main(String[] arguments) throws IOException {
        ClassFile format = ClassFile.of(ClassFile.StackMapsOption.GENERATE_STACK_MAPS);
        ClassTransform newer = (builder, element) -> builder.with(
                element instanceof ClassFileVersion ? ClassFileVersion.of(ClassFile.JAVA_8_VERSION, 0) : element);
        // Only code that is written again gets stack maps.
        ClassTransform upgrade = newer.andThen(ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL));
        try (FileSystem jar = FileSystems.newFileSystem(Path.of(arguments[0]));
                DirectoryStream<Path> classes = Files.newDirectoryStream(jar.getPath("picocli"), "*.class")) {
            for (Path file : classes) {
                Files.write(file, format.transformClass(format.parse(file), upgrade));
            }
        }
    }
}
