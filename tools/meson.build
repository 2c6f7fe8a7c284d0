subdir('image')
subdir('launcher')
subdir('report')
subdir('snapshot')
