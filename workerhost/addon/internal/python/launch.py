"""python -m MODULE, with its top package taken from ROOT and nothing from the working directory."""
import sys

if not sys.path[0]:  # before 3.11, which knows PYTHONSAFEPATH
    del sys.path[0]
import os
import runpy
from importlib.machinery import PathFinder


def launch(module, root, addon):
    class Pinned:
        @staticmethod
        def find_spec(name, path=None, target=None):
            return PathFinder.find_spec(name, [root]) if name == module.partition(".")[0] else None

    del os.environ["PYTHONSAFEPATH"], sys.argv[1:]
    sys.meta_path.insert(0, Pinned)
    if root == addon:
        sys.path.insert(0, root)
    runpy.run_module(module, run_name="__main__", alter_sys=True)


launch(*sys.argv[1:])
