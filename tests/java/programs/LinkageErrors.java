/** A reference that cannot be linked fails when it is reached, and each time alike. */
public class LinkageErrors {
    public static class Target {
        public static final int FIXED = Integer.parseInt("1");
        public static int shared;
        private static int secret;
        public int own;

        public static void sharedMethod() {}
        public void ownMethod() {}
    }

    public static void main(String[] args) {
        for (int round = 0; round < 2; round++) {
            Probe.attempt("missingClass", Unlinked::missingClass);
            Probe.attempt("missingElement", Unlinked::missingElement);
            Probe.attempt("missingInCast", Unlinked::missingInCast);
            Probe.attempt("missingInCastOfNull", Unlinked::missingInCastOfNull);
            Probe.attempt("missingButNotReached", Unlinked::missingButNotReached);
            Probe.attempt("missingField", Unlinked::missingField);
            Probe.attempt("fieldOfOtherType", Unlinked::fieldOfOtherType);
            Probe.attempt("missingMethod", Unlinked::missingMethod);
            Probe.attempt("missingMethodOfNull", Unlinked::missingMethodOfNull);
            Probe.attempt("instanceFieldAsStatic", Unlinked::instanceFieldAsStatic);
            Probe.attempt("staticFieldAsInstance", Unlinked::staticFieldAsInstance);
            Probe.attempt("instanceMethodAsStatic", Unlinked::instanceMethodAsStatic);
            Probe.attempt("staticMethodAsInstance", Unlinked::staticMethodAsInstance);
            Probe.attempt("interfaceAsClass", Unlinked::interfaceAsClass);
            Probe.attempt("classAsInterface", Unlinked::classAsInterface);
            Probe.attempt("notImplemented", Unlinked::notImplemented);
            Probe.attempt("privateField", Unlinked::privateField);
            Probe.attempt("finalField", Unlinked::finalField);
            Probe.attempt("hiddenClass", Unlinked::hiddenClass);
            Probe.attempt("abstractClass", Unlinked::abstractClass);
            Probe.attempt("newInterface", Unlinked::newInterface);
        }
    }
}
