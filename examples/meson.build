# Host programs, which use the public header only.
plugins = custom_target('plugins',
  input: files(
    'plugins/Adder.java',
    'plugins/Atlas.java',
    'plugins/Patrol.java',
    'plugins/Tenant.java',
  ),
  output: 'plugins.jar',
  command: make_jar,
)

example_hosts = {}
foreach name : ['demo', 'game_loop', 'minimal', 'tenants']
  example_hosts += {name: executable(name, name + '.c', plugins,
    c_args: '-DPLUGINS="@0@"'.format(plugins.full_path()),
    dependencies: gangway_dep,
  )}
endforeach
