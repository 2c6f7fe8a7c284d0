; Inherits two default methods, neither more specific than the other.
.class public TwoDefaults
.super java/lang/Object
.implements Dispatch$Left
.implements Dispatch$Rival

.method public <init>()V
    .limit stack 1
    .limit locals 1
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method
