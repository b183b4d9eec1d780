"""Finding what would flatter every model: leaks are left out, and suspects are named."""
