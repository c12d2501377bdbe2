// A marker with no hooks: `damage` looks for it, and takes the better of two dice.
