{kMove, kMove},
