foreach host : ['deadlines', 'embed', 'scaling', 'tenants']
  executable(host, host + '.c', c_args: '-D_POSIX_C_SOURCE=200809L', dependencies: [gangway_dep, threads_dep])
endforeach
