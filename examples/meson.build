# Host programs, which use the public header only.
