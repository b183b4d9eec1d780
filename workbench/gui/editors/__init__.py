"""Hand-built editors. The hint `editor="what_if"` names the class WhatIfEditor in what_if.py."""
