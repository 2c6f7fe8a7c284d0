import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import javax.crypto.Cipher;
import javax.crypto.Mac;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** Digests, checksums, ciphers and the sources of randomness. */
public class Digests {
    public static void main(String[] args) throws Exception {
        Tally tally = new Tally();
        byte[] data = tally.bytes(200_000);
        for (String name : List.of("MD5", "SHA-1", "SHA-224", "SHA-256", "SHA-384", "SHA-512", "SHA3-256")) {
            MessageDigest digest = MessageDigest.getInstance(name);
            System.out.println(name + " " + HexFormat.of().formatHex(digest.digest("abc".getBytes())));
            for (int length = 0; length < 300; length += 7) {
                digest.update(data, length, length);
                digest.update(data, 1, length / 3);
                tally.add(name, digest::digest);
            }
        }
        ByteBuffer direct = ByteBuffer.allocateDirect(data.length).put(data);
        for (Checksum sum : List.of(new CRC32(), new Adler32(), new CRC32C())) {
            sum.update(200);
            sum.update(data, 3, 0);
            sum.update(data, 5, 150_000);
            sum.update(direct.position(9));
            System.out.println(sum.getClass().getSimpleName() + " " + sum.getValue());
        }

        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(data, 0, 20, "HmacSHA256"));
        tally.add("HMAC", () -> mac.doFinal(data));
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(data, 0, 32, "AES"), new GCMParameterSpec(128, data, 40, 12));
        tally.add("AES", () -> cipher.doFinal(data, 0, 100));

        for (SecureRandom random : List.of(new SecureRandom(), SecureRandom.getInstance("SHA1PRNG"),
                SecureRandom.getInstance("DRBG"), SecureRandom.getInstanceStrong())) {
            System.out.println(random.getAlgorithm() + " varies: " + (random.nextLong() != random.nextLong())
                    + " " + !Arrays.equals(random.generateSeed(16), new byte[16]));
        }
        System.out.println(UUID.randomUUID().version() + " " + UUID.nameUUIDFromBytes(data));
        tally.print();
    }
}
