"""An agreed deal in words, for the JSON and the PDF alike."""
