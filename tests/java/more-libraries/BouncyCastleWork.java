// jars: bcprov
// stress-interval: 20000
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.MessageDigest;
import java.security.Security;
import java.security.Signature;
import java.util.HexFormat;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import org.bouncycastle.crypto.generators.SCrypt;
import org.bouncycastle.jce.provider.BouncyCastleProvider;

/** Digests, derives, encrypts and signs through a security provider. */
public class BouncyCastleWork {
    public static void main(String[] args) throws Exception {
        Security.addProvider(new BouncyCastleProvider());
        byte[] message = Work.sentence(new java.util.Random(1), 2000).getBytes("UTF-8");
        for (String name : new String[] {"SHA3-256", "BLAKE2B-256", "WHIRLPOOL"}) {
            System.out.println(HexFormat.of().formatHex(MessageDigest.getInstance(name, "BC").digest(message)));
        }
        byte[] key = SCrypt.generate(message, new byte[8], 256, 4, 1, 32);
        Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding", "BC");
        cipher.init(Cipher.ENCRYPT_MODE, new SecretKeySpec(key, "AES"), new GCMParameterSpec(128, new byte[12]));
        System.out.println(Work.checksum(cipher.doFinal(message)));
        for (String[] scheme : new String[][] {{"EC", "SHA256withECDSA"}, {"Ed25519", "Ed25519"}, {"RSA", "SHA256withRSA"}}) {
            KeyPair pair = KeyPairGenerator.getInstance(scheme[0], "BC").generateKeyPair();
            Signature signature = Signature.getInstance(scheme[1], "BC");
            signature.initSign(pair.getPrivate());
            signature.update(message);
            byte[] signed = signature.sign();
            signature.initVerify(pair.getPublic());
            signature.update(message);
            System.out.println(scheme[1] + " " + signature.verify(signed));
        }
    }
}
