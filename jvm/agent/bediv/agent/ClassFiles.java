package bediv.agent;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.net.URI;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import java.util.zip.ZipFile;

/** The classes that a JVM could load, in order of their names. The first of a name wins. */
final class ClassFiles {
    private static final String SUFFIX = ".class";

    /** The agent itself runs on these. */
    private static final Set<String> UNMEASURABLE = Set.of("java.base", "java.instrument");

    /** By internal name. Each opens its class's bytes, so the jars stay open. */
    final SortedMap<String, Callable<InputStream>> classes = new TreeMap<>();

    /** Every jar and folder that was looked for, with those that manifests name. */
    final List<Path> roots = new ArrayList<>();

    private final Set<Path> seen = new HashSet<>();

    private void add(String file, Callable<InputStream> opener) {
        if (file.endsWith(SUFFIX) && !file.startsWith("META-INF/") && !file.startsWith("module-")) {
            classes.putIfAbsent(file.substring(0, file.length() - SUFFIX.length()), opener);
        }
    }

    /** Adds those of the JDK's modules that have a package under one of the prefixes. */
    void addModules(List<String> prefixes) throws IOException {
        for (ModuleReference module : ModuleFinder.ofSystem().findAll()) {
            boolean isMeant = module.descriptor().packages().stream().anyMatch(
                name -> prefixes.stream().anyMatch(
                    prefix -> (name + ".").startsWith(prefix) || prefix.startsWith(name + ".")));
            if (isMeant && !UNMEASURABLE.contains(module.descriptor().name())) {
                ModuleReader reader = module.open();
                reader.list().forEach(file -> add(file, () -> reader.open(file).orElseThrow()));
            }
        }
    }

    void addRoot(Path root) throws Refusal {
        if (!seen.add(root.normalize())) {
            return;
        }
        roots.add(root);
        try {
            if (Files.isDirectory(root)) {
                addFolder(root);
            } else if (Files.isRegularFile(root)) {
                addJar(root);
            }
        } catch (IOException | UncheckedIOException e) {
            throw new Refusal("cannot read " + root + " as a jar or a folder of classes: " + e);
        }
    }

    private void addFolder(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            files.filter(Files::isRegularFile)
                .forEach(file -> add(folder.relativize(file).toString(),
                                     () -> Files.newInputStream(file)));
        }
    }

    private void addJar(Path path) throws IOException, Refusal {
        File file = path.toRealPath().toFile();
        JarFile jar = new JarFile(file, false, ZipFile.OPEN_READ, Runtime.version());
        jar.versionedStream().forEach(
            (JarEntry entry) -> add(entry.getName(), () -> jar.getInputStream(entry)));
        Manifest manifest = jar.getManifest();
        String more = manifest == null
            ? null
            : manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
        for (String word : more == null ? new String[0] : more.trim().split("\\s+")) {
            Path other = resolve(file, word);
            if (other != null) {
                addRoot(other);
            }
        }
    }

    /** Null for what the JVM would not take either. */
    private static Path resolve(File jar, String reference) {
        try {
            URI uri = jar.toURI().resolve(reference);
            return "file".equals(uri.getScheme()) && !reference.isEmpty() ? Path.of(uri) : null;
        } catch (IllegalArgumentException e) {
            return null;
        }
    }
}
