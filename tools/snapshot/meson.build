# Makes the boot snapshots; see docs/class-library.md.
make_snapshot = executable('make_snapshot', 'main.cc', snapshot_saving_sources,
  objects: vm_objects,
  implicit_include_directories: false,
  include_directories: root_inc,
  dependencies: static_deps,
)

# There is one snapshot for each width of references, made under a collector that has that width.
# It is written to the class library's folder, so the target's own output is only a stamp.
snapshots_by_release = {}
foreach library : libraries
  rehearsal = custom_target(
    input: 'Rehearsal.java',
    output: 'rehearsal' + library['suffix'] + '.jar',
    command: library['make_jar'],
  )
  stamps = []
  foreach width, collector : {
    '32': '-XX:+UseG1GC',
    '64': '-XX:+UseZGC',
  }
    stamps += custom_target(
      output: 'boot' + width + library['suffix'] + '.stamp',
      command: [
        make_snapshot, library['jdk'], rehearsal, '@OUTPUT@', '--java-home', library['java_home'], collector,
      ],
      depends: library['image'],
      build_by_default: library['suffix'] == '',
    )
  endforeach
  snapshots_by_release += {library['release']: stamps}
endforeach
snapshots = snapshots_by_release[java_release]
