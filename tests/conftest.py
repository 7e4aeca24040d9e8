import os


def pytest_configure(config):
    # The catalogue's index takes seconds to build, so runs share one, apart from the user's own.
    os.environ["FORMULABEL_CACHE"] = str(config.cache.mkdir("formulabel"))
