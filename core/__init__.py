"""The Python API of foodrisk: `from core import Analyst, Query, FoodriskError`.

`__init__.pyi` lists the names. Each is imported on first use, so importing `core` is quick.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
