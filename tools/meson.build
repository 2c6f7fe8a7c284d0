subdir('image')
subdir('launcher')
subdir('report')
make_jar = [find_program('make_jar.sh'), jdk, '@OUTPUT@', '@INPUT@']
subdir('snapshot')
