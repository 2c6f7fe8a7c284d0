// stress-interval: 200000
import com.sun.security.auth.module.UnixSystem;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.net.URI;
import java.net.http.HttpRequest;
import java.rmi.MarshalledObject;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.util.Arrays;
import java.util.List;
import javax.sql.rowset.RowSetProvider;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;
import javax.xml.crypto.dsig.XMLSignatureFactory;
import jdk.dynalink.CallSiteDescriptor;
import jdk.dynalink.DynamicLinkerFactory;
import jdk.dynalink.StandardNamespace;
import jdk.dynalink.StandardOperation;
import jdk.dynalink.support.SimpleRelinkableCallSite;

/** Does one small job with each of the modules beyond java.base that needs no network. */
public class FurtherModules {
    static byte[] compile(String text) {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        var bytes = new ByteArrayOutputStream();
        var source = new SimpleJavaFileObject(URI.create("memory:/Made.java"), JavaFileObject.Kind.SOURCE) {
            @Override public CharSequence getCharContent(boolean lenient) { return text; }
            @Override public OutputStream openOutputStream() { return bytes; }
        };
        var files = new ForwardingJavaFileManager<JavaFileManager>(compiler.getStandardFileManager(null, null, null)) {
            @Override public JavaFileObject getJavaFileForOutput(Location place, String name, JavaFileObject.Kind kind, FileObject near) {
                return source;
            }
        };
        compiler.getTask(null, files, null, List.of("-proc:none"), null, List.of(source)).call();
        return bytes.toByteArray();
    }

    public static void main(String[] args) throws Throwable {
        byte[] made = compile("class Made { public String toString() { return \"compiled\"; } }");
        System.out.println(MethodHandles.lookup().defineClass(made).getDeclaredConstructor().newInstance());

        KeyPair keys = KeyPairGenerator.getInstance("Ed25519").generateKeyPair();
        Signature signature = Signature.getInstance("Ed25519");
        signature.initSign(keys.getPrivate());
        byte[] signed = signature.sign();
        signature.initVerify(keys.getPublic());
        System.out.println(signature.getProvider().getName() + " " + signature.verify(signed));

        var site = new DynamicLinkerFactory().createLinker().link(new SimpleRelinkableCallSite(new CallSiteDescriptor(
                MethodHandles.publicLookup(), StandardOperation.GET.withNamespace(StandardNamespace.PROPERTY).named("length"),
                MethodType.methodType(Object.class, Object.class))));
        System.out.println(site.dynamicInvoker().invoke(new int[3]));

        UnixSystem user = new UnixSystem();
        System.out.println(user.getUsername() + " " + user.getUid() + " " + user.getGid() + " "
                + (user.getGroups() == null ? "[]" : Arrays.toString(user.getGroups())));
        System.out.println(HttpRequest.newBuilder(URI.create("http://localhost/a")).build());
        System.out.println(new MarshalledObject<>(List.of(1, 2)).get());
        System.out.println(RowSetProvider.newFactory().createCachedRowSet().size());
        System.out.println(XMLSignatureFactory.getInstance().getMechanismType());
    }
}
