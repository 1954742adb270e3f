"""How quickly a running server refuses what is past its limits."""
