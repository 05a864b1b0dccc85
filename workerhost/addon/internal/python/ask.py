"""Print this interpreter's path and where it imports from, each ended by NUL.

It runs under -S, because the usual start-up executes code from .pth files
and sitecustomize, which any installed package may supply.
"""
import sys

if not sys.path[0]:
    del sys.path[0]
import os
import site

folders = []
site.addsitedir = lambda folder, *_, **__: folders.append(folder)
site.execsitecustomize = site.execusercustomize = lambda: None
site.main()
if site.ENABLE_USER_SITE:
    folders.append(site.getusersitepackages())  # it may not exist yet
sys.stdout.buffer.write(b"".join(os.fsencode(path) + b"\0" for path in [sys.executable] + folders))
