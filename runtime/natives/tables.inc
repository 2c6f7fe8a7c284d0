// The function that returns each table of natives, one a line, in order of name.
GW_NATIVE_TABLE(NullPointerNatives)
