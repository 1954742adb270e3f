"""The ASGI application: authentication, limits, transports and health."""
