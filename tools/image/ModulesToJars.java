// Writes modules of the JDK that runs it, and all that they require, as jars that jlink accepts.
// Usage: java ModulesToJars.java MODULE,... FOLDER
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.module.Configuration;
import java.lang.module.FindException;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ResolvedModule;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

class ModulesToJars {
    // These classes describe the JDK's whole set of modules. jlink generates them again for ours.
    static final String GENERATED = "jdk/internal/module/SystemModules$";

    public static void main(String[] arguments) throws IOException {
        Path folder = Files.createDirectories(Path.of(arguments[1]));
        List<String> roots = List.of(arguments[0].split(","));
        try {
            var required = Configuration.empty().resolve(ModuleFinder.ofSystem(), ModuleFinder.of(), roots);
            for (ResolvedModule module : required.modules()) write(module, folder.resolve(module.name() + ".jar"));
        } catch (FindException unknown) {
            System.err.println("Error: " + unknown.getMessage());
            System.exit(1);
        }
    }

    static void write(ResolvedModule module, Path path) throws IOException {
        try (ModuleReader reader = module.reference().open();
                var jar = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(path)))) {
            jar.setLevel(Deflater.NO_COMPRESSION);
            for (String name : reader.list().filter(name -> !name.startsWith(GENERATED)).toList()) {
                try (InputStream resource = reader.open(name).orElseThrow()) {
                    byte[] bytes = resource.readAllBytes();
                    jar.putNextEntry(new ZipEntry(name));
                    jar.write(name.equals("module-info.class") ? withoutDigests(bytes) : bytes);
                }
            }
        }
    }

    // java.base records digests of the other modules' jmods, which these jars cannot match. Under
    // another name of the same length, that attribute is one that every reader skips.
    static byte[] withoutDigests(byte[] descriptor) {
        return new String(descriptor, ISO_8859_1).replace("ModuleHashes", "UnusedHashes").getBytes(ISO_8859_1);
    }
}
