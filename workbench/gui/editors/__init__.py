"""What forms edit values with: basic.py for plain ones, and a hand-built editor in each other file.

The hint `editor="what_if"` names the class WhatIfEditor in what_if.py.
"""
