/* A host links with -lgcc_s, but the compiler has no such library for "cc -static", where its
   unwinder is libgcc_eh. This script is installed as libgcc_s.a. Its folder is passed with -Wl, so
   that it is searched after the compiler's own, and any other link still finds the real library. */
INPUT(-lgcc_eh)
