"""Drawing with no screen: the same code makes the pictures in the window and the charts in a report."""
