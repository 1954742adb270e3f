"""What a finance director works out from offers. Nothing here changes a deal."""
