"""Views of a table or a model. A file is a topic: its spec, its computation and its drawing."""
