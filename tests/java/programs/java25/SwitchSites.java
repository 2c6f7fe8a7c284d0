import java.lang.classfile.ClassFile;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.ConstantDescs;
import java.lang.constant.DynamicCallSiteDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.math.BigInteger;

/** Call sites of SwitchBootstraps that javac would not write, made with java.lang.classfile. */
// run: SwitchSites
// run: -XX:-IndyShortCuts SwitchSites
// stress-interval: 50000
public class SwitchSites {
    enum Color { RED, GREEN }

    static final ClassDesc COLOR = ClassDesc.of("SwitchSites$Color");

    static void show(String bootstrap, ClassDesc selector, ConstantDesc... labels) throws Exception {
        MethodTypeDesc type = MethodTypeDesc.of(ConstantDescs.CD_int, selector, ConstantDescs.CD_int);
        DynamicCallSiteDesc site = DynamicCallSiteDesc.of(
                ConstantDescs.ofCallsiteBootstrap(ClassDesc.of("java.lang.runtime.SwitchBootstraps"), bootstrap,
                        ConstantDescs.CD_CallSite, ConstantDescs.CD_Object.arrayType()), bootstrap, type, labels);
        byte[] bytes = ClassFile.of().build(ClassDesc.of("Site"), builder -> builder.withMethodBody("select", type,
                ClassFile.ACC_STATIC, code -> code.aload(0).iload(1).invokedynamic(site).ireturn()));
        Method select = MethodHandles.lookup().defineHiddenClass(bytes, true).lookupClass().getDeclaredMethods()[0];
        StringBuilder line = new StringBuilder(bootstrap);
        for (Object value : new Object[] {null, 1, 2L, 1.5, BigInteger.TWO, '\2', true, "RED", Color.RED, Color.GREEN}) {
            if (value != null && !select.getParameterTypes()[0].isInstance(value)) continue;
            line.append(" |");
            for (int start = -1; start <= labels.length + 1; start++) {
                try {
                    line.append(' ').append(select.invoke(null, value, start));
                } catch (InvocationTargetException wrapper) {
                    line.append(' ').append(wrapper.getCause().getClass().getSimpleName());
                }
            }
        }
        System.out.println(line);
    }

    public static void main(String[] arguments) throws Exception {
        ClassDesc any = ConstantDescs.CD_Object;
        show("typeSwitch", any);
        show("typeSwitch", any, 2, "RED", 1, ConstantDescs.CD_Number, 2);
        show("typeSwitch", any, Enum.EnumDesc.of(COLOR, "GONE"), Enum.EnumDesc.of(COLOR, "GREEN"), COLOR);
        show("typeSwitch", any, Enum.EnumDesc.of(ClassDesc.of("Missing"), "RED"), Enum.EnumDesc.of(any, "RED"));
        show("typeSwitch", any, ClassDesc.of("Missing"));
        show("typeSwitch", any, 2L);
        show("enumSwitch", COLOR, "GONE", "GREEN", COLOR, "RED");
        show("enumSwitch", COLOR, 1);
        show("enumSwitch", COLOR, any);
        show("enumSwitch", any, "RED");
    }
}
