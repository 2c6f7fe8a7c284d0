executable('embed', 'embed.c', dependencies: gangway_dep)
