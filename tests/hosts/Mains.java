/** A class for each rule by which a launcher chooses, or refuses, a main method. */
class Mains {
    static class WithoutArguments { void main() { System.out.println("instance()"); } }

    static class StaticWithoutArguments { protected static void main() { System.out.println("static()"); } }

    static class Both {
        public static void main() { System.out.println("static()"); }
        void main(String[] arguments) { System.out.println("instance " + arguments[0]); }
    }

    static class InheritsArguments extends Both {
        static { System.out.println("initialised"); }
        InheritsArguments() { System.out.println("constructed"); }
    }

    static class PrivateWithArguments extends WithoutArguments { private static void main(String[] arguments) {} }

    static class ReturnsValue extends WithoutArguments { public static int main(String[] arguments) { return 1; } }

    static class OnlyPrivate { private void main() {} }

    interface Default { default void main(String[] arguments) { System.out.println("default"); } }

    interface NarrowerDefault extends Default { default void main(String[] arguments) { System.out.println("narrower"); } }

    static class TakesDefault extends WithoutArguments implements Default, NarrowerDefault {}

    interface Static { static void main(String[] arguments) { System.out.println("of an interface"); } }

    static class InheritsNoStatic implements Static {}

    abstract static class Abstract extends WithoutArguments {}

    class Inner { public void main(String[] arguments) {} }

    static class PrivateConstructor extends WithoutArguments { private PrivateConstructor() {} }

    static class NeedsArgument extends WithoutArguments { NeedsArgument(int argument) {} }

    static class ConstructorThrows extends WithoutArguments { ConstructorThrows() { throw new IllegalStateException(); } }
}
