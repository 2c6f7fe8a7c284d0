subdir('image')
