; Bytecode that javac never writes. RareBytecodes calls it.
.class public Rare
.super java/lang/Object

.field public static flag Z
.field public static small B

; Each form of each instruction that rearranges the stack.
.method public static shuffles(IFJDLjava/lang/Object;Ljava/lang/Object;)V
    .limit stack 6
    .limit locals 8
    aload 6
    iload_0
    pop
    invokestatic RareBytecodes/show(Ljava/lang/Object;)V
    aload 6
    iload_0
    fload_1
    pop2
    invokestatic RareBytecodes/show(Ljava/lang/Object;)V
    aload 6
    lload_2
    pop2
    invokestatic RareBytecodes/show(Ljava/lang/Object;)V
    aload 6
    iload_0
    swap
    invokestatic RareBytecodes/show(ILjava/lang/Object;)V
    aload 6
    dup
    invokestatic RareBytecodes/show(Ljava/lang/Object;Ljava/lang/Object;)V
    iload_0
    aload 6
    dup_x1
    invokestatic RareBytecodes/show(Ljava/lang/Object;ILjava/lang/Object;)V
    iload_0
    fload_1
    aload 6
    dup_x2
    invokestatic RareBytecodes/show(Ljava/lang/Object;IFLjava/lang/Object;)V
    lload_2
    aload 6
    dup_x2
    invokestatic RareBytecodes/show(Ljava/lang/Object;JLjava/lang/Object;)V
    iload_0
    aload 6
    dup2
    invokestatic RareBytecodes/show(ILjava/lang/Object;ILjava/lang/Object;)V
    dload 4
    dup2
    invokestatic RareBytecodes/show(DD)V
    fload_1
    iload_0
    aload 6
    dup2_x1
    invokestatic RareBytecodes/show(ILjava/lang/Object;FILjava/lang/Object;)V
    aload 6
    lload_2
    dup2_x1
    invokestatic RareBytecodes/show(JLjava/lang/Object;J)V
    fload_1
    aload 6
    iload_0
    aload 7
    dup2_x2
    invokestatic RareBytecodes/show(ILjava/lang/Object;FLjava/lang/Object;ILjava/lang/Object;)V
    iload_0
    aload 6
    dload 4
    dup2_x2
    invokestatic RareBytecodes/show(DILjava/lang/Object;D)V
    lload_2
    iload_0
    aload 6
    dup2_x2
    invokestatic RareBytecodes/show(ILjava/lang/Object;JILjava/lang/Object;)V
    lload_2
    dload 4
    dup2_x2
    invokestatic RareBytecodes/show(DJD)V
    return
.end method

; The stack is not empty at the head of the loop.
.method public static swapInLoop(III)I
    .limit stack 3
    .limit locals 3
    iload_0
    iload_1
Loop:
    swap
    iinc 2 -1
    iload_2
    ifgt Loop
    isub
    ireturn
.end method

.method public static exchange(II)I
    .limit stack 2
    .limit locals 2
    iload_0
    iload_1
    istore_0
    istore_1
    iload_0
    bipush 10
    imul
    iload_1
    iadd
    ireturn
.end method

.method public static wideLocals(IJFDLjava/lang/Object;)V
    .limit stack 7
    .limit locals 1000
    iload_0
    istore 300
    lload_1
    lstore 255
    fload_3
    fstore 998
    dload 4
    dstore 400
    aload 6
    astore 999
    iinc 300 -30000
    iinc 0 1000
    jsr Routine
    iload 300
    iload_0
    iadd
    lload 255
    fload 998
    dload 400
    aload 999
    invokestatic RareBytecodes/show(IJFDLjava/lang/Object;)V
    return
Routine:
    astore 500
    invokestatic java/lang/System/gc()V
    ret 500
.end method

; Local 2 is a reference at one call of the subroutine and an int at the other.
.method public static subroutines(ILjava/lang/Object;)I
    .limit stack 3
    .limit locals 5
    aload_1
    astore_2
    jsr Outer
    aload_2
    invokestatic RareBytecodes/show(Ljava/lang/Object;)V
    ldc 305419896
    istore_2
    jsr Outer
    iload_2
    iload_0
    iadd
    ireturn
Outer:
    astore_3
    jsr Inner
    iload_0
    iconst_3
    imul
    istore_0
    jsr Inner
    ret 3
