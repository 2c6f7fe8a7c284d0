/** Says whether the class path may call restricted methods. It compiles on 17 too. */
public class NativeAccess {
    public static void main(String[] args) throws Exception {
        System.out.println("enabled: " + Module.class.getMethod("isNativeAccessEnabled").invoke(NativeAccess.class.getModule()));
    }
}
