{{{kMove}, {kMove}}},
