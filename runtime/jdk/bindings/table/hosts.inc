// What the C API, the diagnostics, the interpreter and the tools use.
