; Prints Fibonacci numbers, written directly in bytecode.
;
;   jasmin -d build/examples examples/launcher/Fibonacci.j
;   build/gangway -cp build/examples --disassemble=Fibonacci.main Fibonacci
.class public Fibonacci
.super java/lang/Object

.method public static main([Ljava/lang/String;)V
    .limit stack 5
    .limit locals 2
    bipush 20
    istore_1            ; how many are left to print
    iconst_0
    iconst_1            ; a b
Next:
    dup_x1              ; b a b
    iadd                ; b a+b
    swap
    dup_x1              ; b a+b b
    getstatic java/lang/System/out Ljava/io/PrintStream;
    swap
    invokevirtual java/io/PrintStream/println(I)V
    iinc 1 -1
    iload_1
    ifgt Next
    return
.end method
