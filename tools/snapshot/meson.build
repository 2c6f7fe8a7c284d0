# Makes the boot snapshots; see docs/class-library.md.
make_snapshot = executable('make_snapshot', 'main.cc', snapshot_saving_sources,
  objects: vm_objects,
  implicit_include_directories: false,
  include_directories: root_inc,
  dependencies: static_deps,
)

rehearsal = custom_target('rehearsal',
  input: 'Rehearsal.java',
  output: 'rehearsal.jar',
  command: make_jar,
)

# There is one snapshot for each width of references, made under a collector that has that width.
# It is written to the class library's folder, so the target's own output is only a stamp.
snapshots = []
foreach width, collector : {
  '32': '-XX:+UseG1GC',
  '64': '-XX:+UseZGC',
}
  snapshots += custom_target('boot' + width,
    output: 'boot' + width + '.stamp',
    command: [make_snapshot, jdk, rehearsal, '@OUTPUT@', '--java-home', java_home, collector],
    depends: class_library,
    build_by_default: true,
  )
endforeach
