# Makes the boot snapshots; see docs/class-library.md.
snapshot_maker_sources = [files('snapshot_maker.cc'), snapshot_saving_sources]
launcher_sources += snapshot_maker_sources
make_snapshot = executable('make_snapshot', 'main.cc', snapshot_maker_sources,
  objects: vm_objects,
  implicit_include_directories: false,
  include_directories: root_inc,
  dependencies: static_deps,
)

# It is compiled for the older release, since -Xshare:dump may run it on either library.
rehearsal = custom_target(
  input: 'Rehearsal.java',
  output: 'rehearsal.jar',
  command: [make_jar_script, jdk, '@OUTPUT@', '--release', '17', '@INPUT@'],
)

# There is one snapshot for each width of references, made under a collector that has that width.
# It is written to the class library's folder, so the target's own output is only a stamp.
snapshots_by_release = {}
foreach library : libraries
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
