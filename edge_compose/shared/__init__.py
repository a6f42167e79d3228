"""What the runtime's API and the toolchain both stand on. It is not part of the public API."""

import pkgutil

# In a checkout Python finds this folder first, but the compiled module is in the installed one.
__path__ = pkgutil.extend_path(__path__, __name__)
