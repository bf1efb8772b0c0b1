from browsers import browser, visit  # noqa: F401
from people import person  # noqa: F401
