test('docs-references', python, args: [files('references_test.py'), build_root], suite: 'unsanitized', kwargs: host_test)
test('docs-samples', python, args: [files('samples_test.py'), build_root], timeout: 300, suite: 'unsanitized', kwargs: host_test)
test('fresh-root', find_program('fresh_root.sh'), args: build_root, is_parallel: false, suite: 'stress', timeout: 0)
