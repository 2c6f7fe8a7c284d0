executable('embed', 'embed.c', dependencies: gangway_dep)
executable('scaling', 'scaling.c', include_directories: root_inc, dependencies: [gangway_dep, threads_dep])
