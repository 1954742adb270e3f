"""Who may do what (pure) and who sees what (selectables)."""
