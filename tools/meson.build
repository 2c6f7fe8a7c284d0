subdir('image')
subdir('launcher')
subdir('report')
