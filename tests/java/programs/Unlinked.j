; References that fail to link. LinkageErrors calls each method twice.
.class public Unlinked
.super java/lang/Object

.method public static missingClass()V
    .limit stack 2
    .limit locals 0
    new Missing
    return
.end method

.method public static missingElement()V
    .limit stack 2
    .limit locals 0
    iconst_1
    anewarray Missing
    return
.end method

.method public static missingInCast()V
    .limit stack 2
    .limit locals 0
    ldc "s"
    checkcast Missing
    return
.end method

.method public static missingInCastOfNull()V
    .limit stack 2
    .limit locals 0
    aconst_null
    checkcast Missing
    return
.end method

.method public static missingButNotReached()V
    .limit stack 2
    .limit locals 0
    iconst_0
    ifeq End
    invokestatic Missing/call()V
End:
    return
.end method

.method public static missingField()V
    .limit stack 2
    .limit locals 0
    getstatic LinkageErrors$Target/absent I
    return
.end method

.method public static fieldOfOtherType()V
    .limit stack 2
    .limit locals 0
    getstatic LinkageErrors$Target/shared J
    return
.end method

.method public static missingMethod()V
    .limit stack 2
    .limit locals 0
    invokestatic LinkageErrors$Target/absent()V
    return
.end method

.method public static missingMethodOfNull()V
    .limit stack 2
    .limit locals 0
    aconst_null
    invokevirtual LinkageErrors$Target/absent()V
    return
.end method

.method public static instanceFieldAsStatic()V
    .limit stack 2
    .limit locals 0
    getstatic LinkageErrors$Target/own I
    return
.end method

.method public static staticFieldAsInstance()V
    .limit stack 2
    .limit locals 0
    aconst_null
    getfield LinkageErrors$Target/shared I
    return
.end method

.method public static instanceMethodAsStatic()V
    .limit stack 2
    .limit locals 0
    invokestatic LinkageErrors$Target/ownMethod()V
    return
.end method

.method public static staticMethodAsInstance()V
    .limit stack 2
    .limit locals 0
    aconst_null
    invokevirtual LinkageErrors$Target/sharedMethod()V
    return
.end method

.method public static interfaceAsClass()V
    .limit stack 2
    .limit locals 0
    aconst_null
    invokevirtual java/lang/Runnable/run()V
    return
.end method

.method public static classAsInterface()V
    .limit stack 2
    .limit locals 0
    aconst_null
    invokeinterface LinkageErrors$Target/ownMethod()V 1
    return
.end method

.method public static notImplemented()V
    .limit stack 2
    .limit locals 0
    ldc "s"
    invokeinterface java/lang/Runnable/run()V 1
    return
.end method

.method public static privateField()V
    .limit stack 2
    .limit locals 0
    getstatic LinkageErrors$Target/secret I
    return
.end method

.method public static finalField()V
    .limit stack 2
    .limit locals 0
    iconst_0
    putstatic LinkageErrors$Target/FIXED I
    return
.end method

.method public static hiddenClass()V
    .limit stack 2
    .limit locals 0
    new java/lang/AbstractStringBuilder
    return
.end method

.method public static abstractClass()V
    .limit stack 2
    .limit locals 0
    new java/lang/Number
    return
.end method

.method public static newInterface()V
    .limit stack 2
    .limit locals 0
    new java/lang/Runnable
    return
.end method
