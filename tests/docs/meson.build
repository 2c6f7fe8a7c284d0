test('docs-references', python, args: [files('references_test.py'), build_root], suite: 'unsanitized', kwargs: host_test)
test('docs-samples', python, args: [files('samples_test.py'), build_root], timeout: 300, suite: 'unsanitized', kwargs: host_test)
foreach debian : ['12', '13']
  test('fresh-root-' + debian, find_program('fresh_root.sh'),
    args: [build_root, debian],
    is_parallel: false,
    suite: ['stress', 'fresh-root'],
    timeout: 0,
  )
endforeach
