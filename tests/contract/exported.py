import re
import sys
import types


def run_exported(code):
    """Run a script that must stand alone, and return its variables."""
    assert not re.search(r"^\s*(from|import) workbench", code, re.MULTILINE)
    module = sys.modules["exported"] = types.ModuleType("exported")
    exec(compile(code, "exported.py", "exec"), vars(module))
    return vars(module)
