"""Two servers, negotiating parties and subscribers, through faults."""
