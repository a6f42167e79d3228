from ._errors import BundleError, DeviceError, EdgeComposeError, InputError, ProfileError
from ._pii import PiiSpan, find_pii
