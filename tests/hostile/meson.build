hostile_guests = custom_target('hostile',
  input: files(
    '../java/programs/linking/Assembler.java',
    'Floods.java',
    'Shapes.java',
  ),
  output: 'hostile.jar',
  command: make_jar,
)
hostile_host = executable('hostile_host', 'host.c', dependencies: gangway_dep)

# A sanitizer's own memory would count as growth.
if sanitizer == ''
  hostile_test = [files('hostile_test.py'), meson.project_build_root()]
  hostile_needs = [launcher, snapshots, hostile_guests, hostile_host]
  test('hostile', python, args: [hostile_test, 'Quick'], depends: hostile_needs, timeout: 900)
  test('hostile-long', python, args: [hostile_test, 'Long'], depends: hostile_needs, suite: 'stress', timeout: 0)
endif
