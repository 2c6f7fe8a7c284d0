make_snapshot = executable('make_snapshot', 'checks.cc', 'main.cc', 'warm_up.cc',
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

# One for each reference width, by a collector that has it. They land in the class library's folder.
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
