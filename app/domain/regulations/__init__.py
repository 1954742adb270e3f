"""The sport's own rules. They are data, and they warn and never block."""
