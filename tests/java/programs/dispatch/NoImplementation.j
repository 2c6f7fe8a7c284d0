; Inherits a default method that a subinterface made abstract again.
.class public NoImplementation
.super java/lang/Object
.implements Dispatch$Withdrawn

.method public <init>()V
    .limit stack 1
    .limit locals 1
    aload_0
    invokespecial java/lang/Object/<init>()V
    return
.end method
