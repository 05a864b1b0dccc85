"""python -m MODULE, with the add-on's package taken from its own folder and from nowhere else.

PACKAGE is the name under which LOCATION, a folder or one file, is imported.
ROOT, unless it is empty, goes on sys.path.
"""
import sys

if not sys.path[0]:  # before 3.11, which knows PYTHONSAFEPATH
    del sys.path[0]
import os
import runpy
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import spec_from_file_location


def folder_without_code(name, folder):
    spec = ModuleSpec(name, None, is_package=True)
    spec.submodule_search_locations = [folder]
    return spec


def pin(package, location):
    specs = {package: folder_without_code(package, location)}
    for file in (location, os.path.join(location, "__init__.pyc"), os.path.join(location, "__init__.py")):
        if os.path.isfile(file):
            specs[package] = spec_from_file_location(package, file)
    while "." in package:  # the packages around it are not the add-on's, so their __init__ does not run
        package, location = package.rpartition(".")[0], os.path.dirname(location)
        specs[package] = folder_without_code(package, location)

    class Pinned:
        @staticmethod
        def find_spec(name, path=None, target=None):
            return specs.get(name)

    sys.meta_path.insert(0, Pinned)
    for name in list(sys.modules):  # a .pth file may have imported another copy
        if name.partition(".")[0] == package:
            del sys.modules[name]


def move_bytecode(addon, cache):
    """Consent does not cover __pycache__, so the add-on's bytecode is kept elsewhere."""

    def moved(method):
        def call(loader, path, *rest, **options):
            path = os.fspath(path)
            if path.startswith(addon + os.sep) and os.path.basename(os.path.dirname(path)) == "__pycache__":
                path = cache + path[len(addon):]
            return method(loader, path, *rest, **options)

        return call

    SourceFileLoader.get_data = moved(SourceFileLoader.get_data)
    SourceFileLoader.set_data = moved(SourceFileLoader.set_data)


def launch(module, package, location, root, addon, cache):
    del os.environ["PYTHONSAFEPATH"], sys.argv[1:]
    move_bytecode(addon, cache)
    pin(package, location)
    if root:
        sys.path.insert(0, root)
    runpy.run_module(module, run_name="__main__", alter_sys=True)


launch(*sys.argv[1:])
