package dev.pgfrag.cli;

import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassFileVersion;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeTransform;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/// A step of the build, which gives picocli's classes in the jar a newer class file version.
///
/// They are compiled for Java 5, without stack maps, and the AOT cache leaves such classes out. Every start would then
/// load and verify two hundred of them, which takes longer than all else that a short command does.
public final class ClassUpgrade {
    private ClassUpgrade() {}

    public static void main(String[] arguments) throws IOException {
        try (FileSystem jar = FileSystems.newFileSystem(Path.of(arguments[0]));
                Stream<Path> files = Files.list(jar.getPath("picocli"))) {
            for (Path file :
                    files.filter(path -> path.toString().endsWith(".class")).toList()) {
                Files.write(file, upgrade(Files.readAllBytes(file)));
            }
        }
    }

    private static byte[] upgrade(byte[] original) {
        ClassModel model = ClassFile.of().parse(original);
        ClassTransform version = (builder, element) -> builder.with(
                element instanceof ClassFileVersion old && old.majorVersion() < ClassFile.JAVA_7_VERSION
                        ? ClassFileVersion.of(ClassFile.JAVA_7_VERSION, 0)
                        : element);
        // Only code that passes through a transform gets stack maps.
        return ClassFile.of(ClassFile.StackMapsOption.GENERATE_STACK_MAPS)
                .transformClass(
                        model, version.andThen(ClassTransform.transformingMethodBodies(CodeTransform.ACCEPT_ALL)));
    }
}
