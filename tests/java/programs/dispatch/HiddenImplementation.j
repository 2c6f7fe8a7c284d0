; Implements an interface's method with one that is not public.
.class public HiddenImplementation
.super java/lang/Object
.implements Dispatch$Right

.method public <init>()V
    .limit stack 1
    .limit locals 1
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method

.method name()Ljava/lang/String;
    .limit stack 1
    .limit locals 1
    ldc "hidden"
    areturn
.end method
