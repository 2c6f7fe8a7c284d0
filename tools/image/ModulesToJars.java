// Writes modules of the JDK that runs it, and all that they require, as jars that jlink accepts.
// Usage: java --add-exports java.base/jdk.internal.module=ALL-UNNAMED ModulesToJars.java MODULE,... FOLDER
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.module.Configuration;
import java.lang.module.FindException;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.module.ResolvedModule;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import jdk.internal.module.ModuleHashes;
import jdk.internal.module.ModuleReferenceImpl;

class ModulesToJars {
    // These classes describe the JDK's whole set of modules. jlink generates them again for ours.
    static final String GENERATED = "jdk/internal/module/SystemModules$";

    public static void main(String[] arguments) throws IOException {
        Path folder = Files.createDirectories(Path.of(arguments[1]));
        List<String> roots = List.of(arguments[0].split(","));
        try {
            var required = Configuration.empty().resolve(ModuleFinder.ofSystem(), ModuleFinder.of(), roots);
            ResolvedModule base = required.findModule("java.base").orElseThrow();
            for (ResolvedModule module : required.modules()) {
                if (module != base) write(module, folder);
            }
            write(base, folder);
        } catch (FindException unknown) {
            System.err.println("Error: " + unknown.getMessage());
            System.exit(1);
        }
    }

    static void write(ResolvedModule module, Path folder) throws IOException {
        Path path = folder.resolve(module.name() + ".jar");
        ModuleHashes recorded = ((ModuleReferenceImpl) module.reference()).recordedHashes();
        Set<ModuleReference> written = recorded != null ? ModuleFinder.of(folder).findAll() : Set.of();
        try (ModuleReader reader = module.reference().open();
                var jar = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(path)))) {
            jar.setLevel(Deflater.NO_COMPRESSION);
            for (String name : reader.list().filter(name -> !name.startsWith(GENERATED)).toList()) {
                try (InputStream resource = reader.open(name).orElseThrow()) {
                    byte[] bytes = resource.readAllBytes();
                    boolean hasDigests = recorded != null && name.equals("module-info.class");
                    jar.putNextEntry(new ZipEntry(name));
                    jar.write(hasDigests ? withDigestsOf(written, recorded, bytes) : bytes);
                }
            }
        }
    }

    // java.base records digests of the other modules' jmods, and jlink wants those of these jars.
    // The record cannot be dropped: stack traces leave out the versions of the modules that it lists.
    static byte[] withDigestsOf(Set<ModuleReference> jars, ModuleHashes recorded, byte[] descriptor) {
        String bytes = new String(descriptor, ISO_8859_1);
        for (ModuleReference jar : jars) {
            byte[] old = recorded.hashFor(jar.descriptor().name());
            if (old == null) continue;
            byte[] digest = ((ModuleReferenceImpl) jar).computeHash(recorded.algorithm());
            bytes = bytes.replace(new String(old, ISO_8859_1), new String(digest, ISO_8859_1));
        }
        return bytes.getBytes(ISO_8859_1);
    }
}