Inner:
    astore 4
    invokestatic java/lang/System/gc()V
    iinc 0 1
    ret 4
.end method

; try and finally as old compilers wrote them. A negative argument leaves without ret.
.method public static oldFinally(I)I
    .limit stack 2
    .limit locals 4
    .catch all from Try to Done using Handler
Try:
    bipush 100
    iload_0
    idiv
    istore_1
Done:
    jsr Finally
    iload_1
    ireturn
Handler:
    astore_2
    jsr Finally
    aload_2
    athrow
Finally:
    astore_3
    ldc "finally"
    invokestatic RareBytecodes/show(Ljava/lang/Object;)V
    iload_0
    iflt Escape
    ret 3
Escape:
    iconst_m1
    ireturn
.end method

; The subroutine works on a value that its caller left on the stack.
.method public static loopOfSubroutines(I)I
    .limit stack 2
    .limit locals 2
    iconst_0
Loop:
    jsr Add
    iinc 0 -1
    iload_0
    ifgt Loop
    ireturn
Add:
    astore_1
    iload_0
    iadd
    ret 1
.end method

; A loop with two entries, and dead code.
.method public static tangle(I)I
    .limit stack 2
    .limit locals 2
    iconst_0
    istore_1
    iload_0
    iconst_1
    iand
    ifeq Second
First:
    iinc 1 1
    nop
Second:
    iinc 1 10
    iinc 0 -1
    iload_0
    ifle End
    goto_w First
    iconst_5
    ireturn
End:
    iload_1
    ireturn
.end method

; The handler comes before its range, and values are left on the stack.
.method public static handlerFirst(I)I
    .limit stack 3
    .limit locals 1
    .catch java/lang/ArithmeticException from Try to End using Handler
    goto Try
Handler:
    pop
    iinc 0 2
Try:
    bipush 7
    bipush 10
    iload_0
    idiv
    ireturn
End:
    nop
    iconst_0
    ireturn
.end method

; A return, and a store to a narrow field or element, drop the high bits.
.method public static asBoolean(I)Z
    .limit stack 1
    .limit locals 1
    iload_0
    ireturn
.end method

.method public static asByte(I)B
    .limit stack 1
    .limit locals 1
    iload_0
    ireturn
.end method

.method public static asChar(I)C
    .limit stack 1
    .limit locals 1
    iload_0
    ireturn
.end method

.method public static asShort(I)S
    .limit stack 1
    .limit locals 1
    iload_0
    ireturn
.end method

.method public static narrowStores(I)V
    .limit stack 6
    .limit locals 1
    iload_0
    putstatic Rare/flag Z
    iload_0
    putstatic Rare/small B
    getstatic Rare/flag Z
    getstatic Rare/small B
    iconst_1
    newarray boolean
    dup
    iconst_0
    iload_0
    bastore
    iconst_0
    baload
    invokestatic RareBytecodes/show(III)V
    return
.end method

; Unlocks in the order of locking.
.method public static crossedLocks(Ljava/lang/Object;Ljava/lang/Object;)V
    .limit stack 1
    .limit locals 2
    aload_0
    monitorenter
    aload_1
    monitorenter
    aload_0
    monitorexit
    aload_1
    monitorexit
    return
.end method

.method public static unlock(Ljava/lang/Object;)V
    .limit stack 1
    .limit locals 1
    aload_0
    monitorexit
    return
.end method

; An object that is not yet constructed sits in a local during a collection.
.method public static pendingNew()Ljava/lang/Object;
    .limit stack 3
    .limit locals 1
    new java/lang/StringBuilder
    astore_0
    invokestatic java/lang/System/gc()V
    aload_0
    ldc "built late"
    invokespecial java/lang/StringBuilder/<init>(Ljava/lang/String;)V
    aload_0
    areturn
.end method

; Each double overlaps the one before.
.method public static shortStores()D
    .limit stack 4
    .limit locals 4
    fconst_2
    fconst_1
    fadd
    fstore_0
    fload_0
    fconst_1
    fadd
    fstore_1
    fload_1
    fconst_1
    fadd
    fstore_2
    fload_2
    fconst_1
    fadd
    fstore_3
    fload_3
    f2d
    dstore_0
    dload_0
    dconst_1
    dadd
    dstore_1
    dload_1
    dconst_1
    dadd
    dstore_2
    dload_2
    dreturn
.end method
