subdir('image')
subdir('launcher')
